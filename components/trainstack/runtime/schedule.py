"""Decides which Jobs to start, finish and fail. Pure: the coordinator does the talking."""

from __future__ import annotations

import calendar
import time
from typing import Any, Dict, Iterator, Mapping

REASON = "trainstack/reason"
Job = Dict[str, Any]

_REMAKE_SECONDS = 30
_START = {"spec": {"suspend": False}}
# Kubernetes lets nobody but its controller write a Job's status. With nothing left to do, the Job is Complete.
_FINISH = {"spec": {"suspend": False, "completions": 0, "parallelism": 0}}


def fail_patch(reason: str) -> Job:
    return {
        "metadata": {"annotations": {REASON: reason}},
        "spec": {"suspend": False, "activeDeadlineSeconds": 0},
    }


def condition(job: Job, *kinds: str) -> dict[str, str] | None:
    conditions = job.get("status", {}).get("conditions") or []
    return next((c for c in conditions if c["type"] in kinds and c["status"] == "True"), None)


def succeeded(job: Job | None) -> bool:
    return job is not None and condition(job, "Complete", "SuccessCriteriaMet") is not None


def failure(job: Job | None) -> str | None:
    """Why the Job has failed, or is about to."""
    if job is None or job["metadata"].get("deletionTimestamp"):
        return "its Job was deleted"
    if succeeded(job):
        return None
    given: str | None = job["metadata"].get("annotations", {}).get(REASON)
    failed = condition(job, "Failed", "FailureTarget")
    if given or not failed:
        return given
    if failed.get("reason") == "DeadlineExceeded":
        return "it ran past its `timeout`"
    return f"a {job['metadata']['labels'].get('trainstack/role', 'pod')} failed with no retries left"


def patches(plan: list[dict[str, Any]], jobs: Mapping[str, Job], now: float) -> Iterator[tuple[str, Job]]:
    """`plan` lists jobs, each after those it follows, with their runs' Jobs. A run's first Job decides."""
    verdicts: dict[str, str | None] = {}
    for entry in plan:
        earlier = [verdicts[name] for name in entry["after"]]
        blocked = next((verdict for verdict in earlier if verdict not in (None, "succeeded")), None)
        may_start = all(verdict == "succeeded" for verdict in earlier)
        busy = sum(any(_holds_pods(jobs.get(name)) for name in names) for names in entry["runs"].values())
        unfinished = len(entry["runs"])
        cap = entry["maxParallel"] or unfinished
        verdict = None
        for run, names in entry["runs"].items():
            present = {name: jobs[name] for name in names if name in jobs}
            live = [name for name, job in present.items() if not succeeded(job) and not failure(job)]
            held = [name for name in live if jobs[name]["spec"].get("suspend")]
            started = len(held) < len(names)
            reason = next(filter(None, (failure(jobs.get(name)) for name in names)), None)
            if (
                len(present) < len(names)
                and held
                and all(_age(job, now) < _REMAKE_SECONDS for job in present.values())
            ):
                continue  # `trainstack retry` is making its Jobs again, one by one
            if succeeded(jobs.get(names[0])):
                unfinished -= 1
                yield from ((name, _FINISH) for name in live if jobs[name]["spec"]["completions"])
            elif reason or (blocked and not started):
                reason = reason or str(blocked)
                verdict = verdict or (blocked if reason == blocked else f"{run} failed: {reason}")
                yield from ((name, fail_patch(reason)) for name in live if entry["coordinated"])
            elif entry["coordinated"] and (started or (may_start and busy < cap)):
                busy += not started
                yield from ((name, _START) for name in held)
        verdicts[entry["job"]] = verdict if unfinished else "succeeded"


def _age(job: Job, now: float) -> float:
    return now - calendar.timegm(time.strptime(job["metadata"]["creationTimestamp"], "%Y-%m-%dT%H:%M:%SZ"))


def _holds_pods(job: Job | None) -> bool:
    """Complete and Failed are set only once the last pod has gone."""
    return job is not None and not job["spec"].get("suspend") and not condition(job, "Complete", "Failed")
