"""Runs as JSON and as CSV."""

import csv
import json
import math
import sys
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from typing import Any

from trainstack.config.parameters import as_text
from trainstack.ops.history import Listed

_KEYS = (
    *(
        "job",
        "run",
        "state",
        "current",
        "params",
        "metrics",
        "started",
        "ended",
        "gpu_hours",
        "cost",
        "commit",
    ),
    *(
        "dirty",
        "bytes",
        "seconds",
        "reason",
        "pruned",
        "fingerprint",
        "code",
        "user",
        "team",
        "labels",
        "folder",
    ),
)
# A spreadsheet would run a cell that starts with one of these, also after white space.
_FORMULA = ("=", "+", "-", "@")


def as_data(run: Listed) -> dict[str, Any]:
    fields: Mapping[str, Any] = run
    return {key: fields[key] for key in _KEYS}


def print_data(value: object) -> None:
    """Print JSON, with null for a number that is not finite. A list has an item on each line."""
    if isinstance(value, list) and value:
        print("[\n" + ",\n".join(_strict(item) for item in value) + "\n]")
    else:
        print(json.dumps(json.loads(_strict(value)), indent=2))


def _strict(value: object) -> str:
    try:
        return json.dumps(value, allow_nan=False)
    except ValueError:
        return json.dumps(json.loads(json.dumps(value), parse_constant=lambda _: None))


def print_csv(rows: Sequence[Mapping[str, Any]]) -> None:
    """Print a column for each key, and for each key of a map, such as `params.lr`."""
    flat = []
    for row in rows:
        cells = {key: value for key, value in row.items() if not isinstance(value, dict)}
        for key in cells.keys() & {"started", "ended"}:
            cells[key] = cells[key] and datetime.fromtimestamp(cells[key], UTC).isoformat(timespec="seconds")
        cells |= {
            f"{key}.{name}": value for key in row if key not in cells for name, value in row[key].items()
        }
        flat.append({key: _cell(value) for key, value in cells.items()})
    names = dict.fromkeys(key for row in flat for key in row) or _KEYS[:4]
    writer = csv.DictWriter(sys.stdout, list(names))
    writer.writeheader()
    writer.writerows(flat)


def _cell(value: object) -> str:
    if value is None:
        return ""
    if isinstance(value, float) and not math.isfinite(value):
        value = str(value)
    if not isinstance(value, str):
        return as_text(value)
    return f"'{value}" if value.lstrip().startswith(_FORMULA) or value[:1] in ("\t", "\r") else value
