"""Ranks runs, adds up what they have used, and finds what sets them apart."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from trainstack.config.problems import suggest
from trainstack.ops.history import FoundRun, Listed
from trainstack.ops.stack import LiveStack
from trainstack.ops.state import LiveError
from trainstack.runtime.formats import RecordJson

_HELD_OUT = re.compile("val|test", re.I)
_LOWER_IS_BETTER = re.compile(r"loss|err|perplexity|(^|[^a-z])(r?mse|mae|[wc]er|ppl|fid)($|[^a-z])", re.I)


def shown_metric(runs: Sequence[Listed]) -> str | None:
    """Return the name of the result to show for one job's runs: its `metric`, or else a guess."""
    if named := [run["metric"]["name"] for run in runs if run["metric"]]:
        return named[-1]
    names = {name: name in run["curves"] for run in runs for name in run["metrics"]}
    return min(
        names,
        key=lambda name: ("loss" not in name.lower(), not names[name], not _HELD_OUT.search(name), name),
        default=None,
    )


def best_first(runs: Sequence[Listed], name: str) -> list[Listed]:
    """Sort by a result. Where no job's `metric` gives its goal, its name decides."""
    if runs and not any(name in run["metrics"] for run in runs):
        names = {each for run in runs for each in run["metrics"]}
        raise LiveError(
            f"no run has the result `{name}`; {suggest(name, names) if names else 'none has any'}"
        )
    goals = [run["metric"]["goal"] for run in runs if run["metric"] and run["metric"]["name"] == name]
    lower_is_better = goals[-1] == "min" if goals else bool(_LOWER_IS_BETTER.search(name))

    def rank(run: Listed) -> float:
        value = run["metrics"].get(name, math.nan)
        return (value if lower_is_better else -value) if math.isfinite(value) else math.inf

    return sorted(runs, key=rank)


def differing_params(runs: Sequence[Listed]) -> list[str]:
    """Return the names of the parameters that are not the same in all of these runs. A lone run's all count."""
    names = sorted({name for run in runs for name in run["params_text"]})
    return [
        name for name in names if len(runs) == 1 or len({run["params_text"].get(name) for run in runs}) > 1
    ]


def totals(runs: Sequence[Listed], by: str) -> list[dict[str, Any]]:
    """Return what each team, stack or user has used, the most GPU hours first."""
    groups = defaultdict(list)
    for run in filter(
        lambda run: run["used"], runs
    ):  # one that waits has used nothing, and has no record yet
        groups[{"team": run["team"], "stack": run["folder"], "user": run["user"]}[by]].append(run)
    rows: list[dict[str, Any]] = [
        {
            by: name,
            "runs": len(group),
            "gpu_hours": _sum([run["gpu_hours"] for run in group]),
            "cost": _sum([run["cost"] for run in group]),
            "bytes": sum(run["bytes"] for run in group),
            # The sums leave them out.
            "runs_without_gpu_hours": sum(run["gpu_hours"] is None for run in group),
            "runs_without_cost": sum(run["cost"] is None for run in group),
        }
        for name, group in groups.items()
    ]
    return sorted(rows, key=lambda row: (-(row["gpu_hours"] or 0), -row["bytes"], row[by] or ""))


def _sum(values: Sequence[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return sum(known) if known else None


def settings(record: RecordJson) -> dict[str, object]:
    """Return what a run was, by dotted key."""
    config = record["config"] or {}
    values = {
        "params": record["params_text"],
        **config,
        "image": record["image"],
        "edition": record["edition"],
        "code": record["code"]["digest"] if record["code"] else config.get("code"),
        "user": record["user"],
        "team": record["team"],
        "labels": record["labels"],
        "after": {job: record["after"].get(job, "all of its trials") for job in config.get("after", ())},
    }
    return dict(_flattened(values))


def _flattened(values: Mapping[str, object], prefix: str = "") -> Iterator[tuple[str, object]]:
    for key, value in values.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{key}.")
        elif value not in (None, []):
            yield prefix + key, value


def code_diff(live: LiveStack, one: FoundRun, other: FoundRun) -> list[str]:
    """Return the lines of a unified diff from one run's code to the other's."""
    old, new = one.listed["code"], other.listed["code"]
    if not (old and new) or old == new:
        return []
    lines: list[str] = []
    with live.volume("code_diff", live.context.layout.folder("code"), old, new) as session:
        for reply in session.replies():
            lines += reply.get("lines") or [f"The code {reply['missing']} is not on the volume."]
    return lines
