"""What all the parts of one experiment share: who owns them, where they run and where their files go."""

import os
from dataclasses import dataclass
from functools import cached_property

from trainstack.config.cluster import ClusterConfig
from trainstack.config.project import Project
from trainstack.config.storage import StorageConfig
from trainstack.plan.names import digest, slug

DEFAULT_NAME = "experiment"
LOCAL_FOLDER = ".trainstack"
RUN_FOLDERS = {"log_dir": "logs", "checkpoint_dir": "checkpoints", "output_dir": "output"}


@dataclass(frozen=True)
class Site:
    project: Project
    stack: str
    cluster: ClusterConfig
    storage: StorageConfig
    # The component's name, which tells apart several experiments in one program.
    name: str = DEFAULT_NAME

    @property
    def local(self) -> bool:
        return self.cluster.kind == "local"

    @cached_property
    def id(self) -> str:
        return f"{slug(self.stack, 30)}-{digest([self.project.name, self.stack, self.name], 8)}"

    @property
    def namespace(self) -> str:
        return self.cluster.namespace or f"{slug(self.project.name, 20)}-{self.id}"

    @cached_property
    def volume_root(self) -> str:
        """The top of the volume, as jobs see it."""
        if not self.local:
            return self.storage.mount_path.rstrip("/")
        chosen = self.storage.path if self.storage.kind in (None, "host-path") else None
        return str(self.project.root / os.path.expanduser(chosen or f"{LOCAL_FOLDER}/volume"))

    def folder(self, *parts: str) -> str:
        """A folder in this stack's part of the volume."""
        return "/".join((self.volume_root, self.project.name, self.stack, *parts))

    def on_volume(self, path: str) -> str:
        return f"{self.volume_root}/{path.strip('/')}".rstrip("/")

    def object_name(self, readable: str, *identity: object) -> str:
        """At most 47 characters, which leaves room for a role and an index in a host name."""
        return f"{slug(readable, 36)}-{digest([self.id, readable, *identity])}"
