"""The devices that this process computes on."""

from __future__ import annotations

import os

import tensorflow as tf

from errors import TrainerError


def claim_gpus(only: int | None = None) -> None:
    """Set up every GPU, or only one. TensorFlow alone would fall back on the CPU with just a warning."""
    gpus = tf.config.list_physical_devices("GPU")
    given = os.environ.get("TRAINSTACK_GPUS") or "0"
    try:
        expected = float(given) > 0
    except ValueError:
        raise TrainerError(f"TRAINSTACK_GPUS must be a number, not {given!r}") from None
    if expected and not gpus:
        raise TrainerError(
            f"this job was given GPUs (TRAINSTACK_GPUS={given}), but TensorFlow sees none. Use an image with "
            "CUDA libraries that match it (pip install 'tensorflow[and-cuda]'), and check that nvidia-smi "
            "works there; to train on the CPU, set gpus: 0"
        )
    for gpu in gpus:
        tf.config.experimental.set_memory_growth(gpu, True)  # the GPU may be shared
    if gpus and only is not None:
        tf.config.set_visible_devices(gpus[only % len(gpus)], "GPU")


def local_devices() -> list[str]:
    devices = tf.config.list_logical_devices("GPU") or tf.config.list_logical_devices("CPU")
    return [device.name for device in devices]
