"""`trainstack runs`."""

from enum import Enum
from typing import Annotated

import typer

from trainstack.cli.options import Json, Stack, connect
from trainstack.config.problems import printable


class Grouping(Enum):
    TEAM = "team"
    STACK = "stack"
    USER = "user"


def runs(
    job: Annotated[str | None, typer.Argument(help="A job; all by default.", show_default=False)] = None,
    stack: Stack = None,
    sort: Annotated[
        str | None, typer.Option(metavar="METRIC", help="Show this result, and put the best run first.")
    ] = None,
    everyone: Annotated[bool, typer.Option("--all", help="List every stack on the volume.")] = False,
    by: Annotated[
        Grouping | None, typer.Option(metavar="team|stack|user", help="Add up what each has used.")
    ] = None,
    as_json: Json = False,
    as_csv: Annotated[bool, typer.Option("--csv", help="Print CSV.")] = False,
) -> None:
    """List every run on the volume, past ones too, with its parameters, result, GPU hours, cost and size."""
    from trainstack.cli import run_data, run_table
    from trainstack.ops.comparison import best_first, totals
    from trainstack.ops.history import read_history

    if as_json and as_csv:
        raise typer.BadParameter("give one of --json and --csv")
    if sort and by:
        raise typer.BadParameter("give one of --sort and --by")
    live = connect(stack, or_file=True)
    history = read_history(live, with_results=True, everyone=everyone)
    for problem in history.problems:
        typer.secho(printable(problem), err=True, fg="yellow")
    listed = history.of_job(job) if job else history.runs
    if sort:
        listed = best_first(listed, sort)
    if as_json or as_csv:
        rows = totals(listed, by.value) if by else [run_data.as_data(run) for run in listed]
        if as_json:
            run_data.print_data(rows)
        else:
            run_data.print_csv(rows)
    elif not listed:
        typer.echo("there is no run on the volume yet")
    elif by:
        typer.echo("\n".join(run_table.totals_table(totals(listed, by.value), by.value)))
    else:
        typer.echo("\n".join(run_table.runs_table(listed, sort, everyone, live.outputs.is_up)))
