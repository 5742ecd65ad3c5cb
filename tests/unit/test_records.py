"""What is recorded of a run."""

import json

import pytest

from tests.support.git import commit, git
from tests.unit.conftest import CLUSTER
from trainstack.plan.record import records_of


def record(plan):
    return next(iter(records_of(plan.jobs["train"], plan.context).values()))


def test_no_secret_is_recorded(lab):
    plan = lab.on_cluster(
        secrets={"A": "hunter2", "B": {"config": "b"}},
        env={"HF_TOKEN": "hunter2", "WANDB_API_KEY": "hunter2", "DB": "pg://me:hunter2@db/x", "TOKENS": 7},
        setup="pip install -i https://me:hunter2@example.com/simple a",
        files=[{"url": "https://example.com/a.bin?signature=hunter2"}],
        podSpec={"containers": [{"name": "main", "env": [{"name": "PASSWORD", "value": "hunter2"}]}]},
    )
    config = record(plan)["config"]
    assert "hunter2" not in json.dumps(record(plan))
    assert config["secrets"] == {"A": "[secret]", "B": {"config": "b"}}
    assert (config["env"]["DB"], config["env"]["TOKENS"]) == ("pg://[secret]@db/x", "7")


@pytest.mark.parametrize(
    ("edit", "dirty"),
    [
        (lambda lab: None, False),
        (lambda lab: lab.write("notes.txt", "outside the code"), False),
        (lambda lab: lab.write("src/ignored.log", "x"), False),
        (lambda lab: lab.write("src/excluded.txt", "x"), False),
        (lambda lab: lab.write("src/train.py", "edited"), True),
        (lambda lab: lab.write("src/new é/a.py", ""), True),
        (lambda lab: (lab.root / "src/other.py").unlink(), True),
        (lambda lab: git(lab.root, "mv", "src/other.py", "src/moved.py"), True),
    ],
)
def test_code_is_dirty_if_what_ships_differs_from_the_commit(lab, edit, dirty):
    lab.write(".gitignore", "*.log\n")
    lab.write("src/other.py", "")
    head = commit(lab.root)
    edit(lab)
    seen = record(lab.on_cluster(code={"path": "src", "exclude": ["excluded.txt"]}))
    assert (seen["commit"], seen["dirty"]) == (head, dirty)


def test_ignored_files_that_ship_are_dirty(lab):
    lab.write(".gitignore", "made/\n")
    lab.write("made/train.py", "")
    commit(lab.root)
    assert record(lab.on_cluster(code="made"))["dirty"] is True


@pytest.mark.parametrize(
    ("url", "recorded"),
    [
        *((f"pg://me:{password}@db/x", "pg://[secret]@db/x") for password in ("p$ss", "p/ss", "p@ss")),
        ("https://token@example.com/a", "https://[secret]@example.com/a"),
        ("git+ssh://git@example.com/a@main", None),
        ("git+https://example.com/a@main", None),
        ("https://me:${TOKEN}@example.com", None),
    ],
)
def test_a_login_in_a_url_is_withheld(lab, url, recorded):
    env = record(lab.on_cluster(env={"A": url, "PGPASSWORD": "x"}))["config"]["env"]
    assert env == {"A": recorded or url, "PGPASSWORD": "[secret]"}


def test_the_commit_is_that_of_ref_and_none_outside_git(lab):
    assert record(lab.on_cluster(code="src"))["commit"] is None
    git(lab.root, "init")
    assert record(lab.on_cluster(code="src"))["commit"] is None
    first = commit(lab.root)
    assert record(lab.on_cluster(code=".", retries=1))["dirty"] is False  # the stack's file is no code
    lab.write("src/train.py", "edited")
    commit(lab.root)
    seen = record(lab.on_cluster(code={"path": "src", "ref": first}))
    assert (seen["commit"], seen["dirty"]) == (first, False)


def test_a_pod_pays_its_share_of_a_node(lab):
    pools = {"a": {"nodeSelector": {"pool": "a"}, "gpu": "a100-40gb", "gpusPerNode": 4, "price": 12}}
    lab.write("stacks/teams/vision.yaml", "{}")
    job = {"image": "a:1", "command": "x", "gpus": 2, "strategy": "parameter-server", "labels": {"a": "job"}}
    stack = {**CLUSTER, "team": "vision", "labels": {"a": "stack", "b": ""}, "pools": pools}
    seen = record(lab.plan({**stack, "jobs": {"train": job}}))
    assert {name: (role["gpus"], role["price"]) for name, role in seen["roles"].items()} == {
        "chief": (2, 6),
        "worker": (2, 6),
        "ps": (0, 0),
    }
    assert (seen["team"], seen["labels"]) == ("vision", {"a": "job", "b": ""})
    assert record(lab.on_cluster(gpus=1))["roles"]["worker"]["price"] is None


def test_the_command_never_sees_the_record(past):
    name = past.train(command="env")
    assert "TRAINSTACK_RECORD" not in (past.path("runs", name) / "console/worker-0.log").read_text()
    assert len(list(past.path("runs", name).glob("records/*"))) == 1
