"""`runs` and `show`, and `logs` and `cp` of past runs."""

import csv
import io
import json
import shutil
from dataclasses import replace

import pytest
from kubernetes.config import kube_config
from rich.cells import cell_len

from tests.stored.releases import recorded
from tests.support.events import scalar
from tests.support.git import commit
from tests.support.volumes import write
from trainstack import ClusterConfig, ConfigError
from trainstack.k8s.live.kubeconfig import own_context
from trainstack.kinds.clouds import CLOUDS
from trainstack.ops import volume_runs
from trainstack.ops.state import LiveError
from trainstack.ops.volume_runs import levels
from trainstack.ops.volume_summary import RunFolders, StateFolder

LOSS = {"name": "loss", "goal": "min"}
HOUR = 3600


def summary(folder, *attempts, timeout=None, price=2):
    """Each attempt is `member start end cause`, in hours, with `?` for a launcher that was killed."""
    role = {"count": 2, "gpus": 4, "price": price}
    record = {"fingerprint": "f", "params": {}, "roles": {"worker": role}, "config": {"timeout": timeout}}
    write(folder / "runs/a/b/records/g.json", json.dumps(record))
    write(folder / "runs/a/b/attempts/torn.json", '{"member": "wor')
    for number, text in enumerate(attempts):
        member, start, end, cause = text.split()
        attempt = {"member": f"worker-{member}", "generation": "g", "started": float(start) * HOUR}
        ending = {"seen": float(end) * HOUR, "ended": None, "cause": None}
        if cause != "?":
            ending |= {"ended": ending["seen"], "cause": cause, "exit_code": 3 * (cause == "crashed")}
        write(folder / f"runs/a/b/attempts/{number}.json", json.dumps(attempt | ending))
    return StateFolder(RunFolders(str(folder), "a", "b"), float, bool).summary()


@pytest.mark.parametrize(
    ("attempts", "state", "reason", "hours", "member_hours"),
    [
        (["0 1 2 terminated"], "stopped", None, 1, 1),
        (["0 1 2 crashed", "0 5 7 terminated"], "stopped", None, 3, 3),
        (["0 1 2 ?"], "failed", "worker-0 was killed outright", 1, 1),
        (["0 1 3 terminated", "1 1 2 crashed"], "failed", "worker-1 failed with exit code 3", 2, 3),
        (["0 1 2 peer-lost", "1 1 2 ?", "0 2 4 terminated", "1 3 4 terminated"], "stopped", None, 3, 5),
        (["0 1 5 terminated", "0 6 10.9 terminated"], "failed", "it ran past its `timeout`", 8.9, 8.9),
    ],
)
def test_a_past_runs_state_and_use(tmp_path, attempts, state, reason, hours, member_hours):
    seen = summary(tmp_path, *attempts, timeout=10 * HOUR)
    assert seen["state"] == state and (seen["reason"] or "-").startswith(reason or "-")
    used = (seen["seconds"] / HOUR, seen["gpu_hours"], seen["cost"])
    assert used == pytest.approx((hours, 4 * member_hours, 2 * member_hours))


def test_no_price_is_not_free(tmp_path):
    assert summary(tmp_path, "0 1 2 terminated", price=None)["cost"] is None


@pytest.mark.parametrize(
    ("values", "shown"),
    [
        ([], ""),
        ([5, 5], "33"),
        ([0, 0, 1, 1, 7, 7], "017"),
        ([1, float("nan"), 0], "7x0"),
        ([-1e308, 1e308], "07"),
    ],
)
def test_curves(values, shown):
    assert levels(list(enumerate(values)), 3) == shown


def test_runs_of_release_0_1_0_are_listed_with_what_can_be_known(past):
    past.lab.stack({"folder": "stored"})
    for name in json.loads(recorded("local")[0].read_text())["volume"]:
        write(past.top / name, "x")
    write(past.top / "lab/stored/runs/train/a=1,b=x,y-0123abcd/console/worker-0.log")
    seen = [
        (run["job"], run["state"], run["params"], run["gpu_hours"], bool(run["ended"]))
        for run in past.listed()
    ]
    assert sorted(seen, key=str) == [
        ("prepare", "succeeded", {}, None, True),
        ("train", "succeeded", {"lr": "0.1"}, None, True),
        ("train", "unknown", {"a": "1", "b": "x,y"}, None, True),
    ]
    assert "has no record" in past.run("show", "prepare").stdout


