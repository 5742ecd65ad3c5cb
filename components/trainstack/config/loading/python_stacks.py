"""Runs Python stacks in a process of their own, where they can import other modules than this one has."""

import os
import pickle
import subprocess
import sys
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from pydantic import SecretStr

from trainstack.config.late import Late
from trainstack.config.loading.document import Document
from trainstack.config.loading.python_file import read_python
from trainstack.config.problems import ConfigError, Origin, Problem, display

# A stack's experiment, or its mistakes.
Results = dict[str, Document | list[Problem]]
# Set in that process.
RUNNING_STACKS = "TRAINSTACK_RUNNING_STACKS"


def run_python_stacks(
    files: Mapping[str, Path],
    root: Path,
    import_path: Sequence[str],
    quiet: bool = False,
    variation: int | None = None,
) -> Results:
    """Run each stack's file from the project's folder, with `import_path` ahead of Python's own.

    What they print goes to standard error, unless `quiet`. `variation` is a hash seed, and with any but 0 the
    clock is another too.
    """
    if not files:
        return {}
    with tempfile.TemporaryDirectory(prefix="trainstack-") as scratch:
        exchange = Path(scratch, "stacks.pickle")
        exchange.write_bytes(pickle.dumps((files, root, import_path, variation)))
        # From an empty folder, so that none of the user's modules hides one of ours. What they print is no
        # part of the report.
        done = subprocess.run(
            [sys.executable, "-B", "-m", __name__, str(exchange)],
            cwd=scratch,
            env={
                **os.environ,
                **({} if variation is None else {"PYTHONHASHSEED": str(variation)}),
                RUNNING_STACKS: "1",
                "PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path)),
            },
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        )
        if not quiet:
            sys.stderr.write(done.stdout.decode(errors="replace"))
        if done.returncode:
            message = (
                f"a Python stack ended Python with status {done.returncode}; find it with `trainstack check`"
            )
            return {
                stack: [Problem((), message, origin=Origin(display(file)))] for stack, file in files.items()
            }
        results: Results = pickle.loads(exchange.read_bytes())
        return results


def _run(files: Mapping[str, Path], root: Path, import_path: Sequence[str], variation: int | None) -> Results:
    if variation:
        from trainstack.config.loading.clock import set_clock_ahead

        set_clock_ahead()
    os.chdir(root)
    sys.path[:0] = import_path
    results: Results = {}
    for stack, file in files.items():
        try:
            document = read_python(file, display(file), root)
            results[stack] = replace(document, data=built_in(document.data))
        except ConfigError as error:
            results[stack] = error.problems
    return results


def built_in(value: object) -> object:
    """Return config without the user's own classes, such as an enum's, which the other process cannot import."""
    if isinstance(value, dict):
        return {built_in(key): built_in(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [built_in(item) for item in value]
    if value is None or isinstance(value, bool | Late | SecretStr):
        return value
    if isinstance(value, int | float):
        return int(value) if isinstance(value, int) else float(value)
    return str(value)


if __name__ == "__main__":
    _exchange = Path(sys.argv[1])
    _exchange.write_bytes(pickle.dumps(_run(*pickle.loads(_exchange.read_bytes()))))
