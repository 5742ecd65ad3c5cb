"""`up` says what it would do to the runs that are there, and refuses to abandon one, on every target."""

import json
import re

from tests.support.behaviour import assert_still_first_process, writers
from tests.support.pins import SCRIPT, job, objects, write_code
from tests.support.stack import until

UP = ("up", "--yes", "--skip-preview")
ABANDONED = r"train/\w+ has run for \d+ (s|min), and would be abandoned: "


def write(stack, edition, **jobs):
    lines = "".join(f"  {name}: {job(stack, **keys)}\n" for name, keys in jobs.items())
    return stack.write_experiment_file(f"edition: {edition}\ntensorboard: false\njobs:  # ours\n{lines}")


def state(stack):
    resources = json.loads(stack.pulumi("stack", "export", "--show-secrets").stdout)["deployment"][
        "resources"
    ]
    return {each["urn"]: (each.get("id"), each.get("inputs")) for each in resources}


def refused(stack, *command):
    result = stack.pulumi(*(command or UP), check=False)
    assert result.returncode and "`protectRunning` refuses" in result.output, result.output
    return result.output


class Protection:
    def test_an_edit_is_refused_until_the_job_is_pinned_or_stopped(self, stack):
        write_code(stack, "src", "first")
        train = {"code": "src", "script": SCRIPT}
        write(stack, 2, train=train)
        stack.up()
        folder, before, resources = stack.path("checkpoints"), objects(stack), state(stack)
        until(lambda: writers(folder))
        assert "No stack changes" in stack.trainstack("diff", "--deployed").stdout

        write_code(stack, "src", "second")
        evaluate = {"code": "src", "command": "cat README.md"}
        file = write(stack, 2, train=train, evaluate=evaluate)
        for output in refused(stack, "preview"), refused(stack):
            assert re.search(f"{ABANDONED}README.md differs\n", output)
            assert all(way in output for way in ("trainstack pin train", "trainstack stop train", "`run: "))
        assert state(stack) == resources
        said = stack.trainstack("diff", "--deployed", "--fail-on-destructive", check=False)
        assert said.returncode == 3 and re.search(f"{ABANDONED}README.md differs", said.stdout)
        assert "Starts evaluate/" in said.stdout and "would refuse" in said.stdout
        assert_still_first_process(folder)

        stack.trainstack("pin", "train")
        assert "# ours" in file.read_text()
        assert "would" not in stack.up().output
        assert objects(stack).items() > before.items()
        stack.wait("evaluate")
        assert stack.console("evaluate") == "second\n"
        assert_still_first_process(folder)

        # A job that is removed keeps the protection that it had.
        write(stack, 1, evaluate={**evaluate, "env": {"A": "1"}})
        output = refused(stack)
        assert re.search(f"{ABANDONED}the job is removed", output)
        assert re.search(r"evaluate/\w+ has finished, and would train again: .*`env.A`", output)

        # With its name kept, the run is restarted and not abandoned.
        write(stack, 2, train={**train, "run": folder.name})
        assert (
            "would be restarted, to resume from the last checkpoint: README.md differs" in stack.up().output
        )
        until(lambda: len(writers(folder)) == 2)

        write(stack, 2, train={**train, "params": {"a": 1}})
        assert "`params.a`" in refused(stack)
        stack.trainstack("stop")
        assert "would" not in stack.up().output
        until(lambda: writers(stack.path("checkpoints")))
        stack.destroy()

    def test_edition_1_replaces_runs_with_a_warning(self, stack):
        write_code(stack, "src", "first")
        train = {"code": "src", "script": SCRIPT}
        jobs = {"train": train, "sweep": {**train, "sweep": {"a": [1, 2, 3, 4]}, "maxParallel": 2}}
        write(stack, 1, **jobs)
        stack.up()
        old = stack.path("checkpoints")
        until(lambda: writers(old))
        until(
            lambda: (
                sum(bool(writers(stack.path("checkpoints", "sweep", run))) for run in stack.runs("sweep"))
                == 2
            )
        )

        write_code(stack, "src", "second")
        output = stack.up().output
        assert re.search(f"warning: {ABANDONED}README.md differs", output)
        assert re.search(
            r"2 runs of sweep have run for up to \d+ \w+, and would be abandoned: README.md differs", output
        )
        assert "2 runs of sweep are waiting, and would be dropped" in output
        until(lambda: (old / "saved").exists() and writers(stack.path("checkpoints")))
        assert stack.path("checkpoints") != old

    def test_a_job_that_is_used_alone_is_protected_too(self, stack):
        def program(**keys):
            place = "".join(f"{key}={value!r}, " for key, value in stack.base.items())
            config = {"image": stack.image, "code": "scripts", "command": "python3 tick.py", **keys}
            stack.write_program(f"""
                from trainstack import ClusterConfig, JobConfig, NfsVolume, StorageConfig, TrainingJob

                place = dict({place})
                cluster = ClusterConfig(**place.get("cluster", {{}}))
                volume = NfsVolume("volume", StorageConfig(**place.get("storage", {{}})), cluster=cluster)
                TrainingJob("train", JobConfig(**{config!r}), volume=volume, edition=2)
                TrainingJob("other", JobConfig(**{config!r} | dict(env={{}})), volume=volume, edition=2)
            """)

        program()
        stack.pulumi(*UP)
        top = stack.volume / stack.project / stack.name / "checkpoints/train"
        (folder,) = until(lambda: [each for each in top.glob("*") if writers(each)])
        program(env={"A": "1"})
        assert re.search(f"{ABANDONED}`env.A` differs", refused(stack))
        assert_still_first_process(folder)
        assert list(top.iterdir()) == [folder]
        program(env={"A": "1"}, protect_running=False)
        output = stack.pulumi(*UP).output
        assert (
            re.search(f"warning: {ABANDONED}", output) and "other/" not in output.partition("Diagnostics")[2]
        )
        until(lambda: (folder / "saved").exists())
        stack.destroy()
