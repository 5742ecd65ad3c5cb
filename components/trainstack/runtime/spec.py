"""The launcher's orders. Pods outlive upgrades, so every earlier format must stay readable."""

from __future__ import annotations

import json
import os
from typing import Any

# The launcher's exit code when it was told to stop or gave its place up. A Job does not count it as a failure.
INTERRUPTED = 143


class Spec:
    def __init__(self, document: str) -> None:
        fields: dict[str, Any] = json.loads(document)
        self.command: list[str | list[str]] = fields["command"]
        self.env: dict[str, str | list[str]] = fields["env"]
        self.setup: str | None = fields["setup"]
        self.files: list[dict[str, Any]] = fields.get("files", [])
        self.container: dict[str, Any] | None = fields.get("container")
        self.archive: str | None = fields["archive"]
        self.code: str | None = fields["code"]
        self.workdir: str | None = fields["workdir"]
        self.scratch: str = fields["scratch"]
        self.fingerprint: str = fields["fingerprint"]
        self.generation: str = fields["generation"]
        self.folders: list[str] = fields["folders"]
        self.data_dir: str = fields["data_dir"]
        self.state_dir: str = fields["state_dir"]
        self.strategy: str = fields["strategy"]
        self.counts: dict[str, int] = dict(fields["roles"])
        self.role: str = fields["role"]
        self.processes: int = fields["processes"]
        self.start_timeout: float = fields["start_timeout"]
        self.grace: float = fields["grace"]
        self.index = int(os.environ["TRAINSTACK_INDEX"])
        # Tells a Job from a later one of the same name.
        self.owner = os.environ["TRAINSTACK_OWNER"]

        network = fields["network"]
        self.interface: str = network["interface"]
        self.hub_port: int = network["port"] - 1
        self.rendezvous_port: int = network["port"] - 2
        slots = [(role, index) for role, count in self.counts.items() for index in range(count)]
        # The first member leads. Pods all use one port; processes on one machine need one each.
        self.members: dict[str, tuple[str, int]] = {
            f"{role}-{index}": (
                network["host"].format(role=role, index=index),
                network["port"] + network["step"] * i,
            )
            for i, (role, index) in enumerate(slots)
        }
        self.slot = f"{self.role}-{self.index}"
        self.leader = next(iter(self.members))

    @property
    def deciders(self) -> set[str]:
        """The members whose success is the run's."""
        return {self.leader} if self.strategy == "parameter-server" else set(self.members)

    def addresses(self, role: str) -> list[str]:
        return ["{}:{}".format(*self.members[f"{role}-{index}"]) for index in range(self.counts.get(role, 0))]

    def fill(self, template: str | list[str]) -> str:
        """Puts in what the plan could not know: the names between NULs."""
        parts = (template if isinstance(template, str) else template[self.index]).split("\0")
        parts[1::2] = map(self._value, parts[1::2])
        return "".join(parts)

    def _value(self, name: str) -> str:
        if name == "index":
            return str(self.index)
        if name.endswith("_hosts"):
            return ",".join(self.addresses(name.partition("_")[0]))
        part, role, index = name.split("_")
        return str(self.members[f"{role}-{index}"][part == "port"])
