"""The agent's side of `prune`. It deletes below a run's own folders only, and follows no link."""

from __future__ import annotations

import glob
import json
import os
import re
import shutil
from collections.abc import Iterator
from typing import Any

from trainstack.ops.volume_runs import KEPT_RESULTS, KINDS, StackFolder
from trainstack.ops.volume_summary import RunFolders, read_json
from trainstack.ops.volume_walk import entries_below, is_within, size_of
from trainstack.ops.volume_wire import Wire, explain
from trainstack.runtime.markers import Holder, Lease
from trainstack.runtime.record import CHECKPOINTS_PRUNED, PRUNED, note_change, write_whole

# How deep `data/` is searched for links into runs. It may hold millions of files.
_DATA_DEPTH = 2
# What a run's name ends in, unless it has a `run`.
_HASH = re.compile(r"(?<![0-9a-f])[0-9a-f]{8}(?![0-9a-f])")


class _Kept(Exception):
    """The run is left as it is. The message says why."""


def prune(
    wire: Wire,
    folder: str,
    runs: list[str],
    kept: list[str],
    written: str,
    checkpoints: bool,
    listed: dict[str, int] | None,
) -> None:
    """Say of each run what would be deleted, or why it is kept. `kept` are the runs that must stay whole.

    `written` is the stack's file as JSON.
    With `listed`, which has each run's `version` from such an answer, delete it.
    """
    top = os.path.realpath(os.path.dirname(os.path.dirname(folder)))
    real = os.path.realpath(folder)
    data = os.path.join(top, "data")
    needed = dict(_link_targets(data, _DATA_DEPTH, "data/"))
    needed.update(_link_targets(f"{real}/code", 1, "the stack's code"))
    for run in kept:
        for kind in KINDS:
            needed.update(_link_targets(RunFolders(real, *run.split("/")).of(kind), float("inf"), run))
    linked = {parent: who for target, who in needed.items() for parent in _with_parents(target)}
    readers = {written: "the stack's file"}
    for run in kept:
        for path in glob.glob(f"{glob.escape(f'{real}/runs/{run}')}/records/*.json"):
            record = read_json(path) or {}
            told = [record.get(key) for key in ("config", "params_text", "after")]
            readers.setdefault(json.dumps(told, ensure_ascii=False), run)
    hashes = {each: who for text, who in reversed(readers.items()) for each in _HASH.findall(text)}
    for run in runs:
        folders = RunFolders(real, *run.split("/"))
        try:
            if is_within(real, os.path.realpath(data)):
                raise _Kept("it lies in data/")
            if who := _who_names(folders, readers, hashes):
                raise _Kept(f"{who} names it")
            answer = _look_at(folders, checkpoints, linked)
            if listed is not None:
                if answer["version"] != listed[run]:
                    raise _Kept("it has been used since it was listed")
                _delete(folders, checkpoints)
            wire.send(run=run, **answer)
        except _Kept as why:
            wire.send(run=run, kept=str(why))
        except OSError as error:
            wire.send(run=run, failed=explain(error))
        wire.flush()
    wire.send(end=True)


def _who_names(folders: RunFolders, readers: dict[str, str], hashes: dict[str, str]) -> str | None:
    """Return who may read a run's files, going by their settings. A path may be put together from a parameter."""
    if _HASH.fullmatch(folders.run.rpartition("-")[2]):
        return hashes.get(folders.run[-8:])
    job, name = re.escape(folders.job), re.escape(folders.run)
    path = re.compile(rf"(/{job}|\.\.)/{name}(?![\w.-])")
    for text, who in readers.items():
        if path.search(text) or (f'"{folders.run}"' in text and re.search(rf"(/{job}|\.\.)/[{{$]", text)):
            return who
    return None


def _doomed(folders: RunFolders, checkpoints: bool) -> list[str]:
    paths = [folders.of("checkpoints")]
    if not checkpoints:
        state = folders.of("runs")
        paths += [folders.of("logs"), folders.of("output"), f"{state}/work", f"{state}/files"]
    return [path for path in paths if os.path.lexists(path)]


def _look_at(folders: RunFolders, checkpoints: bool, linked: dict[str, str]) -> dict[str, Any]:
    """`linked` says who has a link to a folder, or into it."""
    state, doomed = folders.of("runs"), _doomed(folders, checkpoints)
    for path in (state, f"{state}/leases", *doomed):
        if os.path.realpath(path) != path:
            raise _Kept(f"{os.path.relpath(path, folders.stack_folder)} is reached through a link")
    files = size = 0
    for path in doomed:
        if who := linked.get(path):
            raise _Kept(f"{who} has a link into it")
        device = os.stat(os.path.dirname(path)).st_dev
        if os.stat(path).st_dev != device:
            raise _Kept(f"another file system is mounted at {path}")
        for entry in entries_below(path):
            if not entry.is_dir(follow_symlinks=False):
                files, size = files + 1, size + size_of(entry)
            elif entry.stat(follow_symlinks=False).st_dev != device:
                raise _Kept(f"another file system is mounted at {entry.path}")
    return {"files": files, "size": size, "version": os.stat(state).st_mtime_ns}


def _delete(folders: RunFolders, checkpoints: bool) -> None:
    state = folders.of("runs")
    lease = Lease(Holder(state, "prune", "prune", "prune"))
    if not lease.try_acquire():
        raise _Kept("it is running")
    try:
        # First, so that no interruption leaves a success whose files are gone.
        open(f"{state}/{CHECKPOINTS_PRUNED if checkpoints else PRUNED}", "a").close()
        results = {} if checkpoints else StackFolder(folders.stack_folder).results(folders)[0]
        for path in _doomed(folders, checkpoints):
            # Only once the checkpoints have made room, since the volume may be full.
            if results and path != folders.of("checkpoints"):
                write_whole(f"{state}/{KEPT_RESULTS}", json.dumps(results))
                results = {}
            _remove(path)
    finally:
        note_change(state)
        lease.release()


def _remove(folder: str) -> None:
    for entry in entries_below(folder):  # such as a tool's cache, which it has made read-only
        if entry.is_dir(follow_symlinks=False) and not os.access(entry.path, os.W_OK):
            os.chmod(entry.path, 0o755)
    shutil.rmtree(folder)


def _link_targets(folder: str, depth: float, who: str) -> Iterator[tuple[str, str]]:
    real = os.path.realpath(folder)
    yield real, who
    for entry in entries_below(real, depth):
        if entry.is_symlink():
            yield os.path.realpath(entry.path), who


def _with_parents(path: str) -> Iterator[str]:
    while path != "/":
        yield path
        path = os.path.dirname(path)
