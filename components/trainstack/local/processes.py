"""Describes the plan as processes. Like a pod template, a description is a stored format."""

from pathlib import Path
from typing import Any

from trainstack.config.tensorboard import TensorBoardConfig
from trainstack.config.values import seconds
from trainstack.plan.board import board_arguments
from trainstack.plan.experiment import Plan
from trainstack.plan.launch import fixed_env, launch_spec
from trainstack.plan.names import digest, slug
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
                "launch": launch_spec(site, job, run, role) | place,
            }
            for role in job.roles
        ],
    }
    return {"kind": "Run", "name": f"{slug(job.name, 20)}-{digest([site.id, spec])}", "spec": spec}


def board_process(site: Site, board: TensorBoardConfig, label: str = "tensorboard") -> Process:
    spec = {"module": "tensorboard.main", "arguments": ["--host=127.0.0.1", *board_arguments(board, site)]}
    return {"kind": "Server", "name": site.object_name(label), "spec": spec}


def render(plan: Plan) -> list[Process]:
    runs = [run_process(plan.site, job, run) for job in plan.jobs.values() for run in job.runs]
    return runs + ([board_process(plan.site, plan.config.board)] if plan.config.board else [])
