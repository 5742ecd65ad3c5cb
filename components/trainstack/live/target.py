"""What each target does for the commands."""

from collections.abc import Sequence
from typing import Protocol

from trainstack.live.state import DeployedRun, RunState


class Target(Protocol):
    def states(self, runs: Sequence[DeployedRun]) -> list[RunState]: ...

    def tail(self, state: RunState, lines: int) -> list[str]:
        """The last lines of output of the member that says most."""
