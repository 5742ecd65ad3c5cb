"""Gets a process's folders ready."""

from __future__ import annotations

import contextlib
import errno
import itertools
import json
import os
from typing import Callable

from .record import write_whole
from .spec import LaunchSpec

NO_SPACE = (errno.ENOSPC, errno.EDQUOT)


class Unready(Exception):
    """The command cannot start. The message says why, and what to do."""


def make_folders(spec: LaunchSpec) -> None:
    """Make the run's folders as the job's user: root cannot on a squashed export, nor `fsGroup` on NFS."""
    # Others in the group keep their stacks under the same project folder.
    mask = os.umask(0o002)
    try:
        for folder in (*spec.folders, os.path.join(spec.state_dir, "leases")):
            make_folder(folder)
        with contextlib.suppress(OSError):
            make_folder(spec.data_dir)
            if spec.shipped:
                make_folder(os.path.dirname(spec.shipped["kept"]))
    finally:
        os.umask(mask)


def make_folder(path: str) -> None:
    """Make a folder on the volume, which other nodes may be making at the same moment."""
    # An NFS client that loses the race to make a folder may go on believing that it is absent, until it lists
    # the parent. That can happen once at each level.
    for _ in range(path.count("/")):
        try:
            os.makedirs(path, exist_ok=True)
            return
        except (FileExistsError, FileNotFoundError) as error:
            known = os.path.dirname(error.filename)
            while known and not os.path.isdir(known):
                known = os.path.dirname(known)
            os.listdir(known or ".")
    os.makedirs(path, exist_ok=True)


def is_full(folder: str) -> bool:
    """Whether the file system that holds the folder has no space left."""
    try:
        usage = os.statvfs(folder)
    except OSError:
        return False
    return usage.f_blocks > 0 and usage.f_bavail == 0


def explain(error: Exception) -> str:
    """Return the error in words, with a remedy if a file could not be written."""
    if not isinstance(error, OSError) or not error.filename:
        return str(error)
    who = f"uid {os.getuid()}, gid {os.getgid()}"
    if error.errno in NO_SPACE:
        remedy = "free some space on the volume"
    elif error.errno in (errno.EACCES, errno.EPERM, errno.EROFS):
        remedy = "set `storage.uid` and `storage.gid` to the export's owner, or let this user write to it"
    else:
        return f"cannot use {error.filename}: {error.strerror}; check that path, and that the volume works"
    return f"cannot write {error.filename} as {who}: {error.strerror}; {remedy}"


def working_folder(spec: LaunchSpec, pause: Callable[[float], object]) -> str | None:
    """Unpack the code, and return its top. None stands for the image's own working folder."""
    if spec.code:
        if not os.path.isdir(spec.code):
            raise Unready(f"there is no code at {spec.code}; copy it to the volume, or mend `code.volume`")
        return spec.code
    if not (spec.archive or spec.files or spec.fresh):
        return None
    folder = os.path.join(spec.scratch, f"code-{spec.member}")
    if spec.fresh:
        names = (f"{folder}-{start}" for start in itertools.count(1))
        folder = next(name for name in names if not os.path.lexists(name))
    if spec.archive and not os.path.isdir(folder):
        _unpack(spec, spec.archive, folder, pause)
    os.makedirs(folder, exist_ok=True)
    return folder


def _unpack(spec: LaunchSpec, archive: str, folder: str, pause: Callable[[float], object]) -> None:
    from . import code

    remedy = "`pulumi up` writes it again, then `trainstack retry`"
    digest = spec.shipped["digest"] if spec.shipped else None
    folders = spec.shipped["folders"] if spec.shipped else []
    if stem := _pinned(spec, archive):
        if not os.path.exists(archive):
            archive = next(iter(code.kept_at(stem)), "")
        if not archive:
            raise Unready(code.not_kept(stem))
        remedy = "remove `code.pin`, and `pulumi up` ships `path` again"
        digest, folders = os.path.basename(stem), folders or code.kept_folders(stem)
    try:
        code.unpack(archive, folder, digest, pause)
    except FileNotFoundError as error:
        raise Unready(f"the packed code at {error.filename} is gone; {remedy}") from None
    except code.Damaged as error:
        with contextlib.suppress(OSError):  # or `up` would take it for whole
            os.rename(str(error), f"{error}.damaged")
        raise Unready(
            f"the packed code at {error} does not match its digest, so it was not run; {remedy}"
        ) from None
    except OSError as error:
        if error.errno not in NO_SPACE or not spec.in_pod:
            raise
        raise Unready("the node's disk has no room for the code; give the pool a bigger `disk`") from None
    for name in folders:
        os.makedirs(os.path.join(os.fsencode(folder), name.encode("utf-8", "surrogateescape")), exist_ok=True)
    if spec.shipped and spec.is_leader and code.stem_of(archive) != code.stem_of(spec.shipped["kept"]):
        _keep(archive, spec.shipped["kept"])
    if spec.shipped and spec.is_leader and folders:  # for a job that is later pinned to this code by hand
        listed = code.stem_of(spec.shipped["kept"]) + code.FOLDERS_SUFFIX
        if not os.path.exists(listed):
            write_whole(listed, json.dumps(folders))


def _pinned(spec: LaunchSpec, archive: str) -> str | None:
    """Return the stem of the code on the volume, if the job or its ConfigMap was made from a pin."""
    from . import code

    if spec.shipped and spec.shipped.get("pinned"):
        return code.stem_of(spec.shipped["kept"])
    # A Job that is older than its ConfigMap may not know its digest.
    with contextlib.suppress(OSError), open(os.path.join(os.path.dirname(archive), code.PIN_FILE)) as file:
        return os.path.normpath(os.path.join(spec.state_dir, "../../../code", file.read()))
    return None


def _keep(archive: str, path: str) -> None:
    """Copy code that came in a ConfigMap to the volume, where it outlives the stack."""
    import shutil

    if not os.path.exists(path):
        partial = f"{path}.{os.urandom(4).hex()}.partial"
        with contextlib.suppress(OSError):  # a run that can write its own folders goes on
            shutil.copyfile(archive, partial)
            os.replace(partial, path)
