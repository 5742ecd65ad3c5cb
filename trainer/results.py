"""What a run gives back: scalars for TensorBoard, a held-out score, metrics.json and an exported model."""

from __future__ import annotations

import json
import shutil
from pathlib import Path
from typing import Callable, NamedTuple

import keras
import tensorflow as tf

from errors import TrainerError
from files import write_whole
from learner import score

METRICS, MODEL = "metrics.json", "model"


class Score(NamedTuple):
    loss: float
    accuracy: float


class Board:
    """One event file for the run, flushed at every write."""

    def __init__(self, folder: Path) -> None:
        try:
            from tensorboard.plugins.hparams import api
        except ImportError:
            raise TrainerError(
                "TensorFlow writes scalars with TensorBoard; run: pip install tensorboard"
            ) from None
        self.hparams = api.hparams
        self.writer = tf.summary.create_file_writer(str(folder))

    def describe(self, hyperparameters: dict[str, str | float]) -> None:
        with self.writer.as_default():
            self.hparams(hyperparameters)
        self.writer.flush()

    def write(self, group: str, step: int, **scalars: float) -> None:
        with self.writer.as_default():
            for name, value in scalars.items():
                tf.summary.scalar(f"{group}/{name}", value, step)
        self.writer.flush()


class Examiner:
    def __init__(self, predict: Callable[[tf.Tensor], tf.Tensor], batches: tf.data.Dataset) -> None:
        self.batches = batches
        self._score = tf.function(
            lambda images, labels: tf.stack(score(predict(images), labels)),
            input_signature=batches.element_spec,
            autograph=False,
        )

    def examine(self, give_up: Callable[[], bool] = lambda: False) -> Score | None:
        loss, right, seen = 0.0, 0.0, 0
        for images, labels in self.batches:
            if give_up():
                return None
            batch_loss, batch_right = self._score(images, labels).numpy().tolist()
            loss, right, seen = loss + batch_loss, right + batch_right, seen + len(labels)
        return Score(loss / seen, right / seen)


def export(model: keras.Model, output_dir: Path) -> None:
    """A SavedModel, with `serve` as its function and its default signature."""
    partial = output_dir / f".{MODEL}.partial"
    shutil.rmtree(partial, ignore_errors=True)
    module = tf.Module()
    module.weights = [variable.value for variable in model.variables]
    images = tf.TensorSpec(model.input_shape, tf.float32, name="images")
    module.serve = tf.function(
        lambda images: {"logits": model(images)}, input_signature=[images], autograph=False
    )
    tf.saved_model.save(module, str(partial), signatures=module.serve)
    shutil.rmtree(output_dir / MODEL, ignore_errors=True)
    partial.rename(output_dir / MODEL)


def conclude(output_dir: Path, step: int, result: Score) -> None:
    write_whole(output_dir / METRICS, json.dumps({"step": step, **result._asdict()}).encode() + b"\n")
    print(f"held-out accuracy {result.accuracy:.4f}", flush=True)
