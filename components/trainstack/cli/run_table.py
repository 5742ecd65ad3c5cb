"""Runs as a table that fits the terminal."""

import shutil
import sys
import textwrap
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from rich.cells import cell_len

from trainstack.cli import table
from trainstack.config.problems import printable, suggest
from trainstack.ops.comparison import differing_params, shown_metric
from trainstack.ops.history import Listed, short_id

_RESULT, _PARAMS = "result", "PARAMS"
# What goes when the terminal is narrow, in this order.
_SPARE = ("COMMIT", "AGE")
_LONGEST_HEADING, _LONGEST_VALUE = 15, 40


def runs_table(runs: Sequence[Listed], sort: str | None, everyone: bool, is_up: bool) -> Iterator[str]:
    """Yield the lines. The headings come again wherever the stack or the result changes."""
    by_job = defaultdict(list)
    for run in runs:
        by_job[run["folder"], run["job"]].append(run)
    names = {job: sort or shown_metric(of_job) for job, of_job in by_job.items()}
    params = {job: differing_params(of_job) for job, of_job in by_job.items()}
    rows: list[dict[str, str]] = []
    titles: dict[int, str] = {}
    folder = heading = None
    for run in runs:
        job = run["folder"], run["job"]
        row = _row(run, names[job], params[job])
        if everyone and sort:
            row["STACK"] = run["folder"]
        elif everyone and folder != run["folder"]:
            titles[len(rows)], heading = run["folder"], None
        if heading is None or names[job] not in (None, heading):
            # A job with no results needs no heading of its own.
            heading = names[job] or ""
            rows.append(
                {key: key for key in row} | {"RUN": "  RUN", _RESULT: _cut(heading, _LONGEST_HEADING)}
            )
        folder = run["folder"]
        rows.append(row)
    keys = [key for key in rows[0] if any(row[key] not in (key, "", "-", "0", "$0") for row in rows)]
    # In a pipe, each run is one line however long.
    width = shutil.get_terminal_size((80 if sys.stdout.isatty() else sys.maxsize, 0)).columns
    for position, lines in enumerate(_fitted(rows, keys, width)):
        if position in titles:
            yield from ["", printable(titles[position])][not position :]
        elif position and rows[position]["STATE"] == "STATE":
            yield ""
        yield from lines
    legend = ["* current" if is_up else "* its job's latest; the stack is not up"]
    if any(run["dirty"] for run in runs) and "COMMIT" in keys:
        legend.append("+ differs from that commit")
    yield from ("", "   ".join(legend))
    for job, name in names.items():
        written = {each for run in by_job[job] for each in run["metrics"]}
        if written and name not in written and not sort:
            yield printable(f"No run of {job[1]} has written `{name}`; {suggest(name, sorted(written)[:20])}")


def totals_table(rows: Sequence[Mapping[str, Any]], by: str) -> Iterator[str]:
    def total(row: Mapping[str, Any], key: str, unit: str = "") -> str:
        return table.amount(row[key], unit) + "+" * bool(0 < row[f"runs_without_{key}"] < row["runs"])

    cells = [
        (
            row[by] or "(none)",
            str(row["runs"]),
            total(row, "gpu_hours"),
            total(row, "cost", "$"),
            table.size(row["bytes"]),
        )
        for row in rows
    ]
    yield from table.columns([(by.upper(), "RUNS", "GPU HOURS", "COST", "SIZE"), *cells])
    if any(cell.endswith("+") for row in cells for cell in row[2:]):
        yield from ("", "+ and more, for runs with no record or no price")


def _row(run: Listed, metric: str | None, params: Sequence[str]) -> dict[str, str]:
    result = ""
    if metric and metric in run["metrics"]:
        result = f"{table.number(run['metrics'][metric]):<6} {table.sparkline(run['curves'].get(metric, ''))}"
    spelled = run["params_text"]
    return {
        "RUN": f"{'*' if run['current'] else ' '} {short_id(run)}",
        "STATE": run["state"],
        "AGE": table.since(run["started"] or run["ended"]),
        "TIME": table.duration(run["seconds"]),
        "GPU H": table.amount(run["gpu_hours"]),
        "COST": table.amount(run["cost"], "$"),
        "SIZE": "pruned" if run["pruned"] == "files" else table.size(run["bytes"]),
        "COMMIT": table.commit(run["commit"], run["dirty"]),
        _RESULT: result.rstrip(),
        _PARAMS: " ".join(
            f"{name}={_cut(spelled[name], _LONGEST_VALUE)}" for name in params if name in spelled
        ),
    }


def _fitted(rows: Sequence[dict[str, str]], keys: list[str], width: int) -> list[list[str]]:
    """Return each row's lines. `keys` is left with the columns that there was room for."""

    def fits(shown: Sequence[str]) -> bool:
        return sum(widths[key] + 2 for key in shown) - 2 <= width

    widths = {key: max(cell_len(printable(row[key])) for row in rows) for key in keys}
    params_below = _PARAMS in keys and not fits([key for key in keys if key not in _SPARE])
    if params_below:
        keys.remove(_PARAMS)
    for key in _SPARE:
        if key in keys and not fits(keys):
            keys.remove(key)
    name_above = not fits(keys)
    if name_above:
        keys.remove("RUN")
    fitted = []
    for row, line in zip(rows, table.columns([[row[key] for key in keys] for row in rows]), strict=True):
        lines = [printable(row["RUN"]), f"    {line}"] if name_above else [line]
        if params_below and row["STATE"] != "STATE":
            indent = " " * 4
            lines += textwrap.wrap(
                printable(row[_PARAMS]),
                max(20, width),
                initial_indent=indent,
                subsequent_indent=indent,
                break_on_hyphens=False,
            )
        fitted.append(lines)
    return fitted


def _cut(text: str, length: int) -> str:
    return text if len(text) <= length else f"…{text[1 - length :]}"
