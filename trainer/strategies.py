"""Ways to spread the step over devices and processes, behind one interface."""

from __future__ import annotations

import argparse
import math
from typing import NamedTuple

import tensorflow as tf

import devices
from cluster import Cluster
from errors import TrainerError
from inputs import Data, Share
from learner import Learner


class Progress(NamedTuple):
    """Some steps that were taken, with their losses and accuracies summed."""

    steps: int
    loss: float
    accuracy: float
    stop: bool  # every process gets the same answer


class Runner:
    """Runs steps in lockstep: every device takes a part of every batch."""

    def __init__(self, strategy: tf.distribute.Strategy, is_chief: bool = True) -> None:
        self.strategy = strategy
        self.is_chief = is_chief
        self.replicas: int = strategy.num_replicas_in_sync

    def whole_batch(self, batch_size: int) -> int:
        return math.ceil(batch_size / self.replicas) * self.replicas

    def start(self, learner: Learner, data: Data, options: argparse.Namespace, step: int) -> None:
        batch_size = self.whole_batch(options.batch_size)

        def dataset(context: tf.distribute.InputContext) -> tf.data.Dataset:
            share = Share(batch_size // self.replicas, *self.position(context))
            return data.training(share, options.seed, seen=step * batch_size)

        def on_device(images: tf.Tensor, labels: tf.Tensor, stop: tf.Tensor) -> tf.Tensor:
            return tf.concat([learner.step(images, labels, batch_size, self.combine), [stop]], axis=0)

        batches = iter(self.strategy.distribute_datasets_from_function(dataset))
        self._step = tf.function(
            lambda stop: self.total(self.strategy.run(on_device, (*next(batches), stop))), autograph=False
        ).get_concrete_function(tf.TensorSpec([]))
        self._votes = {False: tf.constant(0.0), True: tf.constant(1.0)}

    def advance(self, at_most: int, stop: bool) -> Progress:
        """A wish to stop travels with the step's results, so that all stop after the same step."""
        loss, accuracy, votes = self._step(self._votes[stop]).numpy().tolist()
        return Progress(1, loss, accuracy, votes > 0)

    def from_chief(self, number: int) -> int:
        """The chief's number, once every process has asked for it."""

        def contribute() -> tf.Tensor:
            is_first = tf.distribute.get_replica_context().replica_id_in_sync_group == 0
            return tf.cast(is_first, tf.float64) * number

        return int(tf.function(lambda: self.total(self.strategy.run(contribute)), autograph=False)())

    def position(self, context: tf.distribute.InputContext) -> tuple[int, int]:
        return context.input_pipeline_id, context.num_input_pipelines

    def combine(self, gradients: list[tf.Tensor]) -> list[tf.Tensor]:
        return gradients  # under tf.distribute, the optimizer sums them

    def total(self, parts: tf.Tensor) -> tf.Tensor:
        return self.strategy.reduce("SUM", parts, axis=None)


class Horovod(Runner):
    def __init__(self) -> None:
        try:
            import horovod.tensorflow as hvd
        except ImportError as error:
            raise TrainerError(
                f"cannot import Horovod ({error}); build the trainer's image with --build-arg HOROVOD=1"
            ) from None
        hvd.init()
        devices.claim_gpus(only=hvd.local_rank())
        super().__init__(tf.distribute.get_strategy(), is_chief=hvd.rank() == 0)
        self.hvd = hvd
        self.replicas = hvd.size()

    def start(self, learner: Learner, data: Data, options: argparse.Namespace, step: int) -> None:
        self.hvd.broadcast_variables(learner.variables()["model"], root_rank=0)
        super().start(learner, data, options, step)

    def from_chief(self, number: int) -> int:
        return int(self.hvd.broadcast(tf.constant(number, tf.int64), root_rank=0))

    def position(self, context: tf.distribute.InputContext) -> tuple[int, int]:
        return self.hvd.rank(), self.hvd.size()

    def combine(self, gradients: list[tf.Tensor]) -> list[tf.Tensor]:
        return list(self.hvd.grouped_allreduce(gradients, op=self.hvd.Sum))

    def total(self, parts: tf.Tensor) -> tf.Tensor:
        return self.hvd.allreduce(parts, op=self.hvd.Sum)


def resolver(
    hosts: dict[str, list[str]], role: str, index: int
) -> tf.distribute.cluster_resolver.ClusterResolver:
    gpus = {"GPU": len(tf.config.get_visible_devices("GPU"))}
    return tf.distribute.cluster_resolver.SimpleClusterResolver(
        tf.train.ClusterSpec(hosts), task_type=role, task_id=index, num_accelerators=gpus, rpc_layer="grpc"
    )


def multi_worker(cluster: Cluster) -> Runner:
    devices.claim_gpus()
    peers = resolver(cluster.hosts, cluster.role, cluster.index)
    return Runner(tf.distribute.MultiWorkerMirroredStrategy(peers), cluster.is_chief)


def single() -> Runner:
    devices.claim_gpus()
    names = devices.local_devices()
    return Runner(tf.distribute.MirroredStrategy(names) if len(names) > 1 else tf.distribute.get_strategy())