@pytest.mark.parametrize("width", [50, 80, 200])
def test_the_table_fits_and_shows_what_differs(past, monkeypatch, width):
    monkeypatch.setenv("COLUMNS", str(width))
    keys = {"metric": LOSS, "gpus": 8, "params": {"same": 1}}
    name = past.train(sweep={"loss": [3, 0.25], "optimizer": ["adam\x1b[2J with a long name"]}, **keys)
    past.train(sweep={"loss": [2], "optimizer": ["sgd"]}, **keys)
    write(
        past.path("logs", name) / "events.out.tfevents.1",
        b"".join(scalar("loss", n, 10 - n) for n in range(8)),
    )
    table = past.run("runs", "--sort=loss").stdout
    assert max(map(cell_len, table.splitlines())) <= width
    assert table.index("loss=0.25") < table.index("loss=2 optimizer=sgd") < table.index("loss=3")
    assert "█▇▆▅▄▃▂▁" in table and "GPU H" in table and "same" not in table and "\x1b" not in table
    assert "did you mean `loss`" in past.error("runs", "--sort=lost")


def test_only_what_has_changed_is_read_again(past):
    name = past.train(params={"loss": 1})
    assert past.listed()[0]["metrics"] == {"loss": 1}
    for attempt in past.path("runs", name).glob("attempts/*"):
        attempt.write_text("damaged")
    (past.path("output", name) / "metrics.json").write_text('{"loss": NaN}')
    assert past.listed()[0]["started"]
    assert "nan" in past.run("show", name).stdout
    assert [(run["started"], run["metrics"]) for run in past.listed()] == [(None, {"loss": None})]
    shutil.rmtree(past.path("checkpoints", name))
    assert past.listed()[0]["bytes"] < 3000
    (past.top / "lab/dev/.cache/runs.json").write_text("[")
    assert len(past.listed()) == 1


def test_a_slow_volume_still_shows_what_launchers_and_prune_have_changed(past, monkeypatch):
    monkeypatch.setattr(volume_runs, "_LOOKING_SECONDS", 0)

    def seen():
        summaries = volume_runs.StackFolder(str(past.top / "lab/dev")).summaries(with_results=True)
        return {run["run"]: (run["state"], run["pruned"]) for run in summaries}["a"]

    past.train(run="a", command="false")
    assert seen() == ("failed", None)
    past.train(run="a")
    assert seen() == ("succeeded", None)
    past.train(run="b")
    past.run("prune", "--yes")
    assert seen() == ("succeeded", "files")


def test_a_run_is_running_until_its_launcher_is_killed(past):
    _, launcher = past.going()
    assert [(run["state"], run["ended"]) for run in past.listed()] == [("running", None)]
    launcher.kill()
    (run,) = past.listed()
    assert run["state"] == "failed" and run["started"] < run["ended"]


def test_in_csv_a_formula_stays_text_and_a_number_a_number(past):
    texts = ["=1+1", "+a", "-a", "@a", "\t=a", " =a"]
    params = {f"p{number}": text for number, text in enumerate(texts)} | {"n": -1.5, "plain": 'a,"b"\nc'}
    past.train(params=params)
    (row,) = csv.DictReader(io.StringIO(past.run("runs", "--csv").stdout, newline=""))
    assert [row[f"params.p{number}"] for number in range(len(texts))] == [f"'{text}" for text in texts]
    assert (row["params.n"], row["params.plain"], row["metrics.loss"]) == ("-1.5", params["plain"], "1")


def test_who_used_what(past):
    past.lab.write("stacks/teams/vision.yaml", "{}")
    past.train(stack="other", experiment={"team": "vision"}, gpus=2, sweep={"a": [1, 2]})
    past.train()
    write(past.top / "data/set/runs/a/b/succeeded-0")
    each = past.listed("--all")
    assert [run["folder"] for run in each] == ["lab/dev", "lab/other", "lab/other"]
    vision, nobody = past.listed("--all", "--by=team")
    assert (vision["team"], vision["runs"], nobody["team"], nobody["runs"]) == ("vision", 2, None, 1)
    assert vision["gpu_hours"] == pytest.approx(sum(2 * run["seconds"] / HOUR for run in each[1:]))
    assert "(none)" in past.run("runs", "--all", "--by=team").stdout
    assert "\nlab/other\n" in past.run("runs", "--all").stdout


def test_two_runs_differ_in_settings_and_code(past):
    past.lab.write("src/gone.txt", "old\n")
    past.lab.write("src/same.bin", b"\0" * 300_000)
    one = past.train(params={"loss": 2, "same": 1}, env={"A": "x"})
    past.lab.write("src/train.py", "print('tuned')\n")
    past.lab.write("src/new.bin", b"\0")
    (past.lab.root / "src/gone.txt").unlink()
    other = past.train(params={"loss": 1, "same": 1}, timeout="2h")
    lines = [" ".join(line.split()) for line in past.run("show", one, other[:6]).stdout.splitlines()]
    assert {"params.loss 2 1", "env.A x -", "timeout - 2h00m", "loss 2 1"} <= set(lines)
    assert {"-print('training')", "+print('tuned')", "-old", "+++ b/new.bin"} <= set(lines)
    assert not any("same" in line for line in lines)
    assert "are the same" in past.run("show", one, one).stdout
    shutil.rmtree(past.top / "lab/dev/code")
    assert "is not on the volume" in past.run("show", one, other).stdout


