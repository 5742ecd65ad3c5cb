"""`prune` deletes what it has listed, and nothing else."""

import shutil

import pytest
from typer.testing import CliRunner

from tests.support.events import scalar
from tests.support.volumes import write
from trainstack.cli import app
from trainstack.cli import prune as command


@pytest.fixture
def old(past):
    """The name of a superseded run."""
    name = past.train(params={"loss": 2})
    past.train(params={"loss": 1})
    return name


def deleted(past, *arguments, **options):
    """What `prune` has printed, and the folders below the stack's from which files are gone."""
    before = past.files()
    printed = past.run("prune", *arguments, **options).stdout
    after = past.files()
    return printed, {"/".join(path.relative_to(past.top).parts[2:5]) for path in before.keys() - after.keys()}


def test_nothing_goes_without_a_yes(past, old):
    for answer in ("", "n\n", "\n"):
        printed, gone = deleted(past, answer=answer)
        assert old in printed and "nothing was deleted" in printed and not gone
    assert deleted(past, "--older-than=1d", "--yes") == ("nothing to prune\n", set())
    assert deleted(past, "--checkpoints", answer="y\n")[1] == {f"checkpoints/train/{old}"}
    assert "the checkpoints of" in past.error("cp", f"checkpoints:{old}", "x")
    past.run("cp", f"output:{old}", "x")


def test_the_record_and_results_stay_and_going_back_fails(past, old):
    write(past.path("logs", old) / "events.out.tfevents.1", scalar("accuracy", 1, 0.5))
    before = past.listed()[0]
    assert deleted(past, "--yes")[1] == {
        f"{kind}/train/{old}" for kind in ("logs", "checkpoints", "output", "runs")
    }
    shutil.rmtree(past.top / "lab/dev/.cache")
    after = past.listed()[0]
    assert after == before | {"pruned": "files", "bytes": after["bytes"]}
    assert after["metrics"] == {"accuracy": 0.5, "loss": 2} and past.lines(old)
    assert "were pruned" in past.error("cp", f"output:train/{old}/metrics.json", "x")
    assert deleted(past, "--yes")[0] == "nothing to prune\n"

    past.train(params={"loss": 2})
    assert past.launchers[-1].returncode == 1 and not past.path("output", old).exists()


def test_each_jobs_latest_runs_stay_also_when_the_file_has_moved_on(past):
    back = past.train("other", params={"loss": 1})
    left = past.train("other", params={"loss": 2})
    past.train("other", params={"loss": 1})
    old = past.train(sweep={"loss": [1]}, params={"size": 1})
    past.train(sweep={"loss": [1, 2]}, params={"size": 2})
    past.train(sweep={"loss": [3]}, params={"size": 2})
    past.lab.experiment_file({"edition": 2})
    assert "among its job's latest runs" in past.error("prune", back)
    assert deleted(past, "--checkpoints", "--yes")[1] == {
        f"checkpoints/other/{left}",
        f"checkpoints/train/{old}",
    }


def test_a_live_run_stays(past):
    name, launcher = past.going()
    past.train()
    assert deleted(past, "--yes") == ("nothing to prune\n", set())
    assert "it is running" in past.error("prune", name)
    launcher.terminate()
    launcher.wait()
    assert deleted(past, "--yes")[1]


def test_a_run_stays_that_the_file_makes_or_names(past, old):
    job = {"code": "src", "command": "sh work.sh"}
    for keys in ({"params": {"loss": 2}}, {"env": {"FROM": f"{past.path('checkpoints', old)}/weights"}}):
        past.lab.experiment_file({"edition": 2, "jobs": {"train": job | keys}})
        printed, gone = deleted(past, "--yes")
        assert "is kept: the stack's file" in printed and not gone


@pytest.mark.parametrize("name", [None, "base"])
def test_a_run_stays_that_a_live_run_reads_whatever_the_file_says_now(past, name):
    old = past.train(**{"run": name} if name else {})
    past.going(params={"start": old}, env={"FROM": f"{past.path('checkpoints', '')}/{{{{ params.start }}}}"})
    past.lab.experiment_file({"edition": 2})
    printed, gone = deleted(past, "--yes")
    assert "names it" in printed and not gone


def test_nothing_goes_while_the_file_has_a_mistake_or_an_age_no_unit(past, old):
    assert deleted(past, "--older-than=400d", "--yes")[1] == set()
    assert CliRunner().invoke(app, ["prune", "-s", "dev", "--older-than=30"]).exit_code == 2
    past.lab.write("stacks/dev.experiment.yaml", "edition: 2\njobs: {train: {comand: x}}")
    assert "did you mean `command`" in past.error("prune", "--yes")


def test_a_run_stays_that_is_used_while_the_question_is_open(past, old, monkeypatch):
    def confirmed(_):
        past.train(params={"loss": 2})
        past.train(params={"loss": 1})
        return True

    monkeypatch.setattr(command, "_confirmed", confirmed)
    printed, gone = deleted(past)
    assert "used since it was listed" in printed and not gone


def test_links_in_a_run_lead_to_no_deletion(past, old):
    current = past.listed()[1]["run"]
    outside = write(past.lab.root / "outside/precious", "x").parent
    data = write(past.top / "data/set/a", "x").parent
    for number, target in enumerate((outside, data, past.path("checkpoints", current), past.top)):
        (past.path("checkpoints", old) / str(number)).symlink_to(target)
    before = past.files()
    past.run("prune", "--yes")
    assert not past.path("checkpoints", old).exists() and (outside / "precious").exists()
    assert all(path.exists() for path in before if old not in path.parts)


@pytest.mark.parametrize(
    "linked", ["checkpoints", "checkpoints/train", "checkpoints/train/OLD", "runs/train/OLD"]
)
def test_a_run_stays_that_is_reached_through_a_link(past, old, linked):
    link = past.top / "lab/dev" / linked.replace("OLD", old)
    link.symlink_to(link.rename(past.top / "data/moved"))
    printed, gone = deleted(past, "--yes")
    assert "is reached through a link" in printed and not gone


@pytest.mark.parametrize("place", ["data/best", "lab/dev/checkpoints/train/CURRENT/start/from"])
def test_a_run_stays_that_data_or_a_current_run_links_into(past, old, place):
    link = past.top / place.replace("CURRENT", past.listed()[1]["run"])
    link.parent.mkdir(exist_ok=True)
    link.symlink_to(past.path("checkpoints", old) / "weights")
    printed, gone = deleted(past, "--yes")
    assert "has a link into it" in printed and not gone
