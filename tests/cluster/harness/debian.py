"""Unpack Debian packages into a folder, leaving the machine's own packages and lists alone."""

import functools
import tempfile
from collections.abc import Sequence
from pathlib import Path

from .cache import require, run


def release() -> str:
    return Path("/etc/os-release").read_text()


@functools.cache
def _fresh_lists() -> tempfile.TemporaryDirectory[str]:
    lists = tempfile.TemporaryDirectory(prefix="trainstack-apt-")
    Path(lists.name, "partial").mkdir()
    _apt_get(lists.name, "update", "--error-on=any")
    return lists


def _apt_get(lists: str, *arguments: str) -> None:
    settings = [f"Dir::State::Lists={lists}", "Dir::Cache::pkgcache=", "Dir::Cache::srcpkgcache="]
    settings += ["Debug::NoLocking=true", "APT::Sandbox::User=root", "Acquire::Retries=3"]
    run("apt-get", "--yes", *(f"--option={setting}" for setting in settings), *arguments)


def unpack(packages: Sequence[str], root: Path, *, standalone: bool) -> None:
    """Unpack packages with their dependencies: all if `standalone`, else those this machine lacks."""
    require("apt-get", "dpkg-deb", "tar")
    for name in ("bin", "sbin", "lib", "lib64"):
        (root / "usr" / name).mkdir(parents=True)
        (root / name).symlink_to(f"usr/{name}")
    with tempfile.TemporaryDirectory(dir=root.parent) as downloads:
        _apt_get(
            _fresh_lists().name,
            *("install", "--download-only", "--reinstall", "--no-install-recommends"),
            f"--option=Dir::Cache::archives={downloads}",
            *(["--option=Dir::State::status=/dev/null"] if standalone else []),
            *packages,
        )
        for package in sorted(Path(downloads).glob("*.deb")):
            # `dpkg-deb --extract` would replace the links above with folders.
            script = 'dpkg-deb --fsys-tarfile "$1" | tar -x --keep-directory-symlink -C "$2"'
            run("bash", "-o", "pipefail", "-c", script, "unpack", package, root)
