"""What each target does for the commands."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from typing import NamedTuple, Protocol

from trainstack.live.state import DeployedRun, RunState
from trainstack.live.volume import Session


class Holding(NamedTuple):
    """The GPUs that one run has."""

    place: str
    stack: str
    job: str
    gpus: float


class Target(Protocol):
    def states(self, runs: Sequence[DeployedRun]) -> list[RunState]: ...

    def tail(self, state: RunState, lines: int) -> list[str]:
        """The last lines of output of the member that says most."""

    def holdings(self) -> list[Holding]:
        """Of every stack in sight, not only this one."""

    def stop(self, runs: Sequence[DeployedRun]) -> None: ...

    def restart(self, runs: Sequence[DeployedRun]) -> None:
        """Each run comes after those that it follows."""

    def volume(self, *call: object) -> AbstractContextManager[Session]:
        """Calls a function of `agent` where the volume is."""
