"""Keeps code on the volume, as `runtime/code.py` reads it. An index is written only once its chunks are."""

from __future__ import annotations

import collections
import contextlib
import json
import os
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Iterable, Iterator

from trainstack.ops.volume_wire import Wire
from trainstack.runtime.code import (
    ARCHIVE_SUFFIX,
    FOLDERS_SUFFIX,
    Damaged,
    file_hashes,
    kept_at,
    kept_folders,
)

_WRITE_AT_ONCE = 8


def stored_chunks(index: str, chunks: str) -> set[str] | None:
    """Return the names of the chunks that are there, or None if the code with this index is there whole."""
    os.makedirs(chunks, exist_ok=True)
    names = set(os.listdir(chunks))
    with contextlib.suppress(FileNotFoundError), open(index) as file:
        wanted = file.read().split()
        if wanted and names.issuperset(wanted):
            return None
    return names


def write_code(files: Iterable[tuple[str, bytes]], index: str) -> None:
    """Write files by their paths. The last is the index."""
    writing: collections.deque[Future[None]] = collections.deque()
    with ThreadPoolExecutor(_WRITE_AT_ONCE) as pool:
        for path, data in files:
            while len(writing) > (0 if path == index else _WRITE_AT_ONCE):
                writing.popleft().result()
            writing.append(pool.submit(_write_whole, path, data))
        for each in writing:
            each.result()


def receive_code(wire: Wire, index: str, chunks: str) -> None:
    """Say which chunks are there, and write what is sent in return."""

    def received() -> Iterator[tuple[str, bytes]]:
        path = None
        while path != index:
            message = wire.receive()
            path = message["path"]
            yield path, message["data"]

    stored = stored_chunks(index, chunks)
    wire.send(stored=None if stored is None else list(stored))
    if stored is not None:
        write_code(received(), index)
        wire.send()


def find_code(wire: Wire, stem: str) -> None:
    wire.send(kept=kept_at(stem))


def keep_code(wire: Wire, stem: str, folders: list[str]) -> None:
    """Get a code ready to be pinned, and say in which forms it is there whole. Its archive may be sent."""
    archive = wire.receive().get("data")
    whole = list(filter(_is_whole, kept_at(stem)))
    if archive and stem + ARCHIVE_SUFFIX not in whole:
        os.makedirs(os.path.dirname(stem), exist_ok=True)
        _write_whole(stem + ARCHIVE_SUFFIX, archive)
        whole = list(filter(_is_whole, kept_at(stem)))
    # They are not in the digest, so another job with the same files may have had others.
    known = set(kept_folders(stem))
    if whole and not known.issuperset(folders):
        _write_whole(stem + FOLDERS_SUFFIX, json.dumps(sorted(known.union(folders))).encode())
    wire.send(kept=whole)


def _is_whole(path: str) -> bool:
    try:
        return os.path.basename(path).startswith(file_hashes(path)[0])
    except (Damaged, FileNotFoundError):
        return False


def _write_whole(path: str, data: bytes) -> None:
    partial = os.path.join(os.path.dirname(path), f".{os.urandom(6).hex()}.partial")
    try:
        with open(partial, "wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        os.replace(partial, path)
    except OSError as error:
        with contextlib.suppress(OSError):
            os.unlink(partial)
        raise OSError(error.errno, error.strerror, path) from None
