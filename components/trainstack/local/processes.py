"""Describes runs as processes. Like a pod template, a description is a stored format."""

import json
from pathlib import Path
from typing import Any

from trainstack.config.values import seconds
from trainstack.local.gpus import VISIBLE
from trainstack.plan.launch import fixed_env, launch_spec
from trainstack.plan.names import digest, slug
from trainstack.plan.roles import Role
from trainstack.plan.runs import JobPlan, Run
from trainstack.plan.site import LOCAL_FOLDER, Site

Process = dict[str, Any]


def records_folder(site: Site) -> Path:
    return site.project.root / LOCAL_FOLDER / "processes" / site.id


def archive_path(site: Site, job: JobPlan) -> str | None:
    return site.folder("code", f"{job.code.digest}.tar.gz") if job.code else None


def run_process(site: Site, job: JobPlan, run: Run) -> Process:
    # The working folder is on the volume: what a script leaves there must outlive `destroy` too.
    place = {"archive": archive_path(site, job), "scratch": f"{run.state_dir}/work/{run.fingerprint}"}
    spec = {
        "job": job.name,
        "run": run.id,
        "cwd": str(site.project.root),
        "retries": job.config.retries,
        "timeout": job.config.timeout and seconds(job.config.timeout),
        "secrets": sorted(job.config.secrets),
        "roles": [
            {
                "count": role.count,
                "resources": {"gpus": role.gpus, "millicores": role.millicores, "mebibytes": role.mebibytes},
                "env": fixed_env(run, role),
                "launch": launch_spec(site, job, run, role) | place | _container(site, job, run, role),
            }
            for role in job.roles
        ],
    }
    # The same in every clone of the project, wherever it is.
    portable = json.dumps(spec, sort_keys=True).replace(json.dumps(str(site.project.root))[1:-1], ".")
    return {"kind": "Run", "name": f"{slug(job.name, 20)}-{digest([site.id, portable])}", "spec": spec}


def _container(site: Site, job: JobPlan, run: Run, role: Role) -> dict[str, Any]:
    if not job.config.runtime:
        return {}
    image = str(job.config.image)
    if "://" not in image:
        image = str(site.project.root / image) if image.endswith(".sif") else f"docker://{image}"
    env = sorted({*fixed_env(run, role), *job.config.secrets, "USER", VISIBLE})
    return {"container": {"image": image, "gpus": role.gpus > 0, "volume": site.volume_root, "env": env}}
