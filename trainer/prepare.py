"""Convert MNIST or a folder of images to sharded TFRecords: python prepare.py --help."""

from __future__ import annotations

from functools import partial
from pathlib import Path

import tensorflow as tf

import mnist
import options
import photos
import records
from errors import run_command


def encode_png(image: tf.Tensor) -> bytes:
    return bytes(tf.io.encode_png(image).numpy())


def digit_examples(split: mnist.Split) -> list[records.Example]:
    return [records.Example(partial(encode_png, image), int(label)) for image, label in zip(*split)]


def main() -> None:
    chosen = options.preparation()
    digits = mnist.load(chosen.source, chosen.data_dir)
    if digits is None:
        train, held_out, classes = photos.read(Path(chosen.source), chosen.image_size)
        shape = [chosen.image_size, chosen.image_size, 3]
    else:
        train, held_out, classes = (
            digit_examples(digits.train),
            digit_examples(digits.held_out),
            digits.classes,
        )
        shape = list(digits.train.images.shape[1:])
    folder = chosen.output_dir
    records.write(
        folder, train, held_out, shape=shape, classes=classes, photos=digits is None, shards=chosen.shards
    )
    print(f"wrote {len(train)} training and {len(held_out)} held-out images to {folder}")


if __name__ == "__main__":
    run_command(main)
