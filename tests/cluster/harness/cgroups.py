"""Control groups for the node, in which its kubelet enforces memory and CPU limits."""

import os
import time
from collections.abc import Iterable
from pathlib import Path

from .cache import run

MOUNT = Path("/sys/fs/cgroup")


def _hierarchies() -> dict[str, str]:
    """This process's group in each hierarchy, by controllers; version 2 has the empty name."""
    lines = Path("/proc/self/cgroup").read_text().splitlines()
    return {controllers: group for _, controllers, group in (line.split(":", 2) for line in lines)}


def _mount_point(controllers: str) -> Path:
    return MOUNT / (controllers.removeprefix("name=") or "unified")


def create(name: str) -> list[Path]:
    """Make a group in each hierarchy, below the caller's so that the caller's limits still hold."""
    hierarchies = _hierarchies()
    if list(hierarchies) == [""]:
        # Version 2 gives no controllers to the children of a group that has processes: go beside it.
        parents = [MOUNT / Path(hierarchies[""]).parent.relative_to("/")]
    else:
        parents = [_mount_point(controllers) / own.lstrip("/") for controllers, own in hierarchies.items()]
    groups = [parent / name for parent in parents if parent.exists()]
    for group in groups:
        group.mkdir(exist_ok=True)
        if (group / "cpuset.mem_exclusive").exists():  # a new version 1 cpuset starts with no CPUs
            for setting in ("cpuset.cpus", "cpuset.mems"):
                (group / setting).write_text((group.parent / setting).read_text())
    return groups


def enter(groups: Iterable[Path]) -> None:
    for group in groups:
        (group / "cgroup.procs").write_text(str(os.getpid()))


def mount() -> None:
    """Inside the node's namespaces, show its own groups as the roots."""
    hierarchies = _hierarchies()
    if list(hierarchies) == [""]:
        run("mount", "-t", "cgroup2", "cgroup2", MOUNT)
        (MOUNT / "daemons").mkdir()
        for pid in (1, os.getpid()):
            (MOUNT / "daemons/cgroup.procs").write_text(str(pid))
        return
    run("mount", "-t", "tmpfs", "-o", "mode=755", "tmpfs", MOUNT)
    for controllers in hierarchies:
        options = f"none,{controllers}" if controllers.startswith("name=") else controllers
        kind = ("-t", "cgroup", "-o", options) if controllers else ("-t", "cgroup2")
        _mount_point(controllers).mkdir()
        run("mount", *kind, "cgroup", _mount_point(controllers))


def remove(groups: Iterable[Path]) -> None:
    """Remove the groups, which stay busy until the kernel has ended their last process."""
    deadline = time.monotonic() + 120
    for group in groups:
        while group.exists():
            try:
                for folder, _, _ in os.walk(group, topdown=False):
                    os.rmdir(folder)
            except OSError:
                if time.monotonic() > deadline:
                    raise
                time.sleep(0.1)
