"""One Pulumi stack for a whole training experiment."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from trainstack.config.cluster import ClusterConfig
    from trainstack.config.experiment import ExperimentConfig
    from trainstack.config.job import JobConfig
    from trainstack.config.notebook import NotebookConfig
    from trainstack.config.pool import PoolConfig
    from trainstack.config.storage import StorageConfig
    from trainstack.config.tensorboard import TensorBoardConfig
    from trainstack.experiment import Experiment
    from trainstack.gpu_node_pool import GpuNodePool
    from trainstack.nfs_volume import NfsVolume
    from trainstack.notebook import Notebook
    from trainstack.program import run_stack
    from trainstack.tensorboard import TensorBoard
    from trainstack.training_job import TrainingJob

__all__ = [
    "ClusterConfig",
    "Experiment",
    "ExperimentConfig",
    "GpuNodePool",
    "JobConfig",
    "NfsVolume",
    "Notebook",
    "NotebookConfig",
    "PoolConfig",
    "StorageConfig",
    "TensorBoard",
    "TensorBoardConfig",
    "TrainingJob",
    "run_stack",
]

# Imported on first use, so that `trainstack check` does not pay for Pulumi.
_MODULES = {
    "ClusterConfig": "config.cluster",
    "Experiment": "experiment",
    "ExperimentConfig": "config.experiment",
    "GpuNodePool": "gpu_node_pool",
    "JobConfig": "config.job",
    "NfsVolume": "nfs_volume",
    "Notebook": "notebook",
    "NotebookConfig": "config.notebook",
    "PoolConfig": "config.pool",
    "StorageConfig": "config.storage",
    "TensorBoard": "tensorboard",
    "TensorBoardConfig": "config.tensorboard",
    "TrainingJob": "training_job",
    "run_stack": "program",
}


def __getattr__(name: str) -> object:
    if name not in _MODULES:
        raise AttributeError(f"module 'trainstack' has no attribute {name!r}")
    return getattr(import_module(f"trainstack.{_MODULES[name]}"), name)
