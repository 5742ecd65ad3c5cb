"""`pin` and `rerun` change what they must in a stack's file, and no other byte."""

import codecs
import re
import shutil

import pytest
import yaml

from tests.unit.conftest import CLUSTER
from trainstack.config.loading.yaml_edit import flow, with_key
from trainstack.config.loading.yaml_file import read_yaml
from trainstack.config.parameters import as_text, without_spelling
from trainstack.config.project import Project
from trainstack.ops.pin import pin_keys
from trainstack.ops.rerun import repeating
from trainstack.ops.stack_file import StackFile
from trainstack.ops.state import LiveError
from trainstack.resources import resources_of

PIN = "a123456789abcdef"
# The text under `jobs:`. What is [[old|new]] is all that changes when `train` is pinned.
CASES = {
    "a bare path": "  train:  # żółć 🚀\n    code: [[src|{path: src, pin: PIN}]]  # here\n    command: x\n",
    "a quoted path": "  train: {command: x, code: [['src'|{path: src, pin: PIN}]]}\n",
    "a folded path": "  train:\n    code: [[>-\n      src|{path: src, pin: PIN}]]\n    command: x\n",
    "flow": "  train: {command: x, code: { path: src[[|, pin: PIN]], }}\n",
    "a block": "  train:\n    code:\n        path: src # a[[|\n        pin: PIN]]\n\n    # b\n    command: x\n",
    "a list last": "  train:\n    command: x\n    code:\n      path: src\n      exclude:\n      - a[[|\n      pin: PIN]]",
    "an old pin": "  train: {command: x, code: {pin: [['0000000000000000'|PIN]], path: src}}\n",
    "an alias": "  a: {command: x, code: &c {path: src}}\n  train: {command: x, code: [[*c|{<<: *c, pin: PIN}]]}\n",
    "an alias of a path": "  a: {command: x, code: &c src}\n  train: {command: x, code: [[*c|{path: src, pin: PIN}]]}\n",
    "an anchor": "  train: {command: x, code: &c [[src|{path: src, pin: PIN}]]}\n  a: {command: x, code: [[*c|src]]}\n",
    "a merge": "  a: &a {command: x, code: src}\n  train:\n    <<: *a[[|\n    code: {path: src, pin: PIN}]]\n",
    "a job's alias": "  a: &a {command: x, code: src}\n  train: [[*a|{<<: *a, code: {path: src, pin: PIN}}]]\n",
    "a job that others merge": (
        "  train: &t\n    command: x\n    code: [[src|{path: src, pin: PIN}]]\n"
        "  a:\n    <<: *t[[|\n    code: src]]\n  b: [[*t|{<<: *t, code: src}]]\n"
    ),
    "the team's": "  train:\n    script: |+\n      x\n\n[[|    code: {path: src, pin: PIN}\n]]  a: {}\nteam: t\n",
    "the team's, and no key": "  train:[[| {code: {path: src, pin: PIN}}]] # all\nteam: t\n",
    "text that ends the file": "  train:\n    [[|code: {pin: PIN}\n    ]]script: |\n      x",
}
ENCODINGS = {
    "plain": str.encode,
    "windows": lambda text: codecs.BOM_UTF8 + text.replace("\n", "\r\n").encode(),
    "old Mac": lambda text: text.replace("\n", "\r").encode(),
    "utf-16": lambda text: text.encode("utf-16"),
}


def sides(case):
    pattern = re.compile(r"\[\[(.*?)\|(.*?)]]", re.DOTALL)
    return pattern.sub(r"\1", case), pattern.sub(r"\2", case).replace("PIN", PIN)


def pin(lab, keys=None):
    file = StackFile(Project.find(lab.root), "dev")
    file.set_code("train", keys or {"pin": PIN})
    file.plan()
    file.save()


@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize("case", CASES)
def test_a_pin_changes_only_what_it_must(lab, case, encoding):
    lab.write("stacks/teams/t.yaml", "defaults: {job: {code: src, command: x}}")
    before, after = map(ENCODINGS[encoding], sides(f"# Ours\nedition: 2\njobs:\n{CASES[case]}"))
    file = lab.write("stacks/dev.experiment.yaml", before)
    file.chmod(0o640)
    pin(lab)
    assert file.read_bytes() == after
    assert [name for name, job in lab.plan().jobs.items() if job.is_pinned] == ["train"]
    assert file.stat().st_mode & 0o777 == 0o640


