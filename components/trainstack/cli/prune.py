"""`trainstack prune`."""

import contextlib
import sys
from collections.abc import Iterable
from typing import TYPE_CHECKING, Annotated

import typer

from trainstack.cli import table
from trainstack.cli.options import Stack, connect
from trainstack.config.problems import printable
from trainstack.config.values import seconds
from trainstack.ops.state import LiveError

if TYPE_CHECKING:
    from trainstack.ops.prune import Verdict


def _age(value: str) -> int:
    if not value.strip().isdigit():  # which elsewhere stands for seconds
        with contextlib.suppress(ValueError):
            return seconds(value, most_days=36500)
    raise typer.BadParameter(f"{value} is not an age with its unit; write one such as 30d or 12h")


def prune(
    runs: Annotated[
        list[str] | None,
        typer.Argument(help="Jobs or runs; all that are superseded by default.", show_default=False),
    ] = None,
    stack: Stack = None,
    older_than: Annotated[
        int | None,
        typer.Option(
            parser=_age,
            metavar="DURATION",
            help="Only runs that were last used so long ago, as 30d.",
        ),
    ] = None,
    checkpoints: Annotated[bool, typer.Option("--checkpoints", help="Delete only checkpoints.")] = False,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask.")] = False,
) -> None:
    """List superseded runs and what they weigh, and delete their files once you confirm.

    Current and live runs are never touched. Records, results, console output and code stay.
    """
    from trainstack.ops.history import short_id
    from trainstack.ops.prune import delete, weigh

    verdicts = weigh(connect(stack, or_file=True), runs or (), older_than, checkpoints)
    listed = [each for each in verdicts if each.files]
    rows = [
        (
            short_id(each.run),
            each.run["state"],
            table.since(max(each.run["used"], each.run["ended"] or 0), " ago"),
            table.size(each.size),
            " ".join(f"{name}={value}" for name, value in each.run["params_text"].items()),
        )
        for each in listed
    ]
    if rows:
        typer.echo("\n".join(table.columns([("RUN", "STATE", "LAST USED", "SIZE", "PARAMS"), *rows])))
    failed = _say_why_not(verdicts)
    if not listed:
        typer.echo("nothing to prune")
        raise typer.Exit(failed)
    what = "checkpoints" if checkpoints else "checkpoints, event files and output"
    question = f"Delete the {what} of {_count(listed)}?"
    if not (yes or _confirmed(question)):
        typer.echo("nothing was deleted" + ("" if sys.stdin.isatty() else "; add --yes to delete these"))
        return
    # Anew, since an `up` may have come in the meantime.
    done = list(delete(connect(stack, or_file=True), listed, checkpoints))
    failed |= _say_why_not(done)
    typer.echo(f"deleted the {what} of {_count([each for each in done if each.files])}")
    if failed:
        raise LiveError("not all could be deleted; mend what is listed above, and run the command again")


def _confirmed(question: str) -> bool:
    try:
        return input(f"{question} [y/N] ").strip().lower() in ("y", "yes")
    except EOFError:
        print()
        return False


def _count(verdicts: list["Verdict"]) -> str:
    return (
        f"{len(verdicts)} run{'s' * (len(verdicts) != 1)} ({table.size(sum(each.size for each in verdicts))})"
    )


def _say_why_not(verdicts: Iterable["Verdict"]) -> bool:
    """Print a line for each run that stays. Return whether any does so for an error."""
    from trainstack.ops.history import short_id

    staying = [each for each in verdicts if each.kept or each.failed]
    for each in staying:
        why = f"is kept: {each.kept}" if each.kept else f"could not be pruned: {each.failed}"
        typer.secho(printable(f"{short_id(each.run)} {why}"), fg="yellow")
    return any(each.failed for each in staying)
