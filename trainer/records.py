"""The folder that prepare.py writes and train.py reads: TFRecord shards, and an index of them."""

from __future__ import annotations

import dataclasses
import json
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Callable, NamedTuple

import numpy as np
import tensorflow as tf

from errors import TrainerError
from files import write_whole

INDEX = "dataset.json"
IMAGE, LABEL = "image/encoded", "image/class/label"


@dataclasses.dataclass(frozen=True)
class Index:
    shape: list[int]
    classes: list[str]
    photos: bool  # stored larger than `shape`, to be cropped and flipped
    train: list[str]
    held_out: list[str]


class Example(NamedTuple):
    encode: Callable[[], bytes]
    label: int


def write(
    folder: Path,
    train: Sequence[Example],
    held_out: Sequence[Example],
    *,
    shape: Sequence[int],
    classes: list[str],
    photos: bool,
    shards: int,
) -> None:
    """The index comes last, so that a folder whose writing was cut short is never taken for a data set."""
    folder.mkdir(parents=True, exist_ok=True)
    (folder / INDEX).unlink(missing_ok=True)
    train_files = write_split(folder, "train", train, shards)
    held_out_files = write_split(folder, "held-out", held_out, shards)
    index = Index(list(shape), classes, photos, train_files, held_out_files)
    write_whole(folder / INDEX, json.dumps(dataclasses.asdict(index), indent=2).encode())


def write_split(folder: Path, split: str, examples: Sequence[Example], shards: int) -> list[str]:
    shards = min(shards, len(examples))
    order = np.random.default_rng(0).permutation(len(examples))  # a reader can shuffle only so far

    def write_shard(shard: int) -> str:
        name = f"{split}-{shard:05d}-of-{shards:05d}.tfrecord"
        with tf.io.TFRecordWriter(str(folder / name)) as writer:
            for position in order[shard::shards]:
                writer.write(serialize(examples[position]))
        return name

    with ThreadPoolExecutor() as pool:
        return list(pool.map(write_shard, range(shards)))


def serialize(example: Example) -> bytes:
    record = tf.train.Example()
    record.features.feature[IMAGE].bytes_list.value.append(example.encode())
    record.features.feature[LABEL].int64_list.value.append(example.label)
    return bytes(record.SerializeToString())


def parse(record: tf.Tensor, channels: int) -> tuple[tf.Tensor, tf.Tensor]:
    layout = {IMAGE: tf.io.FixedLenFeature([], tf.string), LABEL: tf.io.FixedLenFeature([], tf.int64)}
    features = tf.io.parse_single_example(record, layout)
    return tf.io.decode_image(features[IMAGE], channels, expand_animations=False), features[LABEL]


def read_index(folder: Path) -> Index:
    remedy = "run prepare.py again"
    try:
        index = Index(**json.loads((folder / INDEX).read_bytes()))
    except (ValueError, TypeError):
        raise TrainerError(f"{folder / INDEX} is not what prepare.py wrote; {remedy}") from None
    for name in index.train + index.held_out:
        if not (folder / name).is_file():
            raise TrainerError(f"{folder / name} is missing; {remedy}")
    return index
