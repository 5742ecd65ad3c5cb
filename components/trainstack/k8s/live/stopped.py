"""Reads off a stack's Jobs what `up` must know of its runs: which were stopped, and which are out of date."""

import json
from collections.abc import Iterable
from typing import NamedTuple

from trainstack.k8s.manifests.shell_pod import launch_spec_of
from trainstack.runtime.formats import FINGERPRINT_ANNOTATION, RUN_ANNOTATION, RUN_LABEL
from trainstack.runtime.jobs import Job, has_succeeded, job_failure
from trainstack.runtime.reasons import STOPPED


class _Seen(NamedTuple):
    created: str
    generation: str
    fingerprint: str | None
    stopped: bool
    succeeded: bool
    failed: bool


class PastRuns:
    """The Jobs that were there before an `up`. Each question is about a Job as that `up` would make it."""

    def __init__(self, jobs: Iterable[Job]) -> None:
        self._by_run: dict[str, list[_Seen]] = {}
        self._config_maps: set[str] = set()
        for job in jobs:
            volumes = job["spec"]["template"]["spec"].get("volumes", [])
            self._config_maps.update(each["configMap"]["name"] for each in volumes if "configMap" in each)
            if RUN_ANNOTATION in job["metadata"].get("annotations", {}):
                failure, created = job_failure(job), job["metadata"]["creationTimestamp"]
                stopped, failed = failure == STOPPED, failure not in (None, STOPPED)
                seen = _Seen(
                    created, _generation(job), _fingerprint(job), stopped, has_succeeded(job), failed
                )
                self._by_run.setdefault(run_of(job), []).append(seen)

    def is_stopped(self, job: Job) -> bool:
        """Whether the latest generation of its run was stopped before it could succeed."""
        latest = self._latest(job)
        stopped = any(each.stopped for each in latest) and not any(each.succeeded for each in latest)
        return stopped and _may_be_same(latest[0], job)

    def is_superseded(self, job: Job) -> bool:
        """Whether it has succeeded, and its run was given other settings since. A failed `up` leaves that."""
        return any(each.succeeded for each in self._own(job)) and not _may_be_same(self._latest(job)[0], job)

    def has(self, job: Job) -> bool:
        return bool(self._own(job))

    def mount(self, config_map: str) -> bool:
        return config_map in self._config_maps

    def has_failed(self, job: Job) -> bool:
        return any(each.failed for each in self._own(job))

    def _own(self, job: Job) -> list[_Seen]:
        return [each for each in self._by_run.get(run_of(job), []) if each.generation == _generation(job)]

    def _latest(self, job: Job) -> list[_Seen]:
        seen = self._by_run.get(run_of(job), [])
        newest = max(seen, key=lambda each: each.created, default=None)
        return [each for each in seen if newest and each.generation == newest.generation]


def run_of(job: Job) -> str:
    return str(job["metadata"]["annotations"][RUN_ANNOTATION])


def _generation(job: Job) -> str:
    return str(job["metadata"]["labels"][RUN_LABEL])


def _may_be_same(seen: _Seen, job: Job) -> bool:
    return seen.fingerprint in (None, _fingerprint(job))


def _fingerprint(job: Job) -> str | None:
    """Return the fingerprint of the Job's run. One that release 0.1.0 made with no launcher does not tell."""
    template = job["spec"]["template"]
    if spec := launch_spec_of(template["spec"]):
        return str(json.loads(spec)["fingerprint"])
    annotations: dict[str, str] = template["metadata"].get("annotations", {})
    return annotations.get(FINGERPRINT_ANNOTATION)
