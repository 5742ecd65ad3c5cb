"""Which processes train together, and which of them this one is."""

from __future__ import annotations

import argparse
import json
import os
from dataclasses import dataclass, field

from errors import TrainerError


@dataclass(frozen=True)
class Cluster:
    strategy: str
    hosts: dict[str, list[str]] = field(default_factory=dict)
    role: str = "worker"
    index: int = 0

    @property
    def chief_address(self) -> str:
        """With no chief, worker 0 decides."""
        return self.hosts.get("chief", self.hosts["worker"])[0]

    @property
    def is_chief(self) -> bool:
        return self.index == 0 and self.role == ("chief" if "chief" in self.hosts else "worker")


def detect(options: argparse.Namespace) -> Cluster:
    if options.strategy != "auto":
        return Cluster(options.strategy)
    if options.worker_hosts or options.ps_hosts:
        flags = {"worker": options.worker_hosts, "ps": options.ps_hosts}
        hosts = {role: text.split(",") for role, text in flags.items() if text}
        return checked(hosts, options.job_name, options.task_index, "--worker_hosts and --ps_hosts")
    if os.environ.get("TF_CONFIG"):
        try:
            config = json.loads(os.environ["TF_CONFIG"])
            hosts = {role: addresses for role, addresses in config["cluster"].items() if addresses}
            role, index = config["task"]["type"], int(config["task"]["index"])
        except (ValueError, KeyError, TypeError, AttributeError):
            raise TrainerError(
                'TF_CONFIG must be JSON such as {"cluster": {"worker": ["host:2222"]}, '
                '"task": {"type": "worker", "index": 0}}; unset it to train alone'
            ) from None
        return checked(hosts, role, index, "TF_CONFIG")
    return Cluster("horovod" if "HOROVOD_RANK" in os.environ else "single")


def checked(hosts: dict[str, list[str]], role: str, index: int, source: str) -> Cluster:
    if "worker" not in hosts:
        raise TrainerError(f"no worker is listed in {source}; list at least one")
    if not 0 <= index < len(hosts.get(role, [])):
        raise TrainerError(f"this process is {role} {index}, which is not listed in {source}; count from 0")
    if "ps" in hosts:
        return Cluster("parameter-server", hosts, role, index)
    if sum(map(len, hosts.values())) == 1:
        return Cluster("single")
    return Cluster("multi-worker", hosts, role, index)
