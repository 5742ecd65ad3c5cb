"""`trainstack pin`."""

from pathlib import Path
from typing import Annotated

import typer

from trainstack.cli.options import Stack, connect
from trainstack.config.problems import display, suggest
from trainstack.config.project import Project
from trainstack.ops.state import LiveError


def pin(
    job: Annotated[str, typer.Argument(help="The job.", show_default=False)], stack: Stack = None
) -> None:
    """Write `code.pin`, so that a job keeps the code of its current run whatever becomes of the working tree."""
    from trainstack.deploy.lookouts import lookout_of
    from trainstack.ops.pin import pin_of_job
    from trainstack.ops.stack_file import StackFile, as_python

    live = connect(stack)
    file = StackFile(Project.find(Path.cwd()), live.context.stack)
    if job not in file.jobs:
        raise LiveError(f"`{job}` is no job of {display(file.path)}; {suggest(job, file.jobs)}")
    keys = pin_of_job(live, lookout_of(live.outputs), job)
    digest, code = keys["pin"], file.code_of(job)
    if code.get("big") and "big" not in keys:
        keys["big"] = False
    if keys.items() <= code.items():
        typer.echo(f"{job} is already pinned to {digest}")
        return
    if file.is_python:
        typer.echo(f"The code {digest} is on the volume. In {display(file.path)}, give the job `{job}`:\n")
        typer.echo(f"    code={as_python(code | keys)},")
        return
    file.set_code(job, keys)
    plan = file.plan()
    file.save()
    typer.echo(
        f"{job} is pinned to {digest} in {display(file.path)}; remove `pin` to follow the working tree again"
    )
    if plan and not {run.id for run in live.runs(job)} <= {run.id for run in plan.jobs[job].runs}:
        cause = (
            "its other keys, or a job that it follows, have changed too, so `up` would still start a new run"
        )
        typer.secho(f"warning: {cause}; see `trainstack diff --deployed`", err=True, fg="yellow")
