import textwrap
from pathlib import Path

import pytest
import yaml

from tests.support.past_runs import PastRuns
from tests.support.volumes import Volume
from tests.unit.launching import Run
from trainstack.config.problems import ConfigError
from trainstack.config.project import Project
from trainstack.ops.outputs import StackOutputs
from trainstack.planner import load_plan

CLUSTER = {
    "cluster": {"kind": "kubernetes", "context": "lab"},
    "storage": {"kind": "nfs", "server": "10.0.0.2", "path": "/ml"},
}


class Lab:
    """A project on disk, read the way the commands read it."""

    def __init__(self, root):
        self.root = root
        self.write("Pulumi.yaml", "name: lab\nruntime: python\nstackConfigDir: stacks\n")
        self.write("src/train.py", "print('training')\n")

    def write(self, name, content):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def stack(self, experiment, name="dev"):
        """`experiment` is a dict, or YAML text whose first line is the file's third."""
        body = (
            textwrap.dedent(experiment).lstrip("\n")
            if isinstance(experiment, str)
            else yaml.safe_dump(experiment)
        )
        return self.write(
            f"stacks/Pulumi.{name}.yaml",
            "config:\n  trainstack:experiment:\n" + textwrap.indent(body, "    "),
        )

    def experiment_file(self, text, name="dev"):
        """Writes a stack in the new form, in place of any other, and returns its plan."""
        (self.root / f"stacks/Pulumi.{name}.yaml").unlink(missing_ok=True)
        body = textwrap.dedent(text).lstrip("\n") if isinstance(text, str) else yaml.safe_dump(text)
        self.write(f"stacks/{name}.experiment.yaml", body)
        return self.plan(name=name)

    def plan(self, experiment=None, name="dev"):
        if experiment is not None:
            self.stack(experiment, name)
        return load_plan(Project.find(self.root), name)

    def errors(self, experiment=None):
        with pytest.raises(ConfigError) as caught:
            self.plan(experiment)
        return [str(problem) for problem in caught.value.problems if not problem.warning]

    def on_cluster(self, experiment=None, **job):
        """The plan of one job, `train`, on a cluster."""
        train = {"image": "acme/train:1", "command": "python train.py", **job}
        return self.plan({**CLUSTER, "jobs": {"train": train}, **(experiment or {})})


@pytest.fixture
def lab(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Lab(tmp_path)


@pytest.fixture
def run(tmp_path):
    made = Run(tmp_path)
    yield made
    for launcher in made.launchers:
        launcher.terminate()
        launcher.wait()


@pytest.fixture
def volume(lab, monkeypatch):
    """The volume of a stack on this machine, with no Pulumi."""
    context = lab.plan({}).context
    top = Path(context.layout.volume_root)
    top.mkdir(parents=True)
    return Volume(StackOutputs(context, [], {}), top, monkeypatch)


@pytest.fixture
def past(lab, monkeypatch):
    made = PastRuns(lab, monkeypatch)
    yield made
    for launcher in made.launchers:
        launcher.terminate()
        launcher.wait()
