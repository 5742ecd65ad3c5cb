"""Describes runs as processes. A process's name hashes its description, so that is a stored format."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from trainstack.local.gpus import VISIBLE
from trainstack.plan.context import StackContext
from trainstack.plan.identity import LOCAL_FOLDER, process_name
from trainstack.plan.jobs import JobPlan
from trainstack.plan.launch import code_path, fixed_env, launch_spec, shipped
from trainstack.plan.roles import RolePlan
from trainstack.plan.runs import Run
from trainstack.resources import Key, ProcessResource, Resource, job_owner, run_objects, stored_code
from trainstack.runtime.formats import ContainerJson, DependenciesJson, ProcessRoleJson, RunProcessJson


def processes_folder(context: StackContext) -> Path:
    """Return the folder that holds a folder for each of the stack's processes."""
    return context.root / LOCAL_FOLDER / "processes" / context.names.id


def run_processes(
    context: StackContext, job: JobPlan, earlier: Sequence[Resource]
) -> Iterator[ProcessResource]:
    """Yield a process for each run. `earlier` has those of the jobs that this one follows."""
    after = {run: process for run, (process,) in run_objects(earlier).items()}
    told = shipped(job, context.layout)
    stored = stored_code(job, context)
    previous = None
    for run in job.runs:
        name = process_name(context.names, job.name, _spec(context, job, run, {}), str(context.root))
        spec = _spec(context, job, run, context.decoration.job_env)
        if told:
            for role in spec["roles"]:
                role["launch"]["shipped"] = told
        dependencies: DependenciesJson = {"after": after, "maxParallel": job.max_parallel}
        if previous and job.max_parallel:
            dependencies["previous"] = previous
        yield ProcessResource(
            key=Key("Run", name),
            body={"kind": "Run", "name": name, "spec": spec},
            owner=job_owner(job),
            run=run.id,
            trains=True,
            depends_on=tuple(resource.key for resource in earlier),
            secrets=job.secrets.own,
            folder=str(processes_folder(context)),
            dependencies=dependencies,
            # The runs share it, and are registered in this order.
            stored_code=None if previous else stored,
        )
        previous = name


def _spec(context: StackContext, job: JobPlan, run: Run, default_env: Mapping[str, str]) -> RunProcessJson:
    """Return a run's description. It is hashed with no `default_env`."""
    return {
        "job": job.name,
        "run": run.id,
        "cwd": str(context.root),
        "retries": job.retries,
        "timeout": job.timeout_seconds,
        "secrets": job.secrets.names,
        "roles": [_role(context, job, run, role, default_env) for role in job.roles],
    }


def _role(
    context: StackContext, job: JobPlan, run: Run, role: RolePlan, default_env: Mapping[str, str]
) -> ProcessRoleJson:
    env = {**default_env, **fixed_env(run, role)}
    # The working folder is on the volume: what a script leaves there must outlive `destroy` too.
    launch = launch_spec(
        job, run, role, code_path(job, context.layout), f"{run.state_dir}/work/{run.fingerprint}"
    )
    if job.edition.fresh_working_folder:
        launch["fresh"] = True
    if job.runtime:
        launch["container"] = _container(context, job, role, env)
    return {
        "count": role.count,
        "resources": {"gpus": role.gpus, "millicores": role.millicores, "mebibytes": role.mebibytes},
        "env": env,
        "launch": launch,
    }


def _container(context: StackContext, job: JobPlan, role: RolePlan, env: Mapping[str, str]) -> ContainerJson:
    image = str(job.image)
    if "://" not in image:
        image = str(context.root / image) if image.endswith(".sif") else f"docker://{image}"
    passed = sorted({*env, *job.secrets.names, "USER", VISIBLE})
    return {"image": image, "gpus": role.gpus > 0, "volume": context.layout.volume_root, "env": passed}
