"""Gives each new Job or process the record that its launcher keeps on the volume."""

import json
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from trainstack.deploy.program import is_real_update
from trainstack.k8s.manifests.objects import literal
from trainstack.plan.context import StackContext
from trainstack.plan.jobs import JobPlan
from trainstack.plan.record import records_of
from trainstack.resources import ProcessResource, Resource
from trainstack.runtime.formats import MAIN_CONTAINER
from trainstack.runtime.record import NODE_VARIABLE, RECORD_VARIABLE

# A variable holds 128 KiB at most.
_LONGEST = 100_000


def with_records(context: StackContext, job: JobPlan, resources: Sequence[Resource]) -> list[Resource]:
    """Return a job's resources with their records. It is decoration, and differs by user, so only `up` adds it."""
    if not (is_real_update() and (job.launcher or context.local)):
        return list(resources)
    texts = {}
    for run, record in records_of(job, context).items():
        if len(json.dumps(record)) > _LONGEST:
            record["config"] = None
        if len(text := json.dumps(record)) <= _LONGEST:
            texts[run] = text
    recorded = []
    for resource in resources:
        if resource.trains and resource.run in texts:
            add = _in_process if isinstance(resource, ProcessResource) else _in_job
            resource = replace(resource, body=add(resource.body, texts[resource.run]))
        recorded.append(resource)
    return recorded


def _in_process(process: dict[str, Any], record: str) -> dict[str, Any]:
    roles = [{**role, "env": {**role["env"], RECORD_VARIABLE: record}} for role in process["spec"]["roles"]]
    return {**process, "spec": {**process["spec"], "roles": roles}}


def _in_job(job: dict[str, Any], record: str) -> dict[str, Any]:
    env = [
        {"name": RECORD_VARIABLE, "value": literal(record)},
        {"name": NODE_VARIABLE, "valueFrom": {"fieldRef": {"fieldPath": "spec.nodeName"}}},
    ]
    template = job["spec"]["template"]
    containers = [
        {**each, "env": [*each.get("env", []), *env]} if each["name"] == MAIN_CONTAINER else each
        for each in template["spec"]["containers"]
    ]
    template = {**template, "spec": {**template["spec"], "containers": containers}}
    return {**job, "spec": {**job["spec"], "template": template}}
