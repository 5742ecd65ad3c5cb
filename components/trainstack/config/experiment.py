"""A whole experiment."""

from typing import Annotated

from pydantic import Field

from trainstack.config.cluster import ClusterConfig
from trainstack.config.job import JobConfig
from trainstack.config.pool import PoolConfig
from trainstack.config.storage import StorageConfig
from trainstack.config.tensorboard import TensorBoardConfig
from trainstack.config.values import FolderName, Model, Text, switch


class ExperimentConfig(Model):
    """Everything in one stack."""

    team: Text | None = Field(
        default=None, description="Takes the defaults and limits of `stacks/teams/<team>.yaml`."
    )
    cluster: ClusterConfig = Field(
        default_factory=ClusterConfig, description="Where it runs; this machine by default."
    )
    pools: dict[FolderName, PoolConfig] = Field(default={}, description="GPU nodes, by name.")
    storage: StorageConfig = Field(default_factory=StorageConfig, description="The shared volume.")
    jobs: dict[FolderName, JobConfig] = Field(default={}, description="The jobs, by name.")
    tensorboard: Annotated[TensorBoardConfig | bool, switch(TensorBoardConfig)] = Field(
        default=True, description="On by default; `false` turns it off."
    )

    @property
    def board(self) -> TensorBoardConfig | None:
        if isinstance(self.tensorboard, TensorBoardConfig):
            return self.tensorboard
        return None if self.tensorboard is False else TensorBoardConfig()
