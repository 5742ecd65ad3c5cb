"""A team's defaults and limits."""

from typing import Annotated

from pydantic import Field

from trainstack.config.cluster import ClusterConfig
from trainstack.config.job import JobConfig
from trainstack.config.notebook import NotebookConfig
from trainstack.config.notify import NotifyConfig
from trainstack.config.pool import GpuName, PoolConfig
from trainstack.config.storage import StorageConfig
from trainstack.config.tensorboard import TensorBoardConfig
from trainstack.config.values import Duration, FolderName, Model, Word, switch


class Defaults(Model):
    """What a stack gets unless it says otherwise."""

    cluster: ClusterConfig | None = Field(default=None, description="Where the team's stacks run.")
    pools: dict[FolderName, PoolConfig] = Field(
        default={}, description="GPU nodes for the team's stacks, by name."
    )
    storage: StorageConfig | None = Field(default=None, description="The team's volume.")
    job: JobConfig | None = Field(default=None, description="Settings for every job.")
    tensorboard: Annotated[TensorBoardConfig | bool | None, switch(TensorBoardConfig)] = Field(
        default=None, description="TensorBoard's settings. `domain` gives each stack a host of its own."
    )
    notebook: Annotated[NotebookConfig | bool | None, switch(NotebookConfig)] = Field(
        default=None, description="JupyterLab's settings."
    )
    notify: Annotated[NotifyConfig | bool | None, switch(NotifyConfig)] = Field(
        default=None, description="The team's [webhook](notify.md)."
    )


class Limits(Model):
    """What no stack of the team may exceed. These are guard rails, and not a security boundary."""

    gpus: float | None = Field(
        default=None, ge=0, description="The most GPUs that one stack may use at once."
    )
    gpu_types: list[GpuName] | None = Field(default=None, description="The GPUs that may be used.")
    cost_per_hour: float | None = Field(default=None, ge=0, description="The most USD an hour, at peak.")
    timeout: Duration | None = Field(
        default=None, description="The longest `timeout`, which is also every job's default."
    )
    registries: list[Word] | None = Field(
        default=None, description="Where images may come from, as `ghcr.io/acme`."
    )
    login: bool = Field(default=False, description="Whether `auth: none` is refused.")


class TeamConfig(Model):
    """`stacks/teams/<team>.yaml`."""

    defaults: Defaults = Field(
        default_factory=Defaults, description="Merged under each of the team's stacks."
    )
    limits: Limits = Field(default_factory=Limits, description="Checked by `check` and by `pulumi up`.")
