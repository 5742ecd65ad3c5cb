"""The agent's side of `show A B`: compares two stored codes, without unpacking them."""

from __future__ import annotations

import difflib
import hashlib
import os
import re
from collections.abc import Iterator
from typing import NamedTuple

from trainstack.ops.volume_wire import Wire
from trainstack.runtime.code import kept_at, stored_files

# A longer file is only said to differ.
_LONGEST_TEXT = 1 << 18


class _File(NamedTuple):
    name: str
    kind: str
    checksum: bytes
    content: bytes | None


def send_code_diff(wire: Wire, folder: str, old: str, new: str) -> None:
    """Send a message for each file that differs between the codes with these digests, or one that names a lost code."""
    sides = []
    for digest in (old, new):
        if paths := kept_at(os.path.join(folder, os.path.basename(digest))):
            sides.append(_files(paths[0]))
        else:
            wire.send(missing=digest)
    for before, after in _paired(*sides) if len(sides) == 2 else ():
        if either := (before != after and (before or after)):
            wire.send(name=either.name, lines=_difference(either.name, before, after))
    wire.send(end=True)


def _files(archive: str) -> Iterator[_File]:
    for name, kind, size, stream in stored_files(archive):
        checksum, left, block = hashlib.sha256(), size, b""
        while left and (block := stream.read(min(left, _LONGEST_TEXT))):
            checksum.update(block)
            left -= len(block)
        yield _File(name, kind, checksum.digest(), block if size <= _LONGEST_TEXT else None)


def _paired(old: Iterator[_File], new: Iterator[_File]) -> Iterator[tuple[_File | None, _File | None]]:
    before, after = next(old, None), next(new, None)
    while before or after:
        name = min(each.name for each in (before, after) if each)
        pair = (
            before if before and before.name == name else None,
            after if after and after.name == name else None,
        )
        yield pair
        before = next(old, None) if pair[0] else before
        after = next(new, None) if pair[1] else after


def _difference(name: str, before: _File | None, after: _File | None) -> list[str]:
    lines = [f"--- a/{name}" if before else "--- /dev/null", f"+++ b/{name}" if after else "+++ /dev/null"]
    if before and after and before.kind != after.kind:
        lines.append(f"(a {before.kind} became a {after.kind})")
    if before and after and before.checksum == after.checksum:
        return lines
    texts = []
    for content in (each.content if each else b"" for each in (before, after)):
        if content is None or b"\0" in content:
            return [*lines, "(binary, or too long to show)"]
        texts.append(re.findall(r"[^\n]*\n|[^\n]+", content.decode(errors="backslashreplace")))
    return [*lines, *(line.rstrip("\n") for line in list(difflib.unified_diff(texts[0], texts[1]))[2:])]
