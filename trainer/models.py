"""The networks. Each takes pixels from 0 to 255 and gives float32 logits."""

from __future__ import annotations

import keras
import tensorflow as tf
from keras import layers

RESNET_SMALLEST_SIDE = 32


def convnet(images: tf.Tensor) -> tf.Tensor:
    features = images
    for filters in (16, 32):
        features = layers.Conv2D(filters, 5, activation="relu", kernel_initializer="he_normal")(features)
        features = layers.MaxPooling2D()(features)
    return layers.Dense(128, activation="relu", kernel_initializer="he_normal")(layers.Flatten()(features))


def resnet50(images: tf.Tensor) -> tf.Tensor:
    if min(images.shape[1:3]) < RESNET_SMALLEST_SIDE:
        images = layers.Resizing(RESNET_SMALLEST_SIDE, RESNET_SMALLEST_SIDE, dtype="float32")(images)
    body = keras.applications.ResNet50(
        include_top=False, weights=None, input_shape=images.shape[1:], pooling="avg"
    )
    return body(images)


def build(name: str, shape: list[int], classes: int, mixed_precision: bool = False) -> keras.Model:
    keras.config.set_dtype_policy("mixed_float16" if mixed_precision else "float32")
    images = keras.Input(shape, name="images")
    features = {"convnet": convnet, "resnet50": resnet50}[name](layers.Rescaling(1 / 255)(images))
    return keras.Model(images, layers.Dense(classes, dtype="float32", name="logits")(features), name=name)
