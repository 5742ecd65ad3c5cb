"""Checkpoints named ckpt-<step>.

TensorFlow names a checkpoint in the folder's `checkpoint` file, by a rename, only once it is whole. That file
alone says which one is the latest.
"""

from __future__ import annotations

import shutil
from pathlib import Path

import numpy as np
import tensorflow as tf

from errors import TrainerError

KEPT = 3


class Checkpoints:
    def __init__(self, folder: Path, variables: dict[str, list[tf.Variable]]) -> None:
        self.folder = folder.absolute()  # parameter servers write their own parts
        self.weights = variables["model"]
        self.checkpoint = tf.train.Checkpoint(**variables)
        self.manager = tf.train.CheckpointManager(self.checkpoint, str(self.folder), max_to_keep=KEPT)

    def latest_step(self) -> int:
        latest = self.manager.latest_checkpoint
        return int(latest.rpartition("-")[2]) if latest else 0

    def restore(self, step: int) -> None:
        path = self.folder / f"ckpt-{step}"
        try:
            self.checkpoint.read(str(path)).expect_partial().assert_existing_objects_matched()
        except (tf.errors.UnavailableError, tf.errors.AbortedError):
            raise  # a parameter server has gone, which is no fault of the checkpoint's
        except (ValueError, AssertionError, tf.errors.OpError) as error:
            raise TrainerError(
                f"cannot resume from {path}, which is damaged or was made for another model or data set; "
                f"use a new --checkpoint-dir ({str(error).splitlines()[0][:200]})"
            ) from None

    def save(self, step: int) -> None:
        if step == self.latest_step():
            return  # writing over the latest would leave it half-written for a moment
        if not all(np.isfinite(weight.numpy()).all() for weight in self.weights):
            raise TrainerError(f"the weights are no longer finite at step {step}; lower --lr")
        self.manager.save(checkpoint_number=step)
        for unfinished in self.folder.glob("ckpt-*_temp*"):  # left by a process that was killed
            shutil.rmtree(unfinished, ignore_errors=True)
