"""`cp`, `logs` and `retry --fresh` in this process, on a real target and agent."""

import json
import os
from dataclasses import replace

import pytest
from typer.testing import CliRunner

from trainstack.cli import app
from trainstack.ops import outputs as outputs_module
from trainstack.ops.state import DeployedRun, LiveError


class Volume:
    """A stack's volume, and the commands with outputs that name as many runs as a test needs."""

    def __init__(self, outputs, top, monkeypatch):
        """`top` is the volume's top on this machine."""
        self.outputs, self.top = outputs, top
        monkeypatch.setattr(outputs_module, "fetch_outputs", lambda *_: self.outputs)
        monkeypatch.chdir(outputs.context.project.root)

    def add_runs(self, count):
        """Returns the path of each run's first console file, whose folders are not there yet."""
        layout, runs = self.outputs.context.layout, []
        for number in range(count):
            name = f"{'rate=0.001,' * 6}{number:04}"
            *folders, state = (
                layout.folder(kind, "train", name) for kind in ("logs", "checkpoints", "output", "runs")
            )
            runs.append(DeployedRun("train", name, {}, *folders, "data", state, [f"train-{number}"], []))
        self.outputs = replace(self.outputs, runs=runs)
        return [
            self.top / os.path.relpath(run.state_dir, layout.volume_root) / "console/worker-0.log"
            for run in runs
        ]

    def run(self, *arguments, answer=None):
        result = CliRunner().invoke(app, arguments, input=answer, catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return result

    def error(self, *arguments):
        with pytest.raises(LiveError) as caught:
            self.run(*arguments)
        return str(caught.value)

    def lines(self, *arguments):
        printed = self.run("logs", "--json", *arguments).stdout
        return [json.loads(line)["line"] for line in printed.splitlines()]


def write(path, content=""):
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("ab") as file:
        file.write(content.encode() if isinstance(content, str) else content)
    return path
