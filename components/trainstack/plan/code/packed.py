"""A job's code, named by its content. It travels as one archive, or in chunks if it is big."""

import bisect
import contextlib
import gzip
import hashlib
import io
import os
import tarfile
import zlib
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

from trainstack.plan.code.cache import Cached
from trainstack.plan.code.listing import CodeError, Entry, Listing
from trainstack.runtime.code import DIGEST_LENGTH, FILE_TIME, header

# What one ConfigMap holds.
MAX_SHIPPED_BYTES = 1024 * 1024
# Up to these, code is one archive: on this machine always, and on a cluster if that fits. A stored format.
_ARCHIVE_BYTES, _ARCHIVE_FILES = 64 * 2**20, 20_000
MAX_EMPTY_FOLDERS = 200
_USUAL_CHUNK, _FULL_CHUNK = 64 * 1024, 256 * 1024


class Code:
    """The files of a code folder. Their content is read when it is needed, and never kept."""

    def __init__(
        self, folder: Path, listing: Listing, cache_key: str | None = None, owner: object = None
    ) -> None:
        """Read the digest, or raise CodeError. `owner` is kept alive, for files that are temporary."""
        self.folder, self.listing, self.entries, self._owner = folder, listing, listing.entries, owner
        self.size = sum(entry.size for entry in self.entries)
        self.fits_archive = self.size <= _ARCHIVE_BYTES and len(self.entries) <= _ARCHIVE_FILES
        self._cached = Cached(cache_key, listing)
        # A hash of the files, and not of the archive, whose bytes differ between zlib versions.
        self.digest = self._cached.get("digest") or self._cached.set("digest", self._read_digest())

    @property
    def folders(self) -> list[str]:
        """The folders to make beside the files, as many as the launcher can be told of."""
        return [*self.listing.empty_folders, *self.listing.emptied_folders][:MAX_EMPTY_FOLDERS]

    @cached_property
    def archive(self) -> bytes | None:
        """The files as a .tar.gz, or None if that does not fit a ConfigMap."""
        if not self.fits_archive or self._cached.get("too_big"):
            return None
        buffer = io.BytesIO()
        if self.write_archive(buffer, MAX_SHIPPED_BYTES):
            return buffer.getvalue()
        self._cached.set("too_big", "yes")
        return None

    def write_archive(self, file: io.BufferedIOBase, limit: float = float("inf")) -> bool:
        """Write the files as a .tar.gz, unless that takes over `limit` bytes. Return whether it is whole."""
        digest = hashlib.sha256()
        with (
            gzip.GzipFile(filename="", fileobj=file, mode="wb", mtime=0, compresslevel=6) as packed,
            tarfile.open(fileobj=packed, mode="w") as tar,
        ):
            for entry in self.entries:
                content = b"".join(_blocks(entry))
                digest.update(header(entry.name, entry.kind, entry.size) + content)
                info = tarfile.TarInfo(entry.name)
                info.mode, info.mtime = 0o644 if entry.kind == "file" else 0o755, FILE_TIME
                if entry.kind == "link":
                    info.type, info.linkname = tarfile.SYMTYPE, entry.source
                else:
                    info.size = entry.size
                tar.addfile(info, io.BytesIO(content))
                if file.tell() > limit:
                    return False
        self._confirm(digest.hexdigest())
        return file.tell() <= limit

    def chunks(self) -> Iterator[bytes]:
        """Yield what the digest hashes, in pieces. It is cut by the files' names, so an edit changes few of them."""
        digest, chunk = hashlib.sha256(), bytearray()

        def cut() -> Iterator[bytes]:
            if chunk:
                digest.update(chunk)
                yield bytes(chunk)
                chunk.clear()

        for entry in self.entries:
            # So that a big file's pieces do not move with an edit to the file before it.
            if entry.size >= _USUAL_CHUNK:
                yield from cut()
            start = header(entry.name, entry.kind, entry.size)
            chunk += start
            for block in _blocks(entry):
                chunk += block
                if len(chunk) >= _FULL_CHUNK:
                    yield from cut()
            if zlib.crc32(os.fsencode(entry.name)) % _USUAL_CHUNK < len(start) + entry.size:
                yield from cut()
        yield from cut()
        self._confirm(digest.hexdigest())

    def entry(self, name: str) -> Entry | None:
        position = bisect.bisect_left(self.entries, (name,))
        return next((entry for entry in self.entries[position : position + 1] if entry.name == name), None)

    def names_below(self, name: str) -> set[str]:
        """Return the names of the files in a folder, or that of a file."""
        # `0` is the character after `/`.
        start, end = (bisect.bisect_left(self.entries, (name + mark,)) for mark in "/0")
        return {name} if self.entry(name) else {entry.name for entry in self.entries[start:end]}

    def start_of(self, name: str) -> bytes:
        """Return the first bytes of a file, or none if there is no such file."""
        entry = self.entry(name)
        with contextlib.suppress(CodeError):
            return next(_blocks(entry), b"") if entry else b""
        return b""

    def differs_from(self, other: "Code") -> list[str]:
        """Return the names of the files that differ, or that only one of the two has."""
        differing = {entry.name for entry in other.entries if not self.entry(entry.name)}
        for own in self.entries:
            theirs = other.entry(own.name)
            same_shape = theirs and (own.kind, own.size) == (theirs.kind, theirs.size)
            if not (theirs and same_shape and all(map(bytes.__eq__, _blocks(own), _blocks(theirs)))):
                differing.add(own.name)
        return sorted(differing)

    def file_hashes(self) -> dict[str, bytes]:
        """Return a hash of each file, as `runtime.code.file_hashes` does for stored code."""
        hashes = {}
        for entry in self.entries:
            own = hashlib.sha256(header(entry.name, entry.kind, entry.size))
            for block in _blocks(entry):
                own.update(block)
            hashes[entry.name] = own.digest()
        return hashes

    def _read_digest(self) -> str:
        digest = hashlib.sha256()
        for entry in self.entries:
            digest.update(header(entry.name, entry.kind, entry.size))
            for block in _blocks(entry):
                digest.update(block)
        return digest.hexdigest()[:DIGEST_LENGTH]

    def _confirm(self, digest: str) -> None:
        if not digest.startswith(self.digest):
            self._cached.forget()
            raise CodeError(
                "changed while it was being read; try again, and exclude any file that a program is writing"
            )


def _blocks(entry: Entry) -> Iterator[bytes]:
    if entry.kind == "link":
        yield os.fsencode(entry.source)
        return
    left = entry.size
    try:
        with open(entry.source, "rb", buffering=0) as file:
            while left and (block := file.read(min(left, _FULL_CHUNK))):
                left -= len(block)
                yield block
    except OSError as error:
        raise CodeError(
            f"cannot be read ({entry.source}: {error.strerror}); mend that, or exclude it"
        ) from None
    if left:
        raise CodeError(
            f"holds `{entry.name}`, which shrank while it was being read; try again, or exclude it"
        )
