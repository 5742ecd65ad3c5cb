"""Wraps every training process, in a pod or on this machine."""

from __future__ import annotations

import contextlib
import os
import queue
import random
import signal
import time

from . import markers, strategies, workspace
from .apptainer import contain
from .children import Children, adopt_orphans
from .console import Console
from .group import Hub, Link
from .network import listen
from .spec import INTERRUPTED, Spec

# Kubernetes kills the launcher when the grace period ends, and that would count as a failure.
_MARGIN_SECONDS = 5


class Interrupted(Exception):
    """This pod must go, through no fault of the command's."""


def main(document: str) -> int:
    launcher = Launcher(Spec(document))
    try:
        code = launcher.run()
        if code:
            launcher.say(f"the command failed with exit code {code}")
        # The Job would restart a command that exits with the launcher's own code for ever.
        return 1 if code == INTERRUPTED else code
    except Interrupted as reason:
        launcher.say(str(reason))
        return INTERRUPTED
    except (workspace.Unready, OSError) as error:
        launcher.say(workspace.explain(error))
        return 1
    finally:
        launcher.close()


class Launcher:
    def __init__(self, spec: Spec) -> None:
        self.spec = spec
        self.console = Console()
        self.say = self.console.say
        self.lease = markers.Lease(spec)
        self.leased = self.terminated = False
        self.cwd: str | None = None
        self.children: Children | None = None
        self.hub: Hub | None = None
        self.link: Link | None = None
        self.rendezvous: dict[str, bytes] = {}
        # The one kind of queue that a signal handler may use.
        self.events: queue.SimpleQueue[tuple[Link | None, str]] = queue.SimpleQueue()
        for number in (signal.SIGTERM, signal.SIGINT, signal.SIGCHLD):
            signal.signal(number, self.on_signal)
        adopt_orphans()

    def on_signal(self, number: int, _: object) -> None:
        if number != signal.SIGCHLD:
            self.terminated = True
            if self.link:  # at once, so that no peer is blamed for crashing because of it
                self.link.close()
        self.events.put((None, ""))

    def run(self) -> int:
        spec = self.spec
        if self.finished_earlier():
            return 0
        if spec.strategy == "horovod" and spec.slot == spec.leader:
            from .rendezvous import serve

            serve(listen(spec.members[spec.slot][0], spec.rendezvous_port), self.rendezvous)
        if spec.files:  # now, since an upgrade may swap this folder during the wait for the lease
            from . import downloads  # noqa: F401
        workspace.make_folders(spec)
        self.take_lease()
        if self.finished_earlier():
            return 0
        self.console.keep_in(os.path.join(spec.state_dir, "console", f"{spec.slot}.log"))
        self.cwd = workspace.working_folder(spec)
        if spec.files:
            self.bring_files()
        if spec.setup:
            self.start(["/bin/sh", "-e", "-c", spec.setup], [strategies.base_environment(spec)])
            if code := self.until_exit():
                self.say("`setup` failed, so the command did not start")
                return code
        if len(spec.members) > 1:
            return self.run_in_group()
        self.start_command()
        code = self.until_exit()
        if code == 0:
            markers.mark_succeeded(spec.state_dir, spec.fingerprint)
        return code

    def finished_earlier(self) -> bool:
        finished = markers.has_succeeded(self.spec.state_dir, self.spec.fingerprint)
        if finished:
            self.say("this run has already succeeded")
        return finished

    def take_lease(self) -> None:
        if not self.lease.try_acquire():
            self.say("waiting for an earlier process of this run to stop")
            while not self.lease.try_acquire():
                self.next_order(random.uniform(0.2, 0.8))
        self.leased = True

    def bring_files(self) -> None:
        """The leader fetches them. The others wait for as long as it is there to do so."""
        from . import downloads

        if self.spec.slot == self.spec.leader:
            downloads.fetch(self.spec, self.next_order)
        seen = time.monotonic()
        while downloads.missing(self.spec):
            self.next_order()
            if self.lease.has_peer(self.spec.leader):
                seen = time.monotonic()
            elif time.monotonic() - seen > self.spec.start_timeout:
                raise Interrupted("the leader did not come within `startTimeout`; giving this place back")
        downloads.place(self.spec, str(self.cwd))

    def next_order(self, timeout: float = 1) -> str:
        """Waits for anything to happen. Returns the leader's word, if that is what it was."""
        link, word = None, ""
        with contextlib.suppress(queue.Empty):
            link, word = self.events.get(timeout=timeout)
        if self.terminated:
            raise Interrupted("told to stop; the run resumes when its process starts again")
        if self.leased and not self.lease.held:
            self.stop(patience=0)
            raise Interrupted("lost touch with the volume, so stopped before another process can take over")
        return word if link is self.link else ""

    def start_command(self) -> None:
        self.start([self.spec.fill(word) for word in self.spec.command], strategies.environments(self.spec))

    def start(self, argv: list[str], envs: list[dict[str, str]]) -> None:
        self.children = Children(*contain(self.spec, argv, envs, self.cwd), self.cwd, self.console.writer)

    def result(self) -> int | None:
        code = self.children.result() if self.children else None
        # A command that exits 0 on SIGTERM has not finished its work.
        return None if self.terminated else code

    def until_exit(self) -> int:
        while (code := self.result()) is None:
            self.next_order()
        self.stop()
        return code

    def stop(self, patience: float | None = None) -> None:
        if self.children:
            grace = self.spec.grace
            self.children.stop(max(grace - _MARGIN_SECONDS, grace / 2) if patience is None else patience)
            self.children = None

    def run_in_group(self) -> int:
        if self.spec.slot == self.spec.leader:
            self.hub = Hub(self.spec, self.before_order)
        code = 0
        while True:
            order = self.gather()
            if order == "start":
                order, code = self.attempt()
            if order == "blamed":
                return code
            if order == "done":
                return 0

    def before_order(self, order: str) -> None:
        if order == "start":
            self.rendezvous.clear()
        elif order == "done":
            try:
                markers.mark_succeeded(self.spec.state_dir, self.spec.fingerprint)
            except (
                OSError
            ) as error:  # failing now would leave the leader waiting for peers that have finished
                self.say(f"the run succeeded, but a later `up` may repeat it: {workspace.explain(error)}")

    def gather(self) -> str:
        """Waits for the whole group. Returns `start`, `blamed` or `done`."""
        deadline = time.monotonic() + self.spec.start_timeout
        announced = False
        pause = 0.05
        while True:
            if not self.link:
                if self.finished_earlier():
                    return "done"
                with contextlib.suppress(OSError):
                    self.link = Link(self.spec, lambda link, word: self.events.put((link, word)))
            if self.link and not announced:
                self.link.send("ready")
                announced = True
            order = self.next_order(pause)
            pause = min(1, pause * 2)
            if order in ("start", "blamed", "done"):
                return order
            if order == "lost":
                self.link, announced = None, False
            late = time.monotonic() > deadline
            if order == "give-back" or (late and not self.link):
                absent = f" (missing: {', '.join(self.hub.absent()[:5])})" if self.hub else ""
                raise Interrupted(
                    f"the group did not gather within `startTimeout`{absent}; giving its place back"
                )
            if late and self.link:
                self.link.send("give-back")

    def attempt(self) -> tuple[str, int]:
        """Runs the command until the leader ends the attempt. Returns that order, and the exit code if any."""
        self.start_command()
        code, order = None, ""
        while order not in ("stop", "lost", "done"):
            if code is None and (code := self.result()) is not None and self.link:
                self.link.send("crashed" if code else "finished")
            order = self.next_order()
        if order == "lost":
            self.link = None
        if order != "done" and not code:
            self.say("another member of the group is gone; stopping, to start again with the rest")
        self.stop()
        return order, code or 0

    def close(self) -> None:
        if self.link:
            self.link.close()
        self.stop()
        self.console.close()
        self.lease.release()
