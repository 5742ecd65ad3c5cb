"""Tables, and the words for numbers in them."""

import time
from collections.abc import Sequence

from trainstack.config.problems import printable

_BARS = str.maketrans("01234567x", "▁▂▃▄▅▆▇█·")


def columns(rows: Sequence[Sequence[str]]) -> list[str]:
    from rich.cells import cell_len

    cells = [[(shown := printable(cell), cell_len(shown)) for cell in row] for row in rows]
    widths = [max(width for _, width in column) for column in zip(*cells, strict=True)]
    return [
        "  ".join(
            cell + " " * (most - width) for (cell, width), most in zip(row, widths, strict=True)
        ).rstrip()
        for row in cells
    ]


def since(moment: float | None, suffix: str = "") -> str:
    if not moment:
        return "-"
    age = max(0, time.time() - moment)
    for unit, size in (("d", 86400), ("h", 3600), ("m", 60)):
        if age >= 2 * size:
            return f"{age // size:.0f}{unit}{suffix}"
    return f"{age:.0f}s{suffix}"


def duration(seconds: float | None) -> str:
    if seconds is None:
        return "-"
    for unit, size, part, part_size in (("d", 86400, "h", 3600), ("h", 3600, "m", 60), ("m", 60, "s", 1)):
        if seconds >= size:
            return f"{seconds // size:.0f}{unit}{seconds % size // part_size:02.0f}{part}"
    return f"{seconds // 1:.0f}s"


def size(count: float) -> str:
    """Return a number of bytes as `du -h` would."""
    for unit in "BKMGT":
        if count < 1000 or unit == "T":
            break
        count /= 1024
    return f"{count:.1f}{unit}" if count < 9.95 and unit != "B" else f"{count:.0f}{unit}"


def number(value: float | None) -> str:
    if value is None:
        return "-"
    if 0.999 < value < 1:  # where scores crowd
        return f"{value:.6g}"
    return f"{value:.0f}" if 1000 <= abs(value) < 1e9 else f"{value:.4g}"


def amount(value: float | None, unit: str = "") -> str:
    """Return hours or money, with cents only where they matter."""
    if value is None:
        return "-"
    if 0 < value < 0.005:
        return f"<{unit}0.01"
    return f"{unit}{value:,.0f}" if value >= 100 or not value else f"{unit}{value:.2f}"


def commit(name: str | None, dirty: bool | None) -> str:
    return f"{name[:7]}{'+' if dirty else ''}" if name else "-"


def sparkline(levels: str) -> str:
    return levels.translate(_BARS)
