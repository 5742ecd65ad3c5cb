"""Unpacks a job's code, and verifies its digest. The forms that it reads are a stored format.

The digest hashes one stream: each file's `header` and then its content, in the order of their names. Small code is a
.tar.gz of those files. Big code is that very stream, cut into gzipped chunks that are named by their content, and
an index that names one chunk a line.
"""

from __future__ import annotations

import contextlib
import hashlib
import io
import json
import os
import shutil
import tempfile
import zlib
from typing import IO, Any, Callable, Iterator, Tuple

DIGEST_LENGTH = 16
INDEX_SUFFIX = ".chunks"
ARCHIVE_SUFFIX = ".tar.gz"
# Beside a code's archive or index: a JSON list of its empty folders, for jobs that know only its digest.
FOLDERS_SUFFIX = ".folders"
# In a ConfigMap, in place of the archive: the digest of code on the volume.
PIN_FILE = "pin"
# Beside the indexes. No job can have this name, so a job's folders can be told by theirs.
CHUNKS_FOLDER = ".chunks"
# Wheels cannot hold files from before 1980, and `setup` may build one from the code.
FILE_TIME = 946684800
_BLOCK = 1 << 20
_READ_AT_ONCE = 16

# A file's name, kind and size, and what its content is read from.
_File = Tuple[str, str, int, IO[bytes]]


class Damaged(Exception):
    """The stored file with this path is not what its name says."""


def header(name: str, kind: str, size: int) -> bytes:
    return b"%s\0%s\0%d\0" % (name.encode("utf-8", "surrogateescape"), kind.encode(), size)


def chunk_name(chunk: bytes) -> str:
    return hashlib.sha256(chunk).hexdigest()[:20]


def stem_of(path: str) -> str:
    """Return the path of an archive or an index without its suffix. It ends with the digest."""
    return os.path.join(os.path.dirname(path), os.path.basename(path).partition(".")[0])


def kept_at(stem: str) -> list[str]:
    """Return the forms in which the volume has a code."""
    return [stem + suffix for suffix in (ARCHIVE_SUFFIX, INDEX_SUFFIX) if os.path.exists(stem + suffix)]


def kept_folders(stem: str) -> list[str]:
    try:
        with open(stem + FOLDERS_SUFFIX) as file:
            return [name for name in json.load(file) if not {"", ".."} & set(name.split("/"))]
    except (OSError, ValueError):
        return []


def not_kept(stem: str) -> str:
    """Return what to say of pinned code that the volume lacks."""
    folder, digest = os.path.split(stem)
    cause = f"the pinned code {digest} is not on the volume, in {folder}"
    return f"{cause}; copy it there from the stack that has it, or remove `code.pin` to ship `path` again"


def file_hashes(archive: str | IO[bytes]) -> tuple[str, dict[str, bytes]]:
    """Return the digest of stored code, and a hash of each of its files. Raises Damaged."""
    import tarfile

    digest, hashes = hashlib.sha256(), {}
    try:
        for name, kind, size, content in stored_files(archive):
            digest.update(header(name, kind, size))
            own = hashlib.sha256(header(name, kind, size))
            for block in _blocks(content, size):
                digest.update(block)
                own.update(block)
            hashes[name] = own.digest()
    except (ValueError, EOFError, zlib.error, tarfile.TarError):
        raise Damaged(archive) from None
    return digest.hexdigest()[:DIGEST_LENGTH], hashes


def unpack(archive: str, folder: str, expected: str | None, pause: Callable[[float], object]) -> None:
    """Make the folder, whole or not at all. Raises Damaged, unless its digest is the expected one or none is."""
    import tarfile

    os.makedirs(os.path.dirname(folder), exist_ok=True)
    partial = tempfile.mkdtemp(dir=os.path.dirname(folder))
    try:
        os.chmod(partial, 0o755)
        try:
            digest = _write(stored_files(archive, pause), os.fsencode(partial))
        except (ValueError, EOFError, zlib.error, tarfile.TarError):
            raise Damaged(archive) from None
        if expected and not digest.startswith(expected):
            raise Damaged(archive)
        os.rename(partial, folder)
    finally:
        shutil.rmtree(partial, ignore_errors=True)


