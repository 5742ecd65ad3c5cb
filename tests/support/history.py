"""A stack's past runs, on every target."""

import json
import time

from tests.support.git import commit
from tests.support.stack import until

EXPERIMENT = """
edition: 2
tensorboard: false
labels: {{cost-center: 0471}}
jobs:
  train:
    image: {image}
    code: scripts
    command: python3 scored.py {{{{ params.lr }}}} {{{{ params.ending }}}} {seconds}
    params: {{lr: {lr}, ending: {ending}}}
    metric: {{name: score, goal: max}}
    secrets: {{TOKEN: {{config: token}}}}
    memory: 200Mi
    protectRunning: false
"""


def listed(stack, *arguments):
    return json.loads(stack.trainstack("runs", "--json", *arguments).stdout)


class History:
    def left_behind(self, stack):
        return stack.processes()

    def test_every_run_is_listed_read_and_pruned_after_destroy(self, stack, a_gpu):
        def up(lr, ending="well", seconds=0):
            text = EXPERIMENT.format(image=stack.image or "none", lr=lr, ending=ending, seconds=seconds)
            stack.write_experiment_file(text + a_gpu)
            stack.up()
            return stack.runs("train")[0]

        stack.pulumi("config", "set", "--secret", "token", "hunter2")
        script = stack.folder / "scripts/scored.py"
        first = commit(stack.folder)
        names = [up(0.1)]
        stack.wait()
        assert "score=1 " in stack.trainstack("status").stdout
        script.write_text(f"{script.read_text()}# tuned\n")
        names.append(up(0.2, "crash"))
        stack.wait(check=False)
        second = commit(stack.folder)
        stack.assert_up_changes_nothing()
        names.append(up(0.3, seconds=600))
        until(stack.console)
        assert [run["state"] for run in listed(stack)] == ["succeeded", "failed", "running"]
        began = time.time()
        names.append(up(0.4, "memory", seconds=20))
        stack.wait(check=False)
        at_most = (time.time() - began) / 3600
        truth = float((stack.path("output") / "seconds.txt").read_text()) / 3600
        names.append(up("5e-1"))
        stack.wait()
        stack.destroy()

        runs = listed(stack)
        assert [run["run"] for run in runs] == names
        seen = [
            (run["state"], run["params"]["lr"], run["metrics"], run["commit"], run["dirty"], run["current"])
            for run in runs
        ]
        assert seen == [
            ("succeeded", 0.1, {"score": 1}, first, False, False),
            ("failed", 0.2, {"score": 2}, first, True, False),
            ("stopped", 0.3, {"score": 3}, second, False, False),
            ("failed", 0.4, {"score": 4}, second, False, False),
            ("succeeded", 0.5, {"score": 5}, second, False, True),
        ]
        # A busy machine may write the last sign of life late.
        assert 0.85 * truth < runs[3]["gpu_hours"] < at_most
        print("GPU hours against the script's own clock:", runs[3]["gpu_hours"] / truth)
        assert runs[0]["labels"] == {"cost-center": "0471"}
        assert not any(b"hunter2" in content for content in stack.files().values())

        assert stack.trainstack("logs", names[0][:5]).stdout == "[worker-0] training at 0.1\n"
        stack.trainstack("cp", f"output:train/{names[1][:5]}/metrics.json", "old.json")
        assert json.loads((stack.folder / "old.json").read_text()) == {"score": 2}
        assert "\n+# tuned" in stack.trainstack("show", *names[:2]).stdout

        stack.trainstack("prune", "--yes", *names[:2])
        assert [stack.path("checkpoints", run=name).exists() for name in names] == [False] * 2 + [True] * 3
        until(lambda: not self.left_behind(stack))

        script.write_text(script.read_text().removesuffix("# tuned\n"))
        assert up(0.1) == names[0]
        assert f"were pruned; `trainstack retry train/{names[0]} --fresh`" in stack.wait(check=False).stderr
        assert "cannot resume" in stack.trainstack("retry", check=False).stderr
        stack.trainstack("retry", names[0][:5], "--fresh")
        stack.wait()
        assert (stack.path("checkpoints") / "weights.bin").exists()
        assert [run["metrics"]["score"] for run in listed(stack)] == [1, 2, 3, 4, 5, 1]
