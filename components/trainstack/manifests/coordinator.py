"""The coordinator: one small pod, for stacks whose Jobs depend on each other."""

import json
from collections.abc import Mapping, Sequence

from trainstack.manifests import images
from trainstack.manifests.objects import (
    RUNTIME_COMMAND,
    STACK_LABEL,
    Manifest,
    deployment,
    manifest,
    runtime_config_map,
)
from trainstack.manifests.pods import RUNTIME_MOUNT, container, helper_resources, pod_spec
from trainstack.plan.runs import JobPlan
from trainstack.plan.site import Site


def coordinator_manifests(
    site: Site, jobs: Sequence[JobPlan], names: Mapping[str, Sequence[str]], label: str = "coordinator"
) -> list[Manifest]:
    """`names` gives each run's Jobs. The order lives in a ConfigMap and not on the Jobs, so editing it restarts none."""
    followed = {run.job for job in jobs for run in job.after}
    plan = [
        {
            "job": job.name,
            "coordinated": job.coordinated,
            "after": job.config.follows,
            "maxParallel": job.config.max_parallel,
            "runs": {run.id: names[run.id] for run in job.runs},
        }
        for job in jobs
        if job.coordinated or job.name in followed
    ]
    if not plan:
        return []
    name, runtime = site.object_name(label), site.object_name(f"runtime-{label}")
    rules = [
        {"apiGroups": ["batch"], "resources": ["jobs"], "verbs": ["list", "patch"]},
        {"apiGroups": [""], "resources": ["configmaps"], "resourceNames": [name], "verbs": ["get"]},
    ]
    main = container(
        "coordinator",
        images.mirrored(images.PYTHON, site.cluster.image_mirror),
        [*RUNTIME_COMMAND, "coordinator", name, f"{STACK_LABEL}={site.id}"],
        resources=helper_resources("32Mi", "1Gi"),
        volumeMounts=[RUNTIME_MOUNT],
    )
    volumes = [{"name": "runtime", "configMap": {"name": runtime}}]
    pod = pod_spec(site, [main], volumes, serviceAccountName=name, automountServiceAccountToken=True)
    return [
        runtime_config_map(site, runtime),
        manifest(site, "ConfigMap", name, data={"plan.json": json.dumps(plan)}),
        manifest(site, "ServiceAccount", name, annotations={"pulumi.com/skipAwait": "true"}),
        manifest(site, "Role", name, rules=rules),
        manifest(
            site,
            "RoleBinding",
            name,
            roleRef={"apiGroup": "rbac.authorization.k8s.io", "kind": "Role", "name": name},
            subjects=[{"kind": "ServiceAccount", "name": name, "namespace": site.namespace}],
        ),
        deployment(site, name, pod),
    ]
