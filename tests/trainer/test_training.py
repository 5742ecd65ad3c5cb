import json
import os
import shutil
import sys
from pathlib import Path

import numpy as np
import pytest

from tests.trainer.support import latest_step, run, scalars, summaries, weights

ARGUMENTS = ["--steps", 25, "--checkpoint-every", 10, "--eval-every", 12, "--log-every", 7]
PARAMS = {"depth": "3", "note": "a b", "lr": "0.05"}
TWO_CPUS = """
import runpy, sys, os, tensorflow as tf
[cpu] = tf.config.list_physical_devices("CPU")
tf.config.set_logical_device_configuration(cpu, [tf.config.LogicalDeviceConfiguration()] * 2)
sys.argv.pop(0)
sys.path.insert(0, os.path.dirname(sys.argv[0]))
runpy.run_path(sys.argv[0], run_name="__main__")
"""


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    folder = tmp_path_factory.mktemp("finished")
    env = {"TRAINSTACK_PARAMS": json.dumps(PARAMS), "TRAINSTACK_LOG_DIR": "my logs", "TRAINSTACK_GPUS": "0"}
    (folder / "printed").write_text(run(folder, "train.py", *ARGUMENTS, env=env))
    return folder


@pytest.fixture
def copied(finished, tmp_path):
    shutil.copytree(finished / "checkpoints", tmp_path / "checkpoints")
    return tmp_path


def metrics(folder):
    return json.loads((folder / "metrics.json").read_text())


def steps_in(output):
    return [line.split()[1] for line in output.splitlines() if line.startswith("step ")]


def test_a_run_ends_at_exactly_its_last_step_whatever_the_intervals(finished):
    printed, result = (finished / "printed").read_text(), metrics(finished / "output")
    assert steps_in(printed) == ["7/25", "14/25", "21/25", "25/25"]
    assert printed.endswith(f"held-out accuracy {result['accuracy']:.4f}\n")
    assert latest_step(finished) == result["step"] == 25
    assert list(scalars(finished / "my logs", "train/loss")) == [7, 14, 21, 25]
    evaluations = scalars(finished / "my logs", "eval/accuracy")
    assert list(evaluations) == [12, 24, 25]
    assert evaluations[25] == pytest.approx(result["accuracy"])


def test_flags_and_params_are_in_the_hparams_table(finished):
    from tensorboard.plugins.hparams import metadata

    [start] = [value for _, value in summaries(finished / "my logs") if "session_start" in value.tag]
    table = metadata.parse_session_start_info_plugin_data(start.metadata.plugin_data.content).hparams
    assert (table["depth"].number_value, table["batch_size"].number_value) == (3, 64)
    assert (table["note"].string_value, table["model"].string_value) == ("a b", "convnet")


def test_a_resumed_run_ends_with_the_weights_of_an_unbroken_one(finished, copied, command):
    (copied / "checkpoints" / "checkpoint").write_text('model_checkpoint_path: "ckpt-10"\n')
    output = command("train", *ARGUMENTS)
    assert "resumed from step 10" in output
    assert steps_in(output) == ["14/25", "21/25", "25/25"]
    np.testing.assert_allclose(weights(copied), weights(finished), atol=1e-6)


def test_a_finished_run_takes_no_step(finished, copied, command):
    output = command("train", *ARGUMENTS)
    assert steps_in(output) == []
    assert metrics(copied / "output") == pytest.approx(metrics(finished / "output"))


def test_a_damaged_checkpoint_is_reported_and_kept(copied, command):
    damaged = copied / "checkpoints" / "ckpt-25.data-00000-of-00001"
    damaged.write_bytes(bytes(damaged.stat().st_size))
    with pytest.raises(SystemExit, match=r"cannot resume from .*ckpt-25"):
        command("train", "--steps", 30)
    assert latest_step(copied) == 25


def test_the_exported_model_scores_the_same_on_the_same_digits_as_records(finished, command):
    command("prepare", "--source", "sample")
    command("evaluate", "--model-dir", finished / "output", "--data", "records")
    assert metrics(Path("evaluation")) == pytest.approx(metrics(finished / "output"))
    assert list(scalars(Path("logs"), "eval/accuracy")) == [25]


def test_evaluating_nothing_is_refused(command):
    with pytest.raises(SystemExit, match="holds no model"):
        command("evaluate", "--model-dir", ".")


def test_two_devices_learn_what_one_does(finished, copied):
    (copied / "checkpoints" / "checkpoint").write_text('model_checkpoint_path: "ckpt-20"\n')
    output = run(copied, "train.py", *ARGUMENTS, python=(sys.executable, "-c", TWO_CPUS))
    assert "devices 2" in output
    np.testing.assert_allclose(weights(copied), weights(finished), atol=1e-5)


def test_mixed_precision_takes_nearly_the_same_step(finished, copied, command):
    (copied / "checkpoints" / "checkpoint").write_text('model_checkpoint_path: "ckpt-20"\n')
    before = weights(copied)
    command("train", *ARGUMENTS, "--mixed-precision")
    assert weights(copied).dtype == np.float32
    error = np.linalg.norm(weights(copied) - weights(finished)) / np.linalg.norm(before - weights(finished))
    assert 1e-5 < error < 0.1


def test_a_run_that_diverges_stops_without_saving(command):
    with pytest.raises(SystemExit, match="lower --lr"):
        command("train", "--lr", 1e30, "--steps", 10)
    assert not Path("checkpoints/checkpoint").exists()


@pytest.mark.parametrize("gpus", ["2", "0.5"])
def test_gpus_that_were_given_must_be_seen(command, monkeypatch, gpus):
    import tensorflow as tf

    if tf.config.list_physical_devices("GPU"):
        pytest.skip("this machine has a GPU")
    monkeypatch.setitem(os.environ, "TRAINSTACK_GPUS", gpus)
    with pytest.raises(SystemExit, match=r"given GPUs .* sees none"):
        command("train")
