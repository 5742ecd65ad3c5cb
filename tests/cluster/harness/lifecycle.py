"""Prepare, start and stop clusters."""

import fcntl
import os
import subprocess
import sys
import time
from pathlib import Path

from . import images, programs, provider, supervisor
from .cache import ROOT, Unavailable, locked, require
from .layout import State

ENVIRONMENT_VARIABLE = "TRAINSTACK_TEST_CLUSTER"
CLUSTERS = ROOT / "clusters"
REPOSITORY = Path(__file__).parents[3]
START_SECONDS = 300


def named(name: str) -> State:
    return State(CLUSTERS / name)


def from_environment() -> State | None:
    """The cluster that the environment names, if it is running."""
    folder = os.environ.get(ENVIRONMENT_VARIABLE)
    return state if folder and (state := State(Path(folder).absolute())).is_running() else None


def prepare() -> dict[str, Path]:
    """Fetch and build whatever the cache lacks. Returns the links that a state folder needs."""
    if sys.platform != "linux" or os.geteuid() != 0:
        raise Unavailable("the test cluster needs root on Linux")
    require("apt-get", "mount", "openssl", "setpriv", "unshare")
    if not Path("/dev/fuse").exists():
        raise Unavailable("the test cluster needs /dev/fuse for its NFS client")
    trial = subprocess.run(["unshare", *supervisor.NAMESPACES, "true"], capture_output=True, text=True)
    if trial.returncode:
        raise Unavailable(f"the test cluster needs to make namespaces: {trial.stderr.strip()}")
    kubernetes, system = programs.kubernetes(), programs.system()
    return {
        "kubernetes": kubernetes,
        "system": system,
        "images": images.store(system),
        "bin/kubectl": kubernetes / "kubectl",
        f"bin/{provider.PROGRAM}": provider.find(),
    }


def start(state: State, owner: int | None = None) -> None:
    """Start the cluster unless it is running. It ends with the process `owner`, if one is given."""
    links = prepare()
    with locked(ROOT / "clusters.lock"):
        _remove_abandoned()
        if not state.is_running():
            _start_supervisor(state, links, owner)
    deadline = time.monotonic() + START_SECONDS
    while not state.ready.exists():
        if not state.is_running() or time.monotonic() > deadline:
            stop(state)
            logs = supervisor.kept_logs(state)
            raise RuntimeError(
                f"the test cluster did not start; see {logs}\n{(logs / 'node.log').read_text()}"
            )
        time.sleep(0.1)


def stop(state: State) -> None:
    with locked(ROOT / "clusters.lock"):
        if state.is_running():
            state.stop.touch()
        while state.is_running():
            time.sleep(0.1)
        _remove_abandoned()


def _remove_abandoned() -> None:
    """Clear up after supervisors that were killed outright."""
    for lock in CLUSTERS.glob("*/lock"):
        if not (state := State(lock.parent)).is_running() and lock.exists():
            supervisor.remove(state)


def _start_supervisor(state: State, links: dict[str, Path], owner: int | None) -> None:
    state.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    with state.lock.open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)  # the supervisor inherits it
        state.logs.mkdir()
        (state / "bin").mkdir()
        for name, target in links.items():
            (state / name).symlink_to(target)
        watched = [os.pidfd_open(owner)] if owner else []
        with (state.logs / "node.log").open("w") as log:
            subprocess.run(
                [
                    "setsid",
                    "--fork",
                    sys.executable,
                    "-m",
                    supervisor.__name__,
                    state.folder,
                    *map(str, watched),
                ],
                cwd=REPOSITORY,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                pass_fds=[lock.fileno(), *watched],
                check=True,
            )
        for descriptor in watched:
            os.close(descriptor)
