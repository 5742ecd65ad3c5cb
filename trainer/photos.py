"""A folder of images with a subfolder per class, as examples."""

from __future__ import annotations

from functools import partial
from pathlib import Path

import tensorflow as tf

from errors import TrainerError
from records import Example

SUFFIXES = {".bmp", ".gif", ".jpeg", ".jpg", ".png"}
HELD_OUT_FOLDERS = ("val", "validation", "test")


def read(folder: Path, image_size: int) -> tuple[list[Example], list[Example], list[str]]:
    """The training examples, the held-out ones and the names of the classes."""
    if not folder.is_dir():
        raise TrainerError(f"{folder} is not a folder; --source takes sample, mnist or a folder of images")
    train, held_out = split(folder)
    classes = sorted(train.keys() | held_out.keys())
    if len(classes) < 2 or not any(held_out.values()):
        raise TrainerError(
            f"{folder} needs a subfolder of two or more images ({', '.join(sorted(SUFFIXES))}) for each of "
            f"two or more classes; the classes found are {classes}"
        )

    def examples(paths: dict[str, list[Path]]) -> list[Example]:
        side = image_size * 8 // 7  # room to crop: 256 for 224
        return [
            Example(partial(encode, path, side), label)
            for label, name in enumerate(classes)
            for path in paths.get(name, [])
        ]

    return examples(train), examples(held_out), classes


def split(folder: Path) -> tuple[dict[str, list[Path]], dict[str, list[Path]]]:
    """The folder's own split if it has one; otherwise every fifth image is held out."""
    root = folder / "train" if (folder / "train").is_dir() else None
    for name in HELD_OUT_FOLDERS:
        if root and (train := by_class(root)) and (held_out := by_class(folder / name)):
            return train, held_out
    found = by_class(folder)
    if root and by_class(root) and found.keys() <= {"train", *HELD_OUT_FOLDERS}:
        found = by_class(root)
    return (
        {name: [path for n, path in enumerate(paths) if n % 5 != 1] for name, paths in found.items()},
        {name: paths[1::5] for name, paths in found.items()},
    )


def by_class(folder: Path) -> dict[str, list[Path]]:
    found: dict[str, list[Path]] = {}
    for subfolder in sorted(folder.glob("[!.]*")):
        paths = sorted(path for path in subfolder.rglob("[!.]*") if path.suffix.lower() in SUFFIXES)
        if paths:
            found[subfolder.name] = paths
    return found


def encode(path: Path, side: int) -> bytes:
    """The image's central square, as a JPEG of this size."""
    try:
        image = tf.io.decode_image(path.read_bytes(), channels=3, expand_animations=False)
    except (OSError, tf.errors.InvalidArgumentError):
        raise TrainerError(f"cannot read {path} as an image; replace or remove it") from None
    shortest = min(image.shape[:2])
    square = tf.image.resize_with_crop_or_pad(image, shortest, shortest)
    resized = tf.saturate_cast(tf.image.resize(square, (side, side), antialias=True), tf.uint8)
    return bytes(tf.io.encode_jpeg(resized, quality=95).numpy())