def test_a_resumed_run_keeps_its_commit_and_shows_its_earlier_settings(past):
    head = commit(past.lab.root)
    name = past.train(command="false", retries=1)
    past.train(command="false", code={"path": "src", "pin": past.listed()[0]["code"]}, retries=2)
    assert [(run["run"], run["commit"], run["dirty"]) for run in past.listed()] == [(name, head, False)]
    assert " it had:\n  retries  1\n" in past.run("show", name).stdout


def test_runs_that_differ_in_a_withheld_value_are_not_called_the_same(past):
    names = [past.train(env={"PAD_TOKEN": value}) for value in "ab"]
    assert "a withheld value" in past.run("show", *names).stdout


def test_a_current_run_takes_the_name_that_the_table_gives_it(volume):
    volume.add_runs(2)
    runs = [replace(run, run=f"lr-{n}-abc{n}1234") for n, run in enumerate(volume.outputs.runs)]
    volume.outputs = replace(volume.outputs, runs=runs)
    for name in ("train/abc11234", "abc1", "lr-1"):
        assert [run["run"] for run in json.loads(volume.run("status", "--json", name).stdout)] == [
            "lr-1-abc11234"
        ]
    assert "no job or run" in volume.error("stop", "abc")


def test_a_run_is_named_by_a_prefix_of_its_name_or_fingerprint(past):
    past.train(run="first", params={"loss": 1})
    past.train(run="final", params={"loss": 2})
    past.train(sweep={"loss": [3, 4]})
    by_loss = {run["metrics"]["loss"]: run for run in past.listed()}
    for text, loss in [
        ("fir", 1),
        ("train/final/", 2),
        (by_loss[1]["fingerprint"][:12], 1),
        ("train/loss-3", 3),
    ]:
        assert past.lines(text) == [f'at {{"loss": {loss}}}']
    assert len(past.lines("train")) == len(past.lines()) == 2
    assert "choose one of train/first, train/final" in past.error("logs", "fi")
    assert "has 2 runs" in past.error("show", "train")
    assert "did you mean `train`" in past.error("logs", "trian")

    for source in (
        "output:fir/metrics.json",
        "output:train/first/metrics.json",
        "output:train/firs/metrics.json",
    ):
        past.run("cp", "--force", source, "copy.json")
        assert (past.lab.root / "copy.json").read_text() == '{"loss": 1}\n'
    assert "No such file" in past.error("cp", "output:train/fir", "x")
    assert "no job or run" in past.error("cp", "copy.json", "output:fir/x")
    past.run("cp", "output:train", "all")
    assert len(list((past.lab.root / "all").iterdir())) == 4


def test_a_file_with_mistakes_in_its_jobs_still_leads_to_the_volume(past):
    past.train()
    past.lab.write("stacks/dev.experiment.yaml", "edition: 2\njobs: {train: {code: gone, comand: x}}")
    assert len(past.listed()) == 1
    past.lab.write("stacks/dev.experiment.yaml", "edition: 2\nstorag: {path: /elsewhere}")
    with pytest.raises(ConfigError, match="did you mean `storage`"):
        past.listed()


@pytest.mark.parametrize(
    ("keys", "context"),
    [
        ({"kind": "gke", "location": "us-central1-a", "project": "acme"}, "gke_acme_us-central1-a_ml"),
        ({"kind": "eks", "location": "eu-west-1"}, "arn:aws:eks:eu-west-1:123456789012:cluster/ml"),
        ({"kind": "aks", "resourceGroup": "lab"}, "ml"),
    ],
)
def test_a_clouds_cluster_is_found_by_the_context_that_its_vendor_writes(
    tmp_path, monkeypatch, keys, context
):
    def with_contexts(*names):
        contexts = [{"name": name, "context": {"cluster": name}} for name in names]
        (tmp_path / "config").write_text(
            json.dumps(
                {
                    "current-context": names[0],
                    "contexts": contexts,
                    "clusters": [{"name": name, "cluster": {}} for name in names],
                    "users": [],
                }
            )
        )

    monkeypatch.setattr(kube_config, "KUBE_CONFIG_DEFAULT_LOCATION", str(tmp_path / "config"))
    login = CLOUDS[keys["kind"]].login(ClusterConfig(name="ml", **keys))
    with_contexts(f"{context}-2", context)
    assert own_context(*login) == context
    with_contexts(f"{context}-2")
    with pytest.raises(LiveError, match=r"run `(gcloud|aws|az) .* ml "):
        own_context(*login)
