"""A stack that runs on this machine."""

import os
from collections.abc import Sequence
from pathlib import Path

from trainstack.live.state import LOST, DeployedRun, RunState
from trainstack.local.processes import records_folder
from trainstack.local.record import Record
from trainstack.plan.site import Site


class LocalTarget:
    def __init__(self, site: Site) -> None:
        self.site = site

    def states(self, runs: Sequence[DeployedRun]) -> list[RunState]:
        return [self._state(run) for run in runs]

    def tail(self, state: RunState, lines: int) -> list[str]:
        kept = _last_lines(Path(state.run.state_dir, "console", f"{state.slot}.log"), lines)
        return kept or _last_lines(self._record(state.run).folder / f"{state.slot}.log", lines)

    def _record(self, run: DeployedRun) -> Record:
        return Record(records_folder(self.site) / run.objects[0])

    def _state(self, run: DeployedRun) -> RunState:
        record = self._record(run)
        status, roles = record.status(), record.read("process").get("spec", {}).get("roles")
        return RunState(
            run,
            status["state"],
            f"its process {LOST}" if status["state"] == "lost" else status.get("reason"),
            status.get("exit_code"),
            status.get("restarts", 0),
            status.get("created"),
            status.get("culprit") or f"{roles[0]['launch']['role'] if roles else 'worker'}-0",
        )


def _last_lines(path: Path, count: int) -> list[str]:
    try:
        with path.open("rb") as file:
            file.seek(max(0, os.fstat(file.fileno()).st_size - 65536))
            return file.read().decode(errors="replace").splitlines()[-count:]
    except OSError:
        return []
