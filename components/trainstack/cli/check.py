"""`trainstack check`."""

from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import Annotated

import typer

from trainstack.cli.options import locate, stack_names
from trainstack.config.loading.document import leaves
from trainstack.config.loading.other_stacks import OtherStacks
from trainstack.config.problems import ConfigError, Problem, display, dotted, file_error
from trainstack.config.project import Project
from trainstack.plan.code.listing import size_text
from trainstack.plan.code.packed import Code
from trainstack.plan.cost import cost_of
from trainstack.plan.experiment import Plan
from trainstack.plan.jobs import JobPlan
from trainstack.plan.pools import PoolPlan
from trainstack.planner import load_plan, unsteady_warnings


def check(
    stacks: Annotated[
        list[str] | None,
        typer.Argument(
            help="Stack names or files; all by default.", autocompletion=stack_names, show_default=False
        ),
    ] = None,
    explain: Annotated[
        bool,
        typer.Option(
            "--explain", help="Show each value with the line it came from, and each file that ships."
        ),
    ] = False,
) -> None:
    """Find every mistake in stack files, and say what they would run."""
    if not stacks:
        project = Project.find(Path.cwd())
        stacks = project.stacks()
        if not stacks:
            raise file_error(
                f"there are no stacks in {display(project.stacks_dir)}; add one with `trainstack new NAME`"
            )
    failed = False
    hosts: dict[str, str] = {}
    others = cache(OtherStacks)
    for target in stacks:
        try:
            project, stack, file = locate(target)
            plan = load_plan(project, stack, file, others=others(project))
        except ConfigError as error:
            failed = True
            print_problems(error.problems)
            continue
        print_problems([*plan.problems, *unsteady_warnings(plan)])
        if clash := _host_clash(plan, hosts):
            failed = True
            print_problems([clash])
            continue
        print(*_summary(plan), sep="\n")
        if explain:
            print(*_explanation(plan), sep="\n")
    raise typer.Exit(1 if failed else 0)


def print_problems(problems: Iterable[Problem]) -> None:
    for problem in problems:
        typer.secho(str(problem), err=True, fg="yellow" if problem.warning else "red")


def _host_clash(plan: Plan, hosts: dict[str, str]) -> Problem | None:
    """Claim the stack's address in `hosts`, and return a problem if another stack has."""
    exposure = plan.tensorboard.exposure if plan.tensorboard else None
    if not exposure or not exposure.host or plan.context.local:
        return None
    address = exposure.host + exposure.path
    owner = hosts.setdefault(address, plan.context.stack)
    if owner == plan.context.stack:
        return None
    message = f"{address} is also claimed by the stack `{owner}`; change `host` or `path`"
    return plan.document.locate(Problem(("tensorboard", "host"), message))


def _explanation(plan: Plan) -> Iterator[str]:
    """Yield a line for each value, with where it came from."""
    rows = [plan.document.locate(Problem(path, "")) for path, _ in leaves(plan.document.data) if path]
    settings = {f"{dotted(row.path)} = {row.value or '[secret]'}": row.origin for row in rows}
    width = min(80, max(map(len, settings), default=0))
    for setting, origin in settings.items():
        yield f"  {setting:<{width}}  {origin}"
    by_code: dict[Code, list[JobPlan]] = {}
    for job in plan.jobs.values():
        if job.code:
            by_code.setdefault(job.code, []).append(job)
    for code, jobs in by_code.items():
        yield f"  The code of {', '.join(job.name for job in jobs)} is {code.digest}: {_code_size(code)}"
        names = [*(entry.name for entry in code.entries), *(f"{name}/" for name in jobs[0].empty_folders)]
        yield from (f"    {name if name.isprintable() else ascii(name)}" for name in sorted(names))


def _code_size(code: Code) -> str:
    return f"{len(code.entries):,} file{'s' * (len(code.entries) > 1)}, {size_text(code.size)}"


def _summary(plan: Plan) -> Iterator[str]:
    context = plan.context
    yield f"{context.stack}: ok, on {'this machine' if context.local else context.cluster.identity}"
    yield from map(_job_line, plan.jobs.values())
    yield from map(_pool_line, plan.pools.values())
    if context.local:
        return
    cost = cost_of(plan)
    gpus = "1 GPU" if cost.gpus == 1 else f"{cost.gpus:g} GPUs"
    yield f"  At peak: {gpus}, up to {cost.peak}. When idle: {cost.idle}."
    if plan.pools and context.cloud and context.cloud.pool_note:
        yield f"  {context.cloud.pool_note}"
    if context.volume.protected:
        yield "  Its storage is protected: end the stack with `pulumi destroy --exclude-protected`."


def _job_line(job: JobPlan) -> str:
    runs = f"run {job.runs[0].name}" if len(job.runs) == 1 else f"{len(job.runs)} runs"
    roles = (f"{role.count} {role.name}" + (f" x {role.gpus} GPU" if role.gpus else "") for role in job.roles)
    parts = [runs, ", ".join(roles)]
    if job.code and job.code_is_big:
        parts.append(f"code of {_code_size(job.code)}")
    if job.is_pinned:
        parts.append(f"code pinned to {job.code_digest}")
    if job.after:
        parts.append(f"after {', '.join(earlier.name for earlier in job.after)}")
    return f"  {job.name}: {'; '.join(parts)}"


def _pool_line(pool: PoolPlan) -> str:
    size = f"{pool.min_nodes} to {pool.max_nodes}" if pool.owned else "existing"
    machine = f"{pool.machine_type or 'nodes'} with {pool.gpus_per_node or 'some'} x {pool.gpu or 'GPU'}"
    return f"  pool {pool.key}: {size} {'spot ' if pool.spot else ''}{machine}"