def test_pulumis_own_file_keeps_its_secrets_and_a_link_stays_one(lab):
    before, after = sides(
        "encryptionsalt: v1:abc\nconfig:\n  trainstack:experiment:\n    jobs:\n      train:\n"
        "        code: [[src|{path: src, pin: PIN}]]\n        command: x\n        params: {a: 1.0}\n"
        "        secrets:\n          TOKEN:\n            secure: v1:xyz==\n"
    )
    real = lab.write("stacks/real.txt", before)
    (lab.root / "stacks/Pulumi.dev.yaml").symlink_to(real)
    pin(lab)
    assert real.read_text() == after


def test_an_edit_that_makes_a_mistake_is_not_written_and_an_old_mistake_is_no_obstacle(lab):
    text = "edition: 2\njobs:\n  train: {command: x, code: gone}\n  other: {command: x, code: gone}\n"
    file = lab.write("stacks/dev.experiment.yaml", text)
    with pytest.raises(LiveError, match=r"left as it was(.|\n)*code.pin = \"abc\": is no code's digest"):
        pin(lab, {"pin": "abc"})
    assert file.read_text() == text
    pin(lab)
    assert PIN in file.read_text()


def test_an_anchor_that_is_shared_outside_the_jobs_is_left_to_the_user(lab):
    text = "edition: 2\njobs:\n  train: {command: x, code: &c src, env: {A: *c}}\n"
    file = lab.write("stacks/dev.experiment.yaml", text)
    with pytest.raises(LiveError, match=f"yourself:\n  train:\n    code: {{path: src, pin: {PIN}}}"):
        pin(lab)
    assert file.read_text() == text


@pytest.mark.parametrize(
    "text",
    [
        "1234567890123456",
        "12e4567890123456",
        "0b01010101010101",
        "010",
        "no",
        "~",
        "a, b",
        "a: #b",
        "",
        '\n\t"🚀\x7f\u2028',
    ],
)
def test_text_stays_text(text):
    written = flow({"a": text})
    assert read_yaml(written.encode(), "").data == yaml.safe_load(written) == {"a": text}


@pytest.mark.parametrize("edition", [1, 2])
@pytest.mark.parametrize("place", [{}, CLUSTER], ids=["local", "cluster"])
@pytest.mark.parametrize("big", [False, True])
def test_a_pin_keeps_every_name_and_needs_no_working_tree(lab, monkeypatch, edition, place, big):
    if big:
        monkeypatch.setattr("trainstack.plan.code.packed._ARCHIVE_BYTES", 1)
    job = {"image": "a:1", "command": "x", "code": "src", "sweep": {"a": [1, 2]}}
    plan = lab.experiment_file({"edition": edition, **place, "jobs": {"train": job}})
    assert plan.jobs["train"].code_is_big == big
    names = [(each.key, each.run) for each in resources_of(plan)]
    pin(lab, pin_keys(plan.jobs["train"].code_digest, big))
    shutil.rmtree(lab.root / "src")
    assert [(each.key, each.run) for each in resources_of(lab.plan())] == names


@pytest.mark.parametrize(
    ("typed", "value"),
    [
        *(
            ("1e-4", 0.0001),
            ("False", False),
            ("null", None),
            ("[1, a]", [1, "a"]),
            ('"1"', "1"),
            ("010", "010"),
        ),
        *(
            (text, text)
            for text in ("", "a b", "1,2", "1,", "a: b", "{{ x }}", "1 # a", "*a", "&a 1", "[", "it's")
        ),
    ],
)
def test_a_value_of_set_arrives_as_typed(lab, typed, value):
    lab.write("stacks/dev.experiment.yaml", "edition: 2\n")
    record = {"config": {"command": "x"}, "params": {"a": 1}, "params_text": {"a": "1"}}
    file = StackFile(Project.find(lab.root), "dev")
    file.add_job("again", repeating(record, {"a": typed}, as_yaml=True), {})
    arrived = file.plan().jobs["again"].runs[0].params["a"]
    assert without_spelling(arrived) == value
    assert isinstance(value, str | list) or as_text(arrived) == typed


def test_a_new_job_comes_after_the_last_ones_comments():
    text = "jobs:\n  a:\n    command: x\n    # retries: 3\n# the end\n"
    assert with_key(text, ("jobs", "b"), 1, {}) == text.replace("# the end", "  b: 1\n# the end")
