"""The training loop, the same under every strategy."""

from __future__ import annotations

import argparse
import math
import time

import inputs
import models
import parameter_servers
import results
import strategies
from checkpoints import Checkpoints
from cluster import Cluster
from errors import TrainerError
from learner import Learner
from options import hyperparameters
from termination import SAVE_SECONDS, STEP_SECONDS, Termination, leave


def run(options: argparse.Namespace, cluster: Cluster, termination: Termination) -> None:
    runner = connect(cluster, termination)
    data = inputs.load(options.data, options.data_dir)
    with runner.strategy.scope():
        learner = Learner(options, data, asynchronous=cluster.strategy == "parameter-server")
    checkpoints = Checkpoints(options.checkpoint_dir, learner.variables())
    step = runner.from_chief(checkpoints.latest_step())  # over NFS, workers may see the folder differently
    if step:
        checkpoints.restore(step)
        print(f"resumed from step {step}", flush=True)
    batch_size = runner.whole_batch(options.batch_size)
    print(f"{options.model}, {cluster.strategy}, batch {batch_size}, devices {runner.replicas}", flush=True)
    chief = Chief(options, learner, data, termination) if runner.is_chief else None
    if step < options.steps:
        runner.start(learner, data, options, step)

    termination.allow(STEP_SECONDS)
    intervals = (options.log_every, options.checkpoint_every, options.eval_every)
    window = Window()
    while step < options.steps:
        until_due = min(options.steps - step, *(every - step % every for every in intervals))
        progress = runner.advance(until_due, stop=termination.requested.is_set())
        step += progress.steps
        if not math.isfinite(progress.loss):
            raise TrainerError(f"the loss is {progress.loss} at step {step}; lower --lr")
        if progress.stop:
            termination.allow(STEP_SECONDS + SAVE_SECONDS)
            if chief:
                checkpoints.save(step)
                print(f"saved step {step}", flush=True)
            runner.from_chief(step)  # a peer that left now would take the chief down with it
            leave(f"stopped by SIGTERM at step {step}")
        window.add(progress)
        if step % options.log_every == 0 or step == options.steps:
            scalars = window.means(batch_size)
            if chief:
                chief.board.write("train", step, **scalars)
            print(f"step {step}/{options.steps} loss {scalars['loss']:.4f}", flush=True)
            window = Window()
        if chief and (step % options.checkpoint_every == 0 or step == options.steps):
            checkpoints.save(step)
        if chief and step % options.eval_every == 0 and step < options.steps:
            chief.evaluate(step)

    termination.allow(0)
    if chief:
        chief.finish(step)
    runner.from_chief(step)


def connect(cluster: Cluster, termination: Termination) -> strategies.Runner:
    if cluster.strategy == "parameter-server":
        if not cluster.is_chief:
            parameter_servers.serve(cluster, termination)
        return parameter_servers.ParameterServers(cluster)
    if cluster.strategy == "multi-worker":
        return strategies.multi_worker(cluster)
    return strategies.Horovod() if cluster.strategy == "horovod" else strategies.single()


class Window:
    """The steps since the last progress line."""

    def __init__(self) -> None:
        self.started = time.monotonic()
        self.steps, self.loss, self.accuracy = 0, 0.0, 0.0

    def add(self, progress: strategies.Progress) -> None:
        self.steps += progress.steps
        self.loss += progress.loss
        self.accuracy += progress.accuracy

    def means(self, batch_size: int) -> dict[str, float]:
        return {
            "loss": self.loss / self.steps,
            "accuracy": self.accuracy / self.steps,
            "images_per_second": self.steps * batch_size / (time.monotonic() - self.started),
        }


class Chief:
    """What only one process does. It works on a float32 copy of the model, which needs no peer to run."""

    def __init__(
        self, options: argparse.Namespace, learner: Learner, data: inputs.Data, termination: Termination
    ) -> None:
        self.output_dir = options.output_dir
        self.termination = termination
        self.board = results.Board(options.log_dir)
        self.board.describe(hyperparameters(options))
        self.trained = learner.model
        self.copy = models.build(options.model, data.shape, len(data.classes))
        self.examiner = results.Examiner(self.copy, data.held_out(options.batch_size))

    def evaluate(self, step: int) -> results.Score | None:
        self.copy.set_weights(self.trained.get_weights())
        score = self.examiner.examine(give_up=self.termination.requested.is_set)
        if score:
            self.board.write("eval", step, **score._asdict())
        return score

    def finish(self, step: int) -> None:
        score = self.evaluate(step) or leave("stopped by SIGTERM")
        results.export(self.copy, self.output_dir)
        results.conclude(self.output_dir, step, score)
