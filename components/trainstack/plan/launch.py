"""What the launcher is told. It is in the names of Jobs and processes, so it is a stored format."""

from trainstack.plan.identity import RUN_FOLDERS, Layout, variable
from trainstack.plan.jobs import JobPlan
from trainstack.plan.roles import RolePlan
from trainstack.plan.runs import Run
from trainstack.plan.template import has_placeholder
from trainstack.runtime.code import ARCHIVE_SUFFIX, INDEX_SUFFIX
from trainstack.runtime.formats import LaunchSpecJson, ShippedJson


def code_path(job: JobPlan, layout: Layout) -> str | None:
    """Return where the job's code is kept on the volume: its archive, or the index of its chunks."""
    if not job.code_digest:
        return None
    return layout.folder("code", job.code_digest + (INDEX_SUFFIX if job.code_is_big else ARCHIVE_SUFFIX))


def shipped(job: JobPlan, layout: Layout) -> ShippedJson | None:
    """Return what the launcher is told of the code once the Job or process has its name."""
    path = code_path(job, layout)
    if not (job.code_digest and path):
        return None
    told: ShippedJson = {"digest": job.code_digest, "folders": list(job.empty_folders), "kept": path}
    if job.is_pinned:
        told["pinned"] = True
    return told


def fixed_env(run: Run, role: RolePlan) -> dict[str, str]:
    """Return the variables that are the same in every pod of the role."""
    env = {"PYTHONUNBUFFERED": "1", variable("gpus"): str(role.gpus)}
    for name, value in run.commands[role.name].env.items():
        if isinstance(value, str) and not has_placeholder(value):
            env[name] = value
    return env


def launch_spec(job: JobPlan, run: Run, role: RolePlan, archive: str | None, scratch: str) -> LaunchSpecJson:
    """Return the part that all targets share. `archive` is where the packed code is, `scratch` where it goes."""
    command, fixed = run.commands[role.name], fixed_env(run, role)
    spec: LaunchSpecJson = {
        "format": 1,
        "command": command.argv,
        "env": {key: value for key, value in command.env.items() if key not in fixed},
        "setup": None if command.setup else job.setup,
        "code": job.code_folder,
        "archive": archive,
        "scratch": scratch,
        "workdir": job.workdir,
        "fingerprint": run.fingerprint,
        "folders": [run.folders[key] for key in RUN_FOLDERS],
        "data_dir": run.folders["data_dir"],
        "state_dir": run.state_dir,
        "strategy": job.strategy.name,
        "roles": [(each.name, each.count) for each in job.roles],
        "role": role.name,
        "processes": max(1, int(role.gpus)),
        "start_timeout": job.start_timeout_seconds,
        "grace": job.grace_seconds,
    }
    if command.setup:
        spec["setup_script"] = command.setup
    if job.files:
        spec["files"] = [{"url": file.url, "path": file.name, "sha256": file.sha256} for file in job.files]
    if job.stall_timeout_seconds:
        spec["stall"] = {"seconds": job.stall_timeout_seconds, "log_dir": run.folders["log_dir"]}
    return spec
