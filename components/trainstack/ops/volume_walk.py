"""Walks folders. In a copy, a link that stays inside the source is kept, and one that leaves it is followed."""

from __future__ import annotations

import contextlib
import errno
import math
import os
import re
import stat
from typing import Callable, Iterator, Literal, NamedTuple

# These hold secrets, and the first may hold the volume itself.
_PRIVATE = (".trainstack", ".pulumi")
_SECRETS = re.compile(r"/(\.pulumi|\.trainstack/processes)(/|$)")
# The ends of the names of a file that is still arriving, and of the mark in a folder that is being copied to.
PARTIAL, MARK = ".trainstack-partial", ".trainstack-destination"
VANISHED = "it went away during the copy"
SPECIAL = "it is a pipe, a socket or a device"

# Told an entry's name in the copy and its path.
LeavesOut = Callable[[str, str], bool]


class Entry(NamedTuple):
    kind: Literal["folder", "file", "link", "skipped"]
    # Its place in the copy, where "." is the top.
    name: str
    # Where it really is, after all links.
    path: str
    size: int = 0
    # What a link leads to in the copy, or why the entry is skipped.
    detail: str = ""


def has_vanished(error: OSError, path: str) -> bool:
    """Whether the error comes from a file that has been deleted. NFS calls one that is open stale."""
    try:
        os.lstat(path)
    except OSError as now:
        error = now
    return error.errno in (errno.ENOENT, errno.ENOTDIR, errno.ESTALE)


class Walk:
    """The entries of one source, each folder before what it holds."""

    def __init__(self, source: str, mark: str, leaves_out: LeavesOut) -> None:
        """A folder that holds a file named `mark` is the copy itself, and is left out."""
        self._top, self._mark, self._leaves_out = os.path.realpath(source), mark, leaves_out
        # The name in the copy of the source, and of each folder that a link has led to.
        self._roots = {self._top: "."}

    def __iter__(self) -> Iterator[Entry]:
        return self._entries(self._top, ".")

    def _entries(self, path: str, name: str) -> Iterator[Entry]:
        try:
            found = os.lstat(path)
            children = sorted(os.listdir(path)) if stat.S_ISDIR(found.st_mode) else []
            text = os.readlink(path) if stat.S_ISLNK(found.st_mode) else None
        except OSError as error:
            if not has_vanished(error, path):
                raise
            yield Entry("skipped", name, path, detail=VANISHED)
            return
        if text is not None:
            yield from self._link(path, name, text)
        elif stat.S_ISREG(found.st_mode):
            yield Entry("file", name, path, found.st_size)
        elif not stat.S_ISDIR(found.st_mode):
            yield Entry("skipped", name, path, detail=SPECIAL)
        elif self._mark not in children:
            yield Entry("folder", name, path)
            for child in children:
                inner, inner_name = os.path.join(path, child), os.path.normpath(os.path.join(name, child))
                if not (
                    child.endswith((PARTIAL, MARK))
                    or _is_private(inner)
                    or self._leaves_out(inner_name, inner)
                ):
                    yield from self._entries(inner, inner_name)

    def _link(self, path: str, name: str, text: str) -> Iterator[Entry]:
        real = os.path.realpath(path)
        try:
            mode = os.stat(path).st_mode
        except OSError as error:
            yield Entry("skipped", name, path, detail=f"it links to {text}: {error.strerror}")
            return
        place = self._place_of(real)
        if not (stat.S_ISREG(mode) or stat.S_ISDIR(mode)):
            yield Entry("skipped", name, path, detail=SPECIAL)
        elif place:
            # In a chain of links, each goes on leading to the next.
            folder, last = os.path.split(os.path.join(os.path.dirname(path), text))
            place = self._place_of(os.path.normpath(os.path.join(os.path.realpath(folder), last))) or place
            relative = os.path.relpath(f"/{place}", os.path.dirname(f"/{name}"))
            yield Entry("link", name, real, detail=text if os.path.normpath(text) == relative else relative)
        elif is_within(path, real) or is_within(self._top, real):
            yield Entry("skipped", name, path, detail=f"it links to {text}, which holds the link itself")
        elif self._is_left_out(real) or _SECRETS.search(real):
            yield Entry("skipped", name, path, detail=f"it links to {text}, which is never copied")
        else:
            if stat.S_ISDIR(mode):
                self._roots[real] = name
            yield from self._entries(real, name)

    def _place_of(self, path: str) -> str | None:
        """Return the name that a real path has in the copy, if it is in it."""
        root = path
        while root not in self._roots:
            if root == os.path.dirname(root) or self._is_left_out(root):
                return None
            root = os.path.dirname(root)
        return os.path.normpath(os.path.join(self._roots[root], os.path.relpath(path, root)))

    def _is_left_out(self, path: str) -> bool:
        return _is_private(path) or os.path.exists(os.path.join(path, self._mark))


def entries_below(folder: str, depth: float = math.inf) -> Iterator[os.DirEntry[str]]:
    """Yield all that lies below a folder. No link is followed, not even the folder itself."""
    pending = [] if os.path.islink(folder) else [(folder, 1)]
    while pending:
        path, level = pending.pop()
        with contextlib.suppress(OSError), os.scandir(path) as entries:
            for entry in entries:
                yield entry
                if level < depth and entry.is_dir(follow_symlinks=False):
                    pending.append((entry.path, level + 1))


def size_of(entry: os.DirEntry[str]) -> int:
    with contextlib.suppress(OSError):
        return entry.stat(follow_symlinks=False).st_size if entry.is_file(follow_symlinks=False) else 0
    return 0


def is_within(path: str, folder: str) -> bool:
    return os.path.commonpath([path, folder]) == folder


def _is_private(path: str) -> bool:
    return os.path.basename(path) in _PRIVATE and os.path.isdir(path)
