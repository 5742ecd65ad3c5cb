"""Timing, and the shape of a result."""

import os
import statistics
import subprocess
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

REPEATS = int(os.environ.get("REPEATS", 5))


class Row(NamedTuple):
    work: str
    ours: float
    baseline: float
    unit: str = "s"

    def __str__(self) -> str:
        figures = f"{self.ours:,.2f} {self.unit} | {self.baseline:,.2f} {self.unit}"
        return f"| {self.work} | {figures} | {self.ours / self.baseline:.2f} |"


def seconds(action: Callable[[], object]) -> float:
    began = time.perf_counter()
    action()
    return time.perf_counter() - began


def medians(*samplers: Callable[[], float], repeats: int = REPEATS) -> list[float]:
    """The samplers take turns, so that a slow spell of the machine falls on all of them."""
    rounds = [[sample() for sample in samplers] for _ in range(repeats)]
    return [statistics.median(samples) for samples in zip(*rounds, strict=True)]


def timed(*actions: Callable[[], object]) -> list[float]:
    return medians(*(lambda action=action: seconds(action) for action in actions))


def peak_megabytes(command: Sequence[str], cwd: Path) -> float:
    # Through a small process of its own, since a child's peak starts at its parent's.
    probe = "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL);"
    probe += "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    return int(subprocess.check_output(["python", "-S", "-c", probe, *command], cwd=cwd)) / 1024
