"""Whether the coordinator's schedule fits its ConfigMap."""

import json
from collections.abc import Iterable, Iterator, Sequence

from trainstack.config.problems import KeyPath, Problem
from trainstack.plan.code.packed import MAX_SHIPPED_BYTES
from trainstack.plan.context import StackContext
from trainstack.plan.identity import HASH_LENGTH, group_name, job_name
from trainstack.plan.jobs import JobPlan
from trainstack.plan.schedule import schedule_of


def sample_names(jobs: Iterable[JobPlan]) -> dict[str, list[str]]:
    """Return names as long as those of each run's Jobs, which saves making the Jobs."""
    objects: dict[str, list[str]] = {}
    for job in jobs:
        group = group_name(job.name, job.pods, "0" * HASH_LENGTH)
        objects |= {run.id: [job_name(group, role.name) for role in job.roles] for run in job.runs}
    return objects


def schedule_problems(jobs: Sequence[JobPlan], context: StackContext, path: KeyPath) -> Iterator[Problem]:
    if context.local or not any(job.coordinated for job in jobs):
        return
    followed = [earlier for job in jobs for earlier in job.after]
    size = len(json.dumps(schedule_of(jobs, sample_names({*jobs, *followed}))))
    if size > MAX_SHIPPED_BYTES:
        cause = f"the list of runs for the coordinator takes {size:,} bytes, and Kubernetes holds {MAX_SHIPPED_BYTES:,}"
        yield Problem(path, f"{cause}; use fewer trials, shorter names and values, or several stacks")
