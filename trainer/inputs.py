"""Batches of images and labels, from arrays or from TFRecords."""

from __future__ import annotations

from pathlib import Path
from typing import NamedTuple, Union

import tensorflow as tf

import mnist
import records
from errors import TrainerError

SHUFFLE_BUFFER = 10_000
Batch = tuple[tf.Tensor, tf.Tensor]


class Share(NamedTuple):
    """The part of each step's batch that one process reads."""

    batch_size: int  # for one device
    process: int = 0
    processes: int = 1


class ArrayData:
    def __init__(self, digits: mnist.Digits) -> None:
        self.digits = digits
        self.shape = list(digits.train.images.shape[1:])
        self.classes = digits.classes

    def training(self, share: Share, seed: int | tf.Tensor, seen: int) -> tf.data.Dataset:
        """The order depends only on the seed: not on the number of processes, nor on a restart."""
        images, labels = map(tf.constant, self.digits.train)
        size = len(self.digits.train.labels)

        def shuffled(epoch: tf.Tensor) -> tf.data.Dataset:
            key = tf.stack([tf.cast(seed, tf.int64), epoch])
            return tf.data.Dataset.from_tensor_slices(
                tf.random.experimental.stateless_shuffle(tf.range(size), key, alg="philox")
            )

        return (
            tf.data.Dataset.counter(seen // size)
            .flat_map(shuffled)
            .skip(seen % size)
            .batch(share.batch_size, drop_remainder=True)
            .shard(share.processes, share.process)
            .map(lambda rows: as_input(tf.gather(images, rows), tf.gather(labels, rows)))
            .prefetch(tf.data.AUTOTUNE)
        )

    def held_out(self, batch_size: int) -> tf.data.Dataset:
        return tf.data.Dataset.from_tensor_slices(tuple(self.digits.held_out)).batch(batch_size).map(as_input)


class RecordData:
    def __init__(self, folder: Path) -> None:
        self.folder = folder.absolute()  # other processes open the files too
        self.index = records.read_index(folder)
        self.shape = self.index.shape
        self.classes = self.index.classes

    def training(self, share: Share, seed: int | tf.Tensor, seen: int) -> tf.data.Dataset:
        """A restart draws a new order, since skipping to the old place would read all that came before."""
        files = self._files(self.index.train)
        by_file = len(self.index.train) % share.processes == 0  # or else each reads all, and keeps its part
        if by_file:
            files = files.shard(share.processes, share.process)
        files = files.shuffle(len(self.index.train), seed + seen)
        stream = files.interleave(tf.data.TFRecordDataset, 8, num_parallel_calls=tf.data.AUTOTUNE).repeat()
        if not by_file:
            stream = stream.shard(share.processes, share.process)
        return (
            stream.shuffle(SHUFFLE_BUFFER, seed + seen)
            .map(lambda record: self._decode(record, augment=True), num_parallel_calls=tf.data.AUTOTUNE)
            .batch(share.batch_size, drop_remainder=True)
            .map(as_input)
            .prefetch(tf.data.AUTOTUNE)
        )

    def held_out(self, batch_size: int) -> tf.data.Dataset:
        return (
            tf.data.TFRecordDataset(self._files(self.index.held_out))
            .map(lambda record: self._decode(record, augment=False), num_parallel_calls=tf.data.AUTOTUNE)
            .batch(batch_size)
            .map(as_input)
            .prefetch(tf.data.AUTOTUNE)
        )

    def _files(self, names: list[str]) -> tf.data.Dataset:
        return tf.data.Dataset.from_tensor_slices([str(self.folder / name) for name in names])

    def _decode(self, record: tf.Tensor, augment: bool) -> Batch:
        height, width, channels = self.shape
        image, label = records.parse(record, channels)
        if self.index.photos and augment:
            image = tf.image.random_flip_left_right(tf.image.random_crop(image, self.shape))
        elif self.index.photos:
            image = tf.image.resize_with_crop_or_pad(image, height, width)
        return tf.ensure_shape(image, self.shape), label


Data = Union[ArrayData, RecordData]


def as_input(images: tf.Tensor, labels: tf.Tensor) -> Batch:
    return tf.cast(images, tf.float32), tf.cast(labels, tf.int64)


def load(source: str, data_dir: Path) -> Data:
    digits = mnist.load(source, data_dir)
    if digits is not None:
        return ArrayData(digits)
    if (Path(source) / records.INDEX).is_file():
        return RecordData(Path(source))
    raise TrainerError(
        f"{source} holds neither {records.INDEX} nor IDX files; --data takes sample, mnist, "
        "or a folder that prepare.py has finished writing"
    )
