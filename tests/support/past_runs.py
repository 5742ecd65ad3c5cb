"""Runs that real launchers have left on a local volume, with the records that `up` gives them, and no Pulumi."""

import json
import os
import subprocess
import sys
from pathlib import Path

from tests.support.stack import until
from tests.support.volumes import Volume
from trainstack import runtime
from trainstack.deploy.local import _write_files
from trainstack.ops import outputs
from trainstack.plan.record import records_of
from trainstack.resources import resources_of

WORK = """
echo "at $TRAINSTACK_PARAMS"
head -c 3000 /dev/zero > "$TRAINSTACK_CHECKPOINT_DIR/weights"
echo "{\\"loss\\": ${TRAINSTACK_PARAMS_LOSS:-1}}" > "$TRAINSTACK_OUTPUT_DIR/metrics.json"
"""


class PastRuns(Volume):
    """The commands on a stack that is not up."""

    def __init__(self, lab, monkeypatch):
        def not_up(*_):
            raise outputs.NotUp("the stack is not up")

        self.lab, self.launchers = lab, []
        self.top = lab.root / ".trainstack/volume"
        monkeypatch.setattr(outputs, "fetch_outputs", not_up)
        lab.write("src/work.sh", WORK)

    def start(self, job="train", stack="dev", experiment=None, **keys):
        """Plans one job, and starts a launcher for each run. Returns the runs."""
        config = {"code": "src", "command": "sh work.sh", **keys}
        whole = {"edition": 2, "tensorboard": False, "jobs": {job: config}, **(experiment or {})}
        plan = self.lab.experiment_file(whole, stack)
        records = records_of(plan.jobs[job], plan.context)
        for process in resources_of(plan):
            _write_files(plan.context, process.stored_code)
            (role,) = process.body["spec"]["roles"]
            network = {"host": "127.0.0.1", "port": 0, "step": 1, "interface": "lo"}
            spec = {**role["launch"], "generation": process.key.name, "network": network}
            own = {"INDEX": "0", "OWNER": "local", "RECORD": json.dumps(records[process.run])}
            env = os.environ | role["env"] | {f"TRAINSTACK_{key}": value for key, value in own.items()}
            command = [
                sys.executable,
                "-I",
                "-S",
                Path(runtime.__file__).parent,
                "launcher",
                json.dumps(spec),
            ]
            self.launchers.append(subprocess.Popen(command, env=env))
        return plan.jobs[job].runs

    def train(self, *arguments, **keys):
        """Returns the name of the first run, once all have ended."""
        runs = self.start(*arguments, **keys)
        for launcher in self.launchers[-len(runs) :]:
            launcher.wait()
        return runs[0].name

    def going(self, **keys):
        """Returns the name and the launcher of a run that does not end by itself."""
        (run,) = self.start(command=None, script="sh work.sh; exec tail --pid=$PPID -f /dev/null", **keys)
        until(lambda: Path(run.folders["output_dir"], "metrics.json").exists(), interval=0.02)
        until(lambda: list(Path(run.state_dir).glob("attempts/*.json")), interval=0.02)
        return run.name, self.launchers[-1]

    def run(self, command, *arguments, **options):
        return super().run(command, "--stack=dev", *arguments, **options)

    def listed(self, *arguments):
        return json.loads(self.run("runs", "--json", *arguments).stdout)

    def path(self, kind, run, job="train"):
        return self.top / "lab/dev" / kind / job / run

    def files(self):
        found = (path for path in self.top.rglob("*") if path.is_file() and ".cache" not in path.parts)
        return {path: path.read_bytes() for path in found}
