"""A model, its optimizer, and the one training step that every strategy runs."""

from __future__ import annotations

import argparse
from typing import Callable

import keras
import tensorflow as tf

import models
from inputs import Data

# Keeps small float16 gradients from vanishing. It is fixed because Keras adapts its scale to each worker's
# own gradients, after which workers disagree on whether to apply a step.
LOSS_SCALE = 128.0


class Learner:
    """Create this inside the strategy's scope."""

    def __init__(self, options: argparse.Namespace, data: Data, asynchronous: bool) -> None:
        keras.utils.set_random_seed(options.seed % 2**32)
        self.model = models.build(options.model, data.shape, len(data.classes), options.mixed_precision)
        warmup = options.steps // 20
        schedule = keras.optimizers.schedules.CosineDecay(
            options.lr / 10,
            options.steps - warmup,
            warmup_target=options.lr,
            warmup_steps=warmup,
        )
        self.optimizer = keras.optimizers.SGD(
            schedule,
            momentum=0.9,
            nesterov=True,
            # A gradient that arrives late overshoots, and momentum can then kill every unit.
            global_clipnorm=1.0 if asynchronous else None,
            weight_decay=options.weight_decay or None,
            loss_scale_factor=LOSS_SCALE if options.mixed_precision else None,
        )
        self.optimizer.build(self.model.trainable_variables)

    def variables(self) -> dict[str, list[tf.Variable]]:
        """Plain lists, so that a checkpoint does not depend on how a version of Keras nests its objects."""
        return {
            "model": [variable.value for variable in self.model.weights],
            "optimizer": [variable.value for variable in self.optimizer.variables],
        }

    def step(
        self,
        images: tf.Tensor,
        labels: tf.Tensor,
        batch_size: int,
        combine: Callable[[list[tf.Tensor]], list[tf.Tensor]],
    ) -> tf.Tensor:
        """Learn from one device's part of a batch, and return its part of the batch's loss and accuracy."""
        with tf.GradientTape() as tape:
            loss, accuracy = (
                total / batch_size for total in score(self.model(images, training=True), labels)
            )
            scaled = self.optimizer.scale_loss(loss)
        weights = self.model.trainable_variables
        self.optimizer.apply(combine(tape.gradient(scaled, weights)), weights)
        return tf.stack([loss, accuracy])


def score(logits: tf.Tensor, labels: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
    """The summed loss, and the number of right answers."""
    losses = tf.nn.sparse_softmax_cross_entropy_with_logits(labels, logits)
    return tf.reduce_sum(losses), tf.reduce_sum(tf.cast(tf.argmax(logits, axis=1) == labels, tf.float32))