def _write(files: Iterator[_File], top: bytes) -> str:
    digest = hashlib.sha256()
    made, links = {top}, []
    for name, kind, size, content in files:
        digest.update(header(name, kind, size))
        # The digest is not verified yet.
        if {"", ".."} & set(name.split("/")):
            raise ValueError(name)
        path = os.path.join(top, name.encode("utf-8", "surrogateescape"))
        if os.path.dirname(path) not in made:
            os.makedirs(os.path.dirname(path), exist_ok=True)
            made.add(os.path.dirname(path))
        if kind == "link":
            links.append((content.read(size), path))
            digest.update(links[-1][0])
            continue
        with open(path, "wb") as file:
            for block in _blocks(content, size):
                digest.update(block)
                file.write(block)
            file.flush()
            os.chmod(file.fileno(), 0o755 if kind == "program" else 0o644)
            os.utime(file.fileno(), (FILE_TIME, FILE_TIME))
    for text, path in links:  # last, so that nothing is written through one
        os.symlink(text, path)
    return digest.hexdigest()


def _blocks(content: IO[bytes], size: int) -> Iterator[bytes]:
    while size:
        block = content.read(min(size, _BLOCK))
        if not block:
            raise EOFError
        size -= len(block)
        yield block


def stored_files(
    archive: str | IO[bytes], pause: Callable[[float], object] = lambda _: None
) -> Iterator[_File]:
    """Yield the files in the order of their names. Each must be read to its size before the next is asked for."""
    if isinstance(archive, str) and archive.endswith(INDEX_SUFFIX):
        return _from_chunks(archive, pause)
    return _from_tar(archive)


def _from_tar(archive: str | IO[bytes]) -> Iterator[_File]:
    import tarfile

    path, file = (archive, None) if isinstance(archive, str) else (None, archive)
    with tarfile.open(path, fileobj=file, encoding="utf-8") as tar:
        for member in tar:
            if member.issym():
                text = member.linkname.encode("utf-8", "surrogateescape")
                yield member.name, "link", len(text), io.BytesIO(text)
            else:
                kind = "program" if member.mode & 0o100 else "file"
                yield member.name, kind, member.size, tar.extractfile(member) or io.BytesIO()


def _from_chunks(index: str, pause: Callable[[float], object]) -> Iterator[_File]:
    stream = io.BufferedReader(_Joined(_chunks(index, pause)), _BLOCK // 16)
    while stream.peek(1):
        name, kind, size = (_field(stream) for _ in range(3))
        yield name, kind, int(size), stream


def _field(stream: io.BufferedReader[Any]) -> str:
    text = b"".join(iter(lambda: stream.read(1) or b"\0", b"\0"))
    return text.decode("utf-8", "surrogateescape")


def _chunks(index: str, pause: Callable[[float], object]) -> Iterator[bytes]:
    from concurrent.futures import ThreadPoolExecutor

    with open(index) as file:
        names = file.read().split()
    paths = [os.path.join(os.path.dirname(index), CHUNKS_FOLDER, os.path.basename(name)) for name in names]
    # Several at a time, since on NFS each takes a few round trips.
    with ThreadPoolExecutor(_READ_AT_ONCE) as pool:
        for start in range(0, len(paths), _READ_AT_ONCE):
            pause(0)
            yield from pool.map(_read_chunk, paths[start : start + _READ_AT_ONCE])


def _read_chunk(path: str) -> bytes:
    with open(path, "rb") as file, contextlib.suppress(zlib.error):
        chunk = zlib.decompress(file.read(), zlib.MAX_WBITS + 16)
        if chunk_name(chunk) == os.path.basename(path):
            return chunk
    raise Damaged(path)


class _Joined(io.RawIOBase):
    """Pieces of bytes, read as one file."""

    def __init__(self, pieces: Iterator[bytes]) -> None:
        self._pieces, self._rest = pieces, memoryview(b"")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        self._rest = self._rest or memoryview(next(self._pieces, b""))
        size = min(len(buffer), len(self._rest))
        buffer[:size], self._rest = self._rest[:size], self._rest[size:]
        return size
