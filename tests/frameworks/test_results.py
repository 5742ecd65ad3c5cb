"""The results reader against a running TensorBoard, on files from each real writer."""

import json
import os
import subprocess
import sys
import urllib.parse
from importlib.util import find_spec
from pathlib import Path

from tests import tools
from tests.support.board import get
from tests.support.stack import until
from tests.trainer.support import run
from trainstack.local.ports import free_ports
from trainstack.runtime.board import CHECKSUM_FLAG
from trainstack.runtime.results import read_results

TENSORFLOW = """
import keras, numpy as np, tensorflow as tf
from tensorboard.plugins.hparams import api as hp
for first, last in ((0, 600), (400, 450)):
    with tf.summary.create_file_writer("tf2").as_default():
        hp.hparams({"lr": 0.1})
        for step in range(first, last):
            tf.summary.scalar("loss", np.random.rand(), step)
            tf.summary.scalar("count", step, step)
        tf.summary.image("picture", np.random.rand(1, 99, 99, 3), step)
        tf.summary.histogram("weights", np.random.rand(99), step)
        tf.summary.text("note", "hello", step)
        tf.function(lambda: tf.summary.scalar("traced", 0.0, 3))()
model = keras.Sequential([keras.Input((4,)), keras.layers.Dense(1)])
model.compile("sgd", "mse", metrics=["mae"])
x, y = np.random.rand(32, 4), np.random.rand(32)
for first in (0, 2):
    board = keras.callbacks.TensorBoard("keras", histogram_freq=1, update_freq="batch")
    model.fit(x, y, 8, epochs=4, initial_epoch=first, validation_split=0.25, callbacks=[board], verbose=0)
with tf.Graph().as_default(), tf.compat.v1.Session() as session, tf.compat.v1.summary.FileWriter("tf1") as writer:
    tf.compat.v1.summary.scalar("merged", tf.random.uniform([]))
    tf.compat.v1.summary.image("picture", tf.random.uniform([1, 99, 99, 3]))
    merged = tf.compat.v1.summary.merge_all()
    for step in range(3):
        writer.add_summary(session.run(merged), step)
"""
PYTORCH = """
import random, tensorboardX, torch
from torch.utils.tensorboard import SummaryWriter
for first, last in ((0, 300), (100, 150)):
    with SummaryWriter("torch", purge_step=first or None) as writer:
        for step in range(first, last):
            writer.add_scalar("train/loss", torch.rand(()), step)
            writer.add_scalar("new", random.random(), step, new_style=True)
            writer.add_scalars("both", {"a": step, "b": -step}, step)
        writer.add_scalar("no step", 0.5 + first)
        writer.add_histogram("weights", torch.rand(99), step)
        writer.add_text("note", "hello", step)
        writer.add_hparams({"lr": 0.1}, {"hparam/accuracy": 0.9}, run_name="trial")
with tensorboardX.SummaryWriter("x") as writer:
    writer.add_scalar("loss", 0.25, 7)
with SummaryWriter("../doubles") as writer:
    writer.add_scalar("loss", 0.1, 7, new_style=True, double_precision=True)
"""


def shown(url):
    """Every scalar that TensorBoard has, as {name: {step: value}}."""
    status, tags = get(f"{url}/tags")
    curves = {}
    for folder, names in json.loads(tags).items() if status == 200 else ():
        for tag in names:
            points = json.loads(
                get(f"{url}/scalars?{urllib.parse.urlencode({'run': folder, 'tag': tag})}")[1]
            )
            curves[f"{folder}/{tag}"] = {step: value for _, step, value in points}
    return curves


def test_every_writers_scalars_are_those_that_tensorboard_shows(tmp_path):
    logs, site = tmp_path / "logs", tmp_path / "site"
    run(tmp_path, "train.py", "--steps", 6, "--log-every", 2, "--log-dir", logs / "trainer")
    kept = read_results(str(logs), str(tmp_path), None)[1]
    assert "resumed" in run(
        tmp_path, "train.py", "--steps", 10, "--log-every", 2, "--log-dir", logs / "trainer"
    )
    subprocess.run([sys.executable, "-c", TENSORFLOW], cwd=logs, check=True)
    site.mkdir()
    for package in ("tensorboard", "absl"):  # PyTorch's writer needs them
        (site / package).symlink_to(Path(find_spec(package).origin).parent)
    env = {**os.environ, "PYTHONPATH": str(site)}
    subprocess.run([tools.torch_bin() / "python", "-c", PYTORCH], cwd=logs, env=env, check=True)
    whole = min((logs / "torch").glob("events.*")).read_bytes()
    damaged = {"torn": whole[:-2000], "corrupt": whole[:9000] + b"wrong" + whole[9005:]}
    for name, content in damaged.items():
        (logs / name).mkdir()
        (logs / name / "events.out.tfevents.1").write_bytes(content)

    results = read_results(str(logs), str(tmp_path), kept)[0]
    some = {
        "trainer/train/loss",
        "tf2/traced",
        "tf1/merged",
        "keras/validation/epoch_mae",
        "torch/both_a/both",
    }
    assert some | {"torch/trial/hparam/accuracy", "x/loss", "torn/new", "corrupt/new"} <= results.keys()
    assert (results["tf2/loss"]["step"], results["torch/new"]["step"]) == (449, 149)
    # TensorBoard's default loader shows only 32-bit floats.
    assert read_results(str(tmp_path / "doubles"), str(tmp_path), None)[0]["loss"]["points"] == [[7, 0.1]]

    port = free_ports(1)
    flags = [f"--logdir={logs}", f"--port={port}", "--host=127.0.0.1", "--load_fast=true", CHECKSUM_FLAG]
    with subprocess.Popen([sys.executable, "-m", "tensorboard.main", *flags]) as board:
        try:
            url = f"http://127.0.0.1:{port}/data/plugin/scalars"
            ours = {name: (series["step"], series["last"]) for name, series in results.items()}
            until(lambda: {name: max(curve.items()) for name, curve in shown(url).items()} == ours)
            theirs = shown(url)
        finally:
            board.terminate()
    for name, series in results.items():
        assert dict(series["points"]).items() <= theirs[name].items(), name
        assert len(series["points"]) >= min(90, len(theirs[name])), name
