"""The quickstart through the real engine, and that Pulumi reads config as `check` does."""

import json

import pytest
import yaml

from tests.support.board import get, steps
from tests.support.stack import shipped, until


def test_quickstart_trains_and_serves_its_curves(stack):
    stack.up({**shipped("quickstart"), "tensorboard": True})
    assert "held-out accuracy" in stack.wait().stdout
    metrics = json.loads((stack.path("output") / "metrics.json").read_text())
    assert metrics["accuracy"] >= 0.95
    (listed,) = json.loads(stack.trainstack("runs", "--json").stdout)
    assert listed["metrics"]["eval/accuracy"] == pytest.approx(metrics["accuracy"])
    url, run = stack.outputs["tensorboard_url"], f"train/{stack.runs('train')[0]}"
    assert url.startswith("http://127.0.0.1:")
    until(lambda: metrics["step"] in steps(url, run, "train/loss"))

    rendered = list(yaml.safe_load_all(stack.trainstack("render", stack.name).stdout))
    started = [
        json.loads(file.read_text()) for file in stack.folder.glob(".trainstack/processes/*/*/process.json")
    ]
    for process in started:
        for role in process["spec"].get("roles", ()):
            del role["env"]["TRAINSTACK_RECORD"]  # which only `up` adds
    assert len(started) == len(rendered) and all(one in rendered for one in started)
    stack.destroy()
    assert get(url)[0] == 0


def test_five_mistakes_give_five_messages_from_check_and_from_preview(stack):
    stack.file.write_text(
        stack.salt
        + """config:
  trainstack:experiment:
    jobs:
      train:
        command: python train.py {{ logdir }}
        memory: 8
        retrys: 2
        code: nowhere
        secrets: {TOKEN: [hunter2]}
"""
    )
    expected = [
        "6: error: jobs.train.command[2]",
        "7: error: jobs.train.memory = 8: has no unit; write 8Gi",
        "8: error: jobs.train.retrys: is not a known key; did you mean `retries`?",
        '9: error: jobs.train.code = "nowhere": is not a folder',
        "10: error: jobs.train.secrets.TOKEN: must be text",
    ]
    for result in (stack.trainstack("check", stack.name, check=False), stack.pulumi("preview", check=False)):
        assert result.returncode != 0
        assert all(f"Pulumi.{stack.name}.yaml:{message}" in result.output for message in expected), (
            result.output
        )
        assert "hunter2" not in result.output
    stack.write({})


def test_a_stack_file_means_the_same_to_check_as_to_pulumi(stack):
    stack.file.write_text(
        stack.salt
        + """config:
  trainstack:experiment:
    tensorboard: false
    jobs:
      base: &base
        code: scripts
        command: [python3, report.py, no, 1e-4, 12:30, 2.5e-7, "010", true]
      train:
        <<: *base
        params: {lr: 1.0, big: 1_000, on: off}
        env: {A: "{{ params.lr }} {{ params.big }} {{ params.on }}"}
"""
    )
    checked = stack.trainstack("check", stack.name).stdout
    stack.up()
    assert f"train: run {stack.runs('train')[0]}" in checked
    stack.wait()
    seen = json.loads((stack.path("output") / "worker-0.json").read_text())
    assert seen["argv"] == ["no", "0.0001", "12:30", "2.5e-07", "010", "true"]
    assert seen["env"]["A"] == "1 1000 off"


def test_an_experiment_in_the_projects_own_config_is_the_same_to_check_as_to_pulumi(stack):
    experiment = {"tensorboard": False, "jobs": {"train": {"command": "true"}}}
    with open(stack.folder / "Pulumi.yaml", "a") as settings:
        yaml.safe_dump({"config": {"trainstack:experiment": {"value": experiment}}}, settings)
    checked = stack.trainstack("check").stdout
    stack.up()
    assert f"train: run {stack.runs('train')[0]}" in checked
