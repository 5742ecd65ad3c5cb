"""The process that tells a webhook of each job's end. It reads the runs' folders, and keeps its ledger in its own."""

import math
import sys
import time
from pathlib import Path

from trainstack.local.process_dir import ProcessDir
from trainstack.runtime.delivery import Notifier
from trainstack.runtime.formats import LedgerJson, NotifyPlanJson
from trainstack.runtime.history import Cause
from trainstack.runtime.notices import GOING, GONE, STALLED, SUCCEEDED, Sighting, state_of, updated
from trainstack.runtime.reasons import stored_failure

_GONE = Sighting(GONE, reason="its process is gone; `pulumi up --refresh` brings it back")


class Machine:
    """The `Site` for processes."""

    def __init__(self, process_dir: ProcessDir) -> None:
        self._own = process_dir

    def load(self) -> LedgerJson:
        ledger: LedgerJson = self._own.read("ledger")
        return ledger

    def save(self, ledger: LedgerJson) -> None:
        self._own.write("ledger", ledger)

    def look(self, ledger: LedgerJson) -> LedgerJson:
        plan: NotifyPlanJson = self._own.read("order")
        if not plan:  # the project's folder has been moved
            return ledger
        seen = {
            run: _sighting(self._own.sibling(name))
            for job in plan["jobs"].values()
            for run, (name,) in job.items()
        }
        return updated(ledger, plan, seen, lambda _, end: end, self._own.first_up, time.time())

    def may_have_changed(self) -> bool:
        time.sleep(1)
        return True

    def url(self) -> str:
        (url,) = self._own.read_secrets().values()
        return url


def _sighting(process_dir: ProcessDir) -> Sighting:
    status = process_dir.status()
    if status["state"] in ("starting", "waiting", "running"):
        return Sighting(GOING)
    if status["state"] == "lost":
        return _GONE
    start, ended = str(status.get("created")), (process_dir.folder / "status.json").stat().st_mtime
    if status["state"] == "succeeded":
        return Sighting(SUCCEEDED, start, ended, news=not status.get("reused"))
    failure = stored_failure(status.get("reason") or "", status.get("reason_code"))
    state = STALLED if status.get("cause") == Cause.STALLED.value else state_of(failure)
    return Sighting(state, start, ended, failure.text)


if __name__ == "__main__":
    # Nothing would start it again, so it outlasts any error, such as a full disk.
    sys.exit(Notifier(Machine(ProcessDir(Path.cwd()))).run(patience=math.inf))
