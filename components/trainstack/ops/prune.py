"""Chooses the runs that `prune` may delete."""

import json
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from trainstack.config.problems import ConfigError
from trainstack.config.project import CONFIG_KEY, first_file
from trainstack.ops.history import History, Listed, id_of, read_history, short_id
from trainstack.ops.stack import LiveStack
from trainstack.ops.state import LiveError
from trainstack.plan.experiment import Plan
from trainstack.planner import load_plan


@dataclass(frozen=True)
class Verdict:
    """What the volume says of one run."""

    run: Listed
    files: int = 0
    size: int = 0
    # It changes whenever the run is used.
    version: int = 0
    # Why it is left as it is, and what went wrong.
    kept: str | None = None
    failed: str | None = None


def weigh(live: LiveStack, wanted: Sequence[str], older_than: int | None, checkpoints: bool) -> list[Verdict]:
    """Return a verdict on each superseded run that is asked for and has files."""
    plan = _plan_of(live)
    with live.target.keep_volume():
        history = read_history(live)
        needed = _needed(live, plan, history)
        chosen = {id_of(run): run for text in wanted for run in _asked_for(history, text, needed)}
        runs = [
            run
            for run in (chosen.values() if wanted else history.runs)
            if not (run["current"] or run["state"] == "running")
            and time.time() - max(run["used"], run["ended"] or 0) >= (older_than or float("-inf"))
        ]
        return [
            each
            for each in _ask(live, plan, runs, needed, checkpoints)
            if each.files or each.kept or each.failed
        ]


def delete(live: LiveStack, listed: Sequence[Verdict], checkpoints: bool) -> Iterator[Verdict]:
    """Delete what was listed, unless it has come to be needed since. Yield what became of each run."""
    plan = _plan_of(live)
    with live.target.keep_volume():
        versions = {id_of(each.run): each.version for each in listed}
        needed = _needed(live, plan, read_history(live))
        yield from _ask(live, plan, [each.run for each in listed], needed, checkpoints, versions)


def _ask(
    live: LiveStack,
    plan: Plan | None,
    runs: Sequence[Listed],
    needed: dict[str, str],
    checkpoints: bool,
    versions: dict[str, int] | None = None,
) -> Iterator[Verdict]:
    yield from (Verdict(run, kept=needed[id_of(run)]) for run in runs if id_of(run) in needed)
    by_id = {id_of(run): run for run in runs if id_of(run) not in needed}
    if by_id:
        folder = live.context.layout.folder()
        written = json.dumps(plan and plan.document.data, default=str, ensure_ascii=False)
        with live.volume(
            "prune", folder, list(by_id), list(needed), written, checkpoints, versions
        ) as session:
            for reply in session.replies():
                yield Verdict(**{**reply, "run": by_id[reply["run"]]})


def _asked_for(history: History, text: str, needed: dict[str, str]) -> list[Listed]:
    if any(run["job"] == text for run in history.runs):
        return history.of_job(text)
    (run,) = history.named(text)
    if id_of(run) in needed:
        raise LiveError(f"{short_id(run)} is never pruned while {needed[id_of(run)]}; name another run")
    return [run]


def _plan_of(live: LiveStack) -> Plan | None:
    """Return the plan of the stack's file, or None for a program that has no such file."""
    project, stack = live.context.project, live.context.stack
    files = project.files_of(stack)
    try:
        return load_plan(project, stack)
    except ConfigError as error:
        pulumi_file = first_file(*files.pulumi)
        in_pulumi_file = pulumi_file and CONFIG_KEY.encode() in pulumi_file.read_bytes()
        own_file = first_file(*files.experiment, *files.python)
        if not (in_pulumi_file or (own_file and not project.is_users_own(own_file))):
            return None
        cause = "the stack's file has mistakes, so it is not known which runs it needs"
        raise LiveError(f"{cause}; mend them first:\n{error}") from None


def _needed(live: LiveStack, plan: Plan | None, history: History) -> dict[str, str]:
    """Return why each run must stay, by its id."""
    needed = (
        {run.id: "the stack's file makes this run" for job in plan.jobs.values() for run in job.runs}
        if plan
        else {}
    )
    for run in history.runs:
        if run["state"] == "running":
            needed[id_of(run)] = "it is running"
        elif run["current"]:
            needed[id_of(run)] = (
                "it is current" if live.outputs.is_up else "it is among its job's latest runs"
            )
        elif run["leased"]:
            needed[id_of(run)] = "it was running less than a minute ago"
    return needed
