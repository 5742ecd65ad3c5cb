import json
from types import SimpleNamespace

import pytest
import yaml
from typer.testing import CliRunner

from tests.support.stack import ROOT
from trainstack.cli import app
from trainstack.config.problems import ConfigError
from trainstack.scaffold import project
from trainstack.scaffold.stack import without_secrets


def trainstack(*arguments):
    result = CliRunner().invoke(app, arguments, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.output


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_a_new_project_and_its_new_stacks_pass_check(tmp_path, monkeypatch):
    folder = tmp_path / "My Expériments"
    trainstack("init", str(folder))
    monkeypatch.chdir(folder)
    trainstack("new", "fresh")
    trainstack("new", "copy", "--from", "quickstart")
    assert trainstack("check").count(": ok, on this machine") == 3
    assert yaml.safe_load((folder / "Pulumi.yaml").read_text())["name"] == "my-experiments"
    assert "team: research" in (folder / "stacks/Pulumi.fresh.yaml").read_text()
    for name in (".github/workflows/preview.yml", "trainer/train.py", "trainer/Dockerfile"):
        assert (folder / name).read_bytes() == (ROOT / name).read_bytes()
    for file in folder.glob("stacks/**/*.yaml"):
        schema = file.read_text().splitlines()[0].removeprefix("# yaml-language-server: $schema=")
        kind = "team" if file.parent.name == "teams" else "stack"
        assert json.loads((file.parent / schema).read_text())["title"] == f"A trainstack {kind}"


@pytest.mark.parametrize(
    ("taken", "said"),
    [
        ("Pulumi.yaml", "trainstack new"),
        ("trainer/train.py", "would overwrite"),
        ("stacks", "cannot be written"),
    ],
)
def test_init_writes_nothing_if_something_is_in_the_way(tmp_path, taken, said):
    (tmp_path / taken).parent.mkdir(exist_ok=True)
    (tmp_path / taken).write_text("mine")
    with pytest.raises(ConfigError, match=said):
        trainstack("init", str(tmp_path))
    assert contents(tmp_path) == {tmp_path / taken: b"mine"}


def test_init_keeps_a_gitignore_and_says_what_to_add(tmp_path):
    (tmp_path / ".gitignore").write_text("mine")
    assert "Add to it: .venv/" in trainstack("init", str(tmp_path))
    assert (tmp_path / ".gitignore").read_text() == "mine"


GIT = {"vcs_info": {"vcs": "git", "commit_id": "abc"}}


@pytest.mark.parametrize(
    ("record", "source"),
    [
        ({"url": "https://me:p@ss@example.com/t.git", **GIT}, "git+https://example.com/t.git@abc"),
        ({"url": "https://token@example.com/t.git", **GIT}, "git+https://example.com/t.git@abc"),
        (
            {"url": "ssh://git@example.com/t", "subdirectory": "a", **GIT},
            "git+ssh://git@example.com/t@abc#subdirectory=a",
        ),
        ({"url": "https://example.com/t.whl?signature=secret"}, "https://example.com/t.whl"),
        ({"url": "file:///my%20wheels/t.whl"}, "file:///my%20wheels/t.whl"),
        ({}, None),
    ],
)
def test_requirements_name_this_copy_without_credentials(tmp_path, monkeypatch, record, source):
    installed = SimpleNamespace(read_text=lambda _: json.dumps(record))
    monkeypatch.setattr(project.metadata, "distribution", lambda _: installed)
    trainstack("init", str(tmp_path))
    wanted = f"trainstack[train] @ {source}" if source else "# trainstack[train] @ git+URL"
    assert (tmp_path / "requirements.txt").read_text() == f"{wanted}\n"


SEALED = """\
encryptionsalt: v1:salt
config:
  trainstack:experiment:
    jobs:
      train:
        command: python train.py  # the baseline, é
        params: {version: "1.10"}
        secrets:
          TOKEN:
            secure: v1:sealed
          # kept elsewhere
          THEIRS: {config: theirs}
      test: {command: "true", secrets: {A: {secure: "v1:sealed"}, B: {config: b}, C: {secure: "v1:sealed"}}}
    tensorboard:
      password:
        secure: v1:sealed
  lab:token:
    secure: v1:sealed
secretsprovider: awskms://alias/pulumi
encryptedkey: sealed"""


def test_a_copy_keeps_comments_and_drops_what_it_cannot_decrypt(lab):
    lab.write("stacks/Pulumi.dev.yaml", SEALED)
    said = trainstack("new", "next", "--from", "dev")
    copy = (lab.root / "stacks/Pulumi.next.yaml").read_text()
    assert not any(word in copy for word in ("sealed", "salt", "awskms", "secure"))
    assert all(text in copy for text in ("# the baseline, é", "# kept elsewhere", '"1.10"'))
    assert {name: list(job.config.secrets) for name, job in lab.plan(name="next").jobs.items()} == {
        "train": ["THEIRS"],
        "test": ["B"],
    }
    assert "--secret --path trainstack:experiment.jobs.train.secrets.TOKEN\n" in said
    assert "--secret --path lab:token\n" in said


def test_secrets_behind_aliases_and_in_lists_are_dropped_too():
    copy = without_secrets("a: &s {secure: sealed}\nb: {c: *s, d: '1.10', e: 2}\nf:\n- secure: sealed\n- g\n")
    assert yaml.safe_load(copy) == {"b": {"d": "1.10", "e": 2}, "f": ["g"]}


def test_a_python_stack_is_copied_as_python(lab):
    source = "from trainstack import ExperimentConfig\nexperiment = ExperimentConfig()\n"
    lab.write("stacks/typed.py", source)
    lab.write("stacks/Pulumi.typed.yaml", "encryptionsalt: v1:salt\n")
    trainstack("new", "next", "--from", "typed")
    assert [(file.name, file.read_text()) for file in lab.root.glob("stacks/*next*")] == [("next.py", source)]


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["dev"], "already"),
        (["DEV"], "already"),
        (["../up"], "cannot name a stack"),
        (["next", "--from", "devv"], "did you mean `dev`"),
        (["next", "--team", "vision"], "there is no team"),
    ],
)
def test_new_refuses_and_writes_nothing(lab, arguments, said):
    lab.stack({})
    before = contents(lab.root)
    with pytest.raises(ConfigError, match=said):
        trainstack("new", *arguments)
    assert contents(lab.root) == before
