"""A detached process that runs the node and removes it when asked to, or when its owner has gone."""

import os
import select
import shutil
import signal
import subprocess
import sys
from pathlib import Path

from . import cgroups
from .cache import ROOT, run
from .layout import State

NAMESPACES = ("--cgroup", "--ipc", "--mount", "--net", "--pid", "--uts")


def kept_logs(state: State) -> Path:
    """Where the logs of the daemons and pods go when the cluster is removed."""
    return ROOT / "logs" / state.folder.name


def remove(state: State) -> None:
    """Remove what an ended node left. Its mounts and its network went with its namespaces."""
    if (record := state / "cgroups").exists():
        cgroups.remove(map(Path, record.read_text().splitlines()))
    if state.logs.exists():
        shutil.rmtree(kept_logs(state), ignore_errors=True)
        kept_logs(state).parent.mkdir(exist_ok=True)
        state.logs.rename(kept_logs(state))
    # The lock goes last: without it the cluster counts as gone.
    run("find", state.folder, "-mindepth", "1", "!", "-samefile", state.lock, "-delete")
    shutil.rmtree(state.folder)


def _start_node(state: State) -> subprocess.Popen[bytes]:
    groups = cgroups.create(f"trainstack-{os.getpid()}")
    (state / "cgroups").write_text("\n".join(map(str, groups)))
    # Each process dies with the one before it, and every daemon and pod with the last, which is pid 1.
    command = [
        *("setpriv", "--pdeathsig=KILL"),
        *("unshare", *NAMESPACES, "--fork", "--kill-child", "--mount-proc", "--propagation=private"),
        *(str(state / "system/usr/bin/catatonit"), "--"),
        *(sys.executable, "-B", "-m", f"{__package__}.node", str(state.folder)),
    ]
    env = {
        "PATH": f"{state / 'kubernetes'}:/usr/sbin:/usr/bin",
        "HOME": str(state.folder),
        "KUBECONFIG": str(state.kubeconfig),
    }
    return subprocess.Popen(command, env=env, preexec_fn=lambda: cgroups.enter(groups))


def main(state: State, owner: list[int]) -> None:
    """`owner` holds a pidfd, which becomes readable when its process ends, or is empty."""
    signal.signal(signal.SIGTERM, lambda *_: state.stop.touch())
    try:
        with _start_node(state) as node:
            try:
                state.pid.write_text(str(node.pid))
                while node.poll() is None and state.folder.exists() and not state.stop.exists():
                    if select.select(owner, [], [], 0.25)[0]:
                        break
            finally:
                node.kill()
    finally:
        remove(state)


if __name__ == "__main__":
    main(State(Path(sys.argv[1])), [int(descriptor) for descriptor in sys.argv[2:]])
