"""Training with parameter servers: the chief that coordinates, and the processes that only serve it."""

from __future__ import annotations

import argparse
import socket
import time
from typing import NoReturn

import numpy as np
import tensorflow as tf

import devices
from cluster import Cluster
from inputs import Data, Share
from learner import Learner
from strategies import Progress, Runner, resolver
from termination import SAVE_SECONDS, STEP_SECONDS, Termination, leave


class ParameterServers(Runner):
    """The chief hands out steps; each is one whole batch on whichever worker is free."""

    MOST_STEPS_IN_FLIGHT = 20  # the chief cannot stop before they are done

    def __init__(self, cluster: Cluster) -> None:
        devices.claim_gpus()
        hosts = cluster.hosts
        if "chief" not in hosts:  # worker 0 does both jobs, and needs an address for each
            self.server = start_server(cluster)
            hosts = {**hosts, "chief": [f"{cluster.chief_address.rpartition(':')[0]}:{free_port()}"]}
        super().__init__(tf.distribute.ParameterServerStrategy(resolver(hosts, "chief", 0)))
        self.coordinator = tf.distribute.coordinator.ClusterCoordinator(self.strategy)
        self.workers = len(hosts["worker"])

    def start(self, learner: Learner, data: Data, options: argparse.Namespace, step: int) -> None:
        batch_size = self.whole_batch(options.batch_size)
        tf.random.set_seed(
            None
        )  # workers run the same graph, so under a seed they would read the same batches

        def dataset(context: tf.distribute.InputContext) -> tf.data.Dataset:
            seed = tf.random.uniform([], maxval=2**31, dtype=tf.int64)
            return data.training(Share(batch_size // self.replicas), seed, seen=0)

        def on_device(images: tf.Tensor, labels: tf.Tensor) -> tf.Tensor:
            return learner.step(images, labels, batch_size, self.combine)

        self._step = tf.function(
            lambda batches: self.total(self.strategy.run(on_device, next(batches))), autograph=False
        )
        per_worker = tf.function(lambda: self.strategy.distribute_datasets_from_function(dataset))
        self._batches = iter(self.coordinator.create_per_worker_dataset(per_worker))

    def advance(self, at_most: int, stop: bool) -> Progress:
        if stop:
            return Progress(0, 0, 0, stop=True)
        steps = min(at_most, max(self.MOST_STEPS_IN_FLIGHT, self.workers))
        results = [self.coordinator.schedule(self._step, (self._batches,)) for _ in range(steps)]
        self.coordinator.join()
        loss, accuracy = np.sum(self.coordinator.fetch(results), axis=0).tolist()
        return Progress(steps, loss, accuracy, stop=False)

    def from_chief(self, number: int) -> int:
        return number


def serve(cluster: Cluster, termination: Termination) -> NoReturn:
    """Serve until SIGTERM, and then until the chief has gone, since its last checkpoint is read from here."""
    devices.claim_gpus()
    server = start_server(cluster)
    termination.allow(STEP_SECONDS + SAVE_SECONDS)
    print(f"{cluster.role} {cluster.index} is serving at {server.target}", flush=True)
    termination.requested.wait()
    while is_listening(cluster.chief_address):
        time.sleep(0.2)
    leave("stopped by SIGTERM")


def is_listening(address: str) -> bool:
    host, _, port = address.rpartition(":")
    try:
        socket.create_connection((host.strip("[]"), int(port)), timeout=2).close()
    except OSError:
        return False
    return True


def start_server(cluster: Cluster) -> tf.distribute.Server:
    return tf.distribute.Server(cluster.hosts, cluster.role, cluster.index, protocol="grpc")


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("", 0))
        return int(probe.getsockname()[1])
