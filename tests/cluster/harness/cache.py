"""Things that are fetched or built once and kept in the user's cache folder."""

import fcntl
import hashlib
import os
import shlex
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

ROOT = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "trainstack"


class Unavailable(Exception):
    """This machine cannot run the test cluster; the message says what it lacks."""


def require(*programs: str) -> None:
    if missing := [program for program in programs if not shutil.which(program)]:
        raise Unavailable(f"the test cluster needs {', '.join(missing)} on PATH")


def run(*command: str | Path, check: bool = True, **options: Any) -> str:
    """Return a command's standard output. A failure raises with all that it printed."""
    words = [str(word) for word in command]
    done = subprocess.run(words, capture_output=True, text=True, check=False, **options)
    if check and done.returncode:
        raise RuntimeError(f"{shlex.join(words)} exited with {done.returncode}:\n{done.stdout}{done.stderr}")
    return str(done.stdout)


@contextmanager
def locked(path: Path) -> Iterator[None]:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("a") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        yield


def cached(name: str, recipe: object, build: Callable[[Path], None]) -> Path:
    """Return the folder that `build` filled for this recipe, building it first if need be."""
    folder = ROOT / f"{name}-{hashlib.sha256(repr(recipe).encode()).hexdigest()[:12]}"
    # A marker rather than a rename, because conda environments cannot be moved.
    complete = folder / ".complete"
    with locked(ROOT / f"{name}.lock"):
        if not complete.exists():
            print(f"Preparing {folder} (once)", file=sys.stderr)
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir()
            build(folder)
            complete.touch()
    return folder
