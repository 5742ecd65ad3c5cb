"""A pinned job is immune to the working tree, on every target."""

import json
import re
import shutil

from tests.support.behaviour import assert_still_first_process, writers
from tests.support.git import commit
from tests.support.stack import until
from tests.support.upgrades import Installation

# Says which code it is, at every start.
SCRIPT = "cat README.md; ls -d */ || true; python3 tick.py"


def write_code(stack, name, readme):
    folder = stack.folder / name
    (folder / "results").mkdir(parents=True, exist_ok=True)
    shutil.copy(stack.folder / "scripts/tick.py", folder)
    (folder / "README.md").write_text(f"{readme}\n")
    return folder


def job(stack, **keys):
    """A job as one line of YAML."""
    return json.dumps({"image": stack.image or "a:1", **keys})


def objects(stack):
    return {run: details["objects"] for run, details in stack.outputs["runs"].items()}


class Pins:
    """A target's class adds `make_big` and `evict`."""

    def make_big(self, folder):
        raise NotImplementedError

    def evict(self, stack):
        """Ends the process of `train` from outside."""
        raise NotImplementedError

    def test_pinned_code_small_or_big_outlives_the_tree_and_the_stack(self, stack):
        write_code(stack, "small", "small code")
        self.make_big(write_code(stack, "big", "big code"))
        jobs = "".join(f"  {name}: {job(stack, code=name, script=SCRIPT)}\n" for name in ("small", "big"))
        file = stack.write_experiment_file(f"edition: 2\ntensorboard: false\njobs:\n{jobs}")
        stack.up()
        before = objects(stack)
        for name in ("small", "big"):
            until(lambda name=name: writers(stack.path("checkpoints", name)))
            shutil.rmtree(stack.folder / name)
            assert "is pinned to" in stack.trainstack("pin", name).stdout
        assert "already pinned" in stack.trainstack("pin", "big").stdout
        assert stack.trainstack("check").stdout.count("code pinned to") == 2
        stack.assert_up_changes_nothing()
        assert_still_first_process(stack.path("checkpoints", "small"))

        # Nothing but the volume has the code now. The digest alone is enough, for big code too.
        stack.destroy()
        small, big = re.findall(r'pin: "?(\w+)', file.read_text())
        bare = job(stack, code={"pin": big}, script="cat README.md; ls -d */")
        file.write_text(file.read_text().replace("jobs:\n", f"jobs:\n  bare: {bare}\n"))
        stack.up()
        assert objects(stack).items() > before.items()
        for name in ("small", "big"):
            until(lambda name=name: stack.console(name).count(f"{name} code\nresults/\n") == 2)
        until(lambda: stack.console("bare") == "big code\nresults/\n")

        typo = job(stack, code={"pin": small[::-1]}, command="true")
        file.write_text(file.read_text().replace("jobs:\n", f"jobs:\n  typo: {typo}\n"))
        refused = stack.pulumi("up", "--yes", "--skip-preview", check=False)
        assert refused.returncode and f"the pinned code {small[::-1]} is not on the volume" in refused.output

    def test_a_dirty_trial_is_repeated_from_a_tree_that_has_moved_on(self, stack):
        code = write_code(stack, "src", "committed")
        commit(code)
        write_code(stack, "src", "dirty")
        script = "cat README.md; ls -d */; cat tick.py; echo {{ params.lr }} {{ params.tag }} $API_KEY"
        train = job(stack, code="src", script=script, env={"API_KEY": "k1"}, maxParallel=2)
        train = train[:-1] + ', params: {tag: "010"}, sweep: {lr: [1e-4, 1.0]}}'
        file = stack.write_experiment_file(f"edition: 2\ntensorboard: false\njobs:\n  train: {train}\n")
        stack.up()
        stack.wait()
        trial = next(run for run in stack.runs("train") if "1e-4" in run)
        printed = (stack.path("runs", "train", trial) / "console/worker-0.log").read_text()
        assert printed.startswith("dirty\nresults/\n") and printed.endswith("1e-4 010 k1\n")

        write_code(stack, "src", "moved on")
        (code / "results").rmdir()
        file.write_text(file.read_text().replace("1e-4, 1.0", "5").replace("ls -d */; ", ""))
        stack.up()
        assert "warning" not in stack.trainstack("rerun", trial[-8:], "--as", "again").output
        stack.destroy()
        stack.trainstack("rerun", f"train/{trial}", "--as", "faster", "--set", "lr=3e-4")
        stack.up()
        stack.wait()
        assert stack.console("again") == printed
        assert stack.console("faster") == printed.replace("1e-4", "3e-4")

    def test_a_run_of_0_1_0_that_is_pinned_resumes_with_its_old_code(self, stack, tmp_path):
        installation = Installation(tmp_path / "installed")
        stack.env["PYTHONPATH"] = str(installation.path)
        shutil.copy(installation.program, stack.folder)
        write_code(stack, "src", "old code")
        stack.up(
            {
                "jobs": {
                    "train": {"code": "src", "command": ["sh", "-c", "cat README.md; exec python3 tick.py"]}
                }
            }
        )
        folder, before = stack.path("checkpoints"), objects(stack)
        until(lambda: writers(folder))
        installation.upgrade()

        write_code(stack, "src", "new code")
        assert "would be abandoned: README.md differs\n" in stack.pulumi("preview").output
        assert "has no record" in stack.trainstack("rerun", "train", "--as", "again", check=False).stderr
        stack.trainstack("pin", "train")
        assert len(list((folder.parents[2] / "code").glob("*.tar.gz"))) == 1
        stack.up()
        assert objects(stack) == before
        assert_still_first_process(folder)
        self.evict(stack)
        until(lambda: len(writers(folder)) == 2)
        until(lambda: stack.console().count("old code") == 2)
        assert "new code" not in stack.console()
        self.and_then(stack)

    def and_then(self, stack):
        """What else a target does to that run."""
