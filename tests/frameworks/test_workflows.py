"""The workflows pass actionlint, and the preview's shell steps run as they would on a runner."""

import json
import os
import subprocess
import sys

import pytest
import yaml

from tests.support.git import commit, git
from tests.support.stack import ROOT, Stack
from tests.tools import workflow_tools_bin

WORKFLOWS = sorted(ROOT.glob(".github/workflows/*.yml"))
JOBS = yaml.safe_load((ROOT / ".github/workflows/preview.yml").read_text())["jobs"]
# Keeps a pull request's comments in a file, and lists them one to a page.
GH = """
import json, pathlib, sys
store, words = pathlib.Path(sys.argv[0]).with_name("comments.json"), sys.argv[1:]
comments = json.loads(store.read_text())
(path,) = [word.removeprefix("repos/acme/lab/issues/") for word in words if word.startswith("repos/")]
if "--paginate" in words and path == "7/comments":
    sys.exit(print(*(json.dumps([comment]) for comment in comments)))
body = pathlib.Path(words[words.index("--field") + 1].removeprefix("body=@")).read_text()
if "POST" in words and path == "7/comments":
    comments.append({"id": len(comments), "user": {"login": "github-actions[bot]"}, "body": body})
elif "PATCH" in words:
    comments[int(path.removeprefix("comments/"))]["body"] = body
store.write_text(json.dumps(comments))
"""


def test_actionlint_finds_nothing():
    tools = workflow_tools_bin()
    command = [tools / "actionlint", f"-shellcheck={tools / 'shellcheck'}", *WORKFLOWS]
    done = subprocess.run(command, capture_output=True, text=True)
    assert len(WORKFLOWS) == 2
    assert done.returncode == 0, done.stdout + done.stderr


def test_no_value_is_pasted_into_a_script_and_only_the_comment_can_write():
    for file in WORKFLOWS:
        workflow = yaml.safe_load(file.read_text())
        for name, job in workflow["jobs"].items():
            assert not any("${{" in step.get("run", "") for step in job["steps"])
            writes = "write" in job.get("permissions", workflow["permissions"]).values()
            assert writes == (name == "comment")
    assert not any("uses" in step for step in JOBS["comment"]["steps"])
    assert "secrets." not in json.dumps(JOBS["diff"])


class Runner:
    def __init__(self, stack, folder):
        self.stack, self.folder = stack, folder
        folder.mkdir()
        (folder / "gh").write_text(f"#!{sys.executable}\n{GH}")
        (folder / "gh").chmod(0o755)
        # Someone who quotes the marker must not have their comment edited.
        self.comments = folder / "comments.json"
        self.comments.write_text('[{"id": 0, "user": {"login": "user"}, "body": "<!-- trainstack-diff -->"}]')

    def step(self, job, name, **given):
        (step,) = [step for step in JOBS[job]["steps"] if step.get("name") == name]
        assert given.keys() <= step.get("env", {}).keys()
        output = self.folder / "output"
        output.write_text("")
        env = {
            **os.environ,
            **dict.fromkeys(step.get("env", {}), ""),
            **self.stack.env,
            "PATH": f"{self.folder}:{self.stack.env['PATH']}:{workflow_tools_bin()}",
            "RUNNER_TEMP": str(self.folder),
            "GITHUB_OUTPUT": str(output),
            "GITHUB_STEP_SUMMARY": str(self.folder / "summary"),
            "GITHUB_REPOSITORY": "acme/lab",
            **given,
        }
        command = ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", step["run"]]
        folder = self.folder if "working-directory" in step else self.stack.folder
        done = subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True)
        done.outputs = dict(line.split("=", 1) for line in output.read_text().splitlines())
        return done

    def comment(self, diff):
        done = self.step("comment", "Comment", COMMENT=diff.outputs["comment"], NUMBER="7")
        assert done.returncode == 0, done.stderr
        return [comment["body"] for comment in json.loads(self.comments.read_text())]


@pytest.fixture
def runner(tmp_path):
    stack = Stack(tmp_path)
    add(stack, "untouched", "true")
    stack.write({"jobs": {"train": {"command": "echo 1"}}})
    commit(stack.folder)
    return Runner(stack, tmp_path / "runner")


def add(stack, name, command):
    experiment = {"tensorboard": False, "jobs": {"train": {"command": command}}}
    file = stack.file.with_name(f"Pulumi.{name}.yaml")
    file.write_text(yaml.safe_dump({"config": {"trainstack:experiment": experiment}}))


def test_one_comment_follows_the_pull_request(runner, tmp_path):
    stack = runner.stack
    commit(stack.folder)
    assert len(runner.comment(runner.step("diff", "Diff"))) == 1

    for word in ("$(touch pwned)", "`touch pwned`"):
        stack.write({"jobs": {"train": {"command": ["echo", word]}}})
        commit(stack.folder)
        diff = runner.step("diff", "Diff")
        theirs, ours = runner.comment(diff)
        assert diff.returncode == 0 and word in ours and theirs == "<!-- trainstack-diff -->"
    assert ours in (runner.folder / "summary").read_text()
    assert not list(tmp_path.rglob("pwned"))
    assert runner.step("diff", "Diff", STRICT="true").returncode == 3

    add(stack, "broken", "")
    commit(stack.folder)
    diff = runner.step("diff", "Diff")
    assert diff.returncode == 1 and diff.outputs["stacks"] == "[]"
    assert "has mistakes" in runner.comment(diff)[1]
    assert runner.step("diff", "Check").returncode == 1


def test_a_refusal_is_named_as_one(runner):
    stack = runner.stack
    stack.up({"jobs": {"train": {"command": "sleep 600", "protectRunning": True}}})
    stack.write({"jobs": {"train": {"command": "sleep 601", "protectRunning": True}}})
    preview = runner.step("preview", "Preview", STACKS=json.dumps([stack.name]))
    stack.destroy()
    log, _, last = preview.stdout.partition("::endgroup::")
    assert preview.returncode == 1 and "would be abandoned: `command` differs" in log
    assert f"::error::protectRunning would refuse to update {stack.name}" in last


def test_touched_and_added_stacks_are_previewed(runner, tmp_path):
    stack, origin = runner.stack, runner.stack.folder
    stack.write({"jobs": {"train": {"command": "echo 2"}}})
    add(stack, "added", "echo 3")
    experiment = {"edition": 2, "tensorboard": False, "jobs": {"train": {"command": "echo 4"}}}
    # Pulumi has never seen this one, so it has no Pulumi.<stack>.yaml.
    stack.file.with_name("fresh.experiment.yaml").write_text(yaml.safe_dump(experiment))
    add(stack, "$(touch pwned) x", "true")
    commit(origin)
    stack.folder = tmp_path / "clone"
    git(tmp_path, "clone", "--depth=2", origin.as_uri(), stack.folder)

    stacks = runner.step("diff", "Diff").outputs["stacks"]
    assert json.loads(stacks) == ["$(touch pwned) x", "added", "fresh", stack.name]
    preview = runner.step("preview", "Preview", STACKS=stacks)
    refused, added, fresh, touched = preview.stdout.split("::group::")[1:]
    assert "::error::" in refused and preview.returncode == 1 and not list(tmp_path.rglob("pwned"))
    for log in (added, fresh, touched):
        assert "to create" in log and "::error::" not in log, preview.stdout + preview.stderr
    assert [known["name"] for known in json.loads(stack.pulumi("stack", "ls", "--json").stdout)] == [
        stack.name
    ]
