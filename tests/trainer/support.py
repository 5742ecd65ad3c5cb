"""Running the trainer's scripts and reading what they leave. TensorFlow is imported only on use."""

import os
import subprocess
import sys
from contextlib import contextmanager, suppress
from pathlib import Path

import numpy as np
from PIL import Image

TRAINER = Path(__file__).parents[2] / "trainer"
SETTINGS = ("TRAINSTACK_", "HOROVOD_", "TF_CONFIG", "MNIST_URL")


@contextmanager
def started(folder, script, *arguments, env=None, python=(sys.executable,)):
    """The script's process, with its output on one pipe. It does not outlive the block."""
    folder.mkdir(parents=True, exist_ok=True)
    inherited = {name: value for name, value in os.environ.items() if not name.startswith(SETTINGS)}
    with subprocess.Popen(
        [*python, TRAINER / script, *map(str, arguments)],
        cwd=folder,
        env={**inherited, "CUDA_VISIBLE_DEVICES": "", **(env or {})},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    ) as process:
        try:
            yield process
        finally:
            with suppress(ProcessLookupError):
                process.kill()


def finish(process, status=0):
    output = process.stdout.read()
    assert process.wait() == status, output
    return output


def run(folder, script, *arguments, status=0, **settings):
    with started(folder, script, *arguments, **settings) as process:
        return finish(process, status)


def read_until(process, text):
    output = ""
    for line in process.stdout:
        output += line
        if text in line:
            return output
    raise AssertionError(f"ended without printing {text!r}:\n{output}")


def latest_step(folder):
    import tensorflow as tf

    return int(tf.train.latest_checkpoint(folder / "checkpoints").rpartition("-")[2])


def weights(folder):
    """All of the model's weights in the latest checkpoint, as one vector."""
    import tensorflow as tf

    reader = tf.train.load_checkpoint(str(folder / "checkpoints"))
    names = sorted(name for name in reader.get_variable_to_shape_map() if name.startswith("model/"))
    return np.concatenate([reader.get_tensor(name).ravel() for name in names])


def summaries(log_dir):
    from tensorboard.backend.event_processing.event_file_loader import EventFileLoader

    events = (
        event for path in sorted(log_dir.glob("events.*")) for event in EventFileLoader(str(path)).Load()
    )
    return [(event.step, value) for event in events for value in event.summary.value]


def scalars(log_dir, tag):
    from tensorboard.util.tensor_util import make_ndarray

    return {step: make_ndarray(value.tensor).item() for step, value in summaries(log_dir) if value.tag == tag}


def write_photos(folder, per_class):
    """Red and blue pictures, of several sizes and formats."""
    for colour in ("blue", "red"):
        (folder / colour).mkdir(parents=True)
        for number in range(per_class):
            suffix = ("png", "JPG", "bmp")[number % 3]
            Image.new("RGB", (40 + 9 * number, 50), colour).save(folder / colour / f"{number} é.{suffix}")
    return folder
