from tests.support.notify import Notify, sh
from tests.support.stack import living, until


class TestNotify(Notify):
    lost_reason = "its process is gone"
    more_ends = {"killed": (sh("kill -KILL $$"), "failed", "lack of memory")}  # noqa: RUF012

    def lose(self, stack, job):
        for supervisor in stack.processes_with("trainstack.local.supervisor"):
            if f"/{job}-" in supervisor.cwd():
                supervisor.kill()

    def kill_helpers(self, stack):
        # The refresh that brings the notifier back would bring the lost run back too, before it is told.
        (ledger,) = stack.folder.glob(".trainstack/processes/*/notifier-*/ledger.json")
        until(lambda: '"run": "lost/' in ledger.read_text())
        (notifier,) = stack.processes_with("trainstack.local.notifier")
        notifier.kill()
        until(lambda: not living([notifier]))

    def revive(self, stack):
        stack.up(None, "--refresh")

    def helpers_show(self, stack):
        logs = [log.read_text() for log in stack.folder.glob(".trainstack/processes/*/*/log")]
        return str([logs, *stack.process_details("cmdline").values()])
