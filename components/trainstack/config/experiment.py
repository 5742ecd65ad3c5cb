"""A whole experiment."""

from typing import Annotated

from pydantic import Field, TypeAdapter

from trainstack.config.cluster import ClusterConfig
from trainstack.config.job import JobConfig
from trainstack.config.pool import PoolConfig
from trainstack.config.storage import StorageConfig
from trainstack.config.tensorboard import TensorBoardConfig
from trainstack.config.values import FolderName, Model, parsed_by


def _board(value: object) -> object:
    if isinstance(value, dict | TensorBoardConfig):
        return TensorBoardConfig.model_validate(value)
    return TypeAdapter(bool).validate_python(value)


class ExperimentConfig(Model):
    """Everything in one stack."""

    cluster: ClusterConfig = Field(
        default_factory=ClusterConfig, description="Where it runs; this machine by default."
    )
    pools: dict[FolderName, PoolConfig] = Field(default={}, description="GPU nodes, by name.")
    storage: StorageConfig = Field(default_factory=StorageConfig, description="The shared volume.")
    jobs: dict[FolderName, JobConfig] = Field(default={}, description="The jobs, by name.")
    tensorboard: Annotated[TensorBoardConfig | bool, parsed_by(_board)] = Field(
        default=True, description="On by default; `false` turns it off."
    )

    @property
    def board(self) -> TensorBoardConfig | None:
        if isinstance(self.tensorboard, TensorBoardConfig):
            return self.tensorboard
        return None if self.tensorboard is False else TensorBoardConfig()
