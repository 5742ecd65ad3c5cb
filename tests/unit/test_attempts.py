"""The records that real launchers leave of their attempts."""

import os
import signal
import time

import pytest

from tests.support.stack import until


def test_a_record_holds_these_keys_and_a_finished_run_adds_none(run):
    before = time.time()
    assert run.launch("sleep 0.2").wait() == 0
    (attempt,) = run.attempts()
    assert before < attempt["started"] < attempt["ended"] - 0.2 < time.time()
    assert attempt | {"started": 0, "seen": 0, "ended": 0} == {
        "member": "worker-0",
        "generation": "g1",
        "fingerprint": "f1",
        "host": os.uname().nodename,
        "node": os.uname().nodename,
        "owner": "job",
        "started": 0,
        "seen": 0,
        "ended": 0,
        "exit_code": 0,
        "cause": "succeeded",
    }
    assert run.launch("exit 1").wait() == 0
    assert run.attempts() == [attempt] and len(list(run.folder.glob("state/attempts/*"))) == 1


@pytest.mark.parametrize(
    ("script", "changes", "ending"),
    [
        ("exit 7", {}, ("crashed", 7)),
        ("exit 143", {}, ("crashed", 143)),
        ("kill -9 $$", {}, ("crashed", 137)),
        ("true", {"setup": "exit 4"}, ("setup-failed", 4)),
        ("true", {"code": "/no/such/code"}, ("launcher-failed", None)),
        ("true", {"setup": "true", "roles": [["worker", 2]], "start_timeout": 0}, ("start-timeout", None)),
    ],
)
def test_causes(run, script, changes, ending):
    assert run.launch(script, **changes).wait() != 0
    assert run.endings() == [ending]


@pytest.mark.parametrize(("number", "cause"), [(signal.SIGTERM, "terminated"), (signal.SIGKILL, None)])
def test_a_launcher_that_is_ended_leaves_its_record(run, number, cause):
    launcher = run.launch()
    run.await_start(0)
    until(run.attempts)
    launcher.send_signal(number)
    launcher.wait()
    (attempt,) = run.attempts()
    assert (attempt["cause"], attempt["exit_code"], bool(attempt["ended"])) == (cause, None, bool(cause))


def test_in_a_group_only_the_culprit_has_crashed(run):
    pair = {"roles": [["worker", 2]], "strategy": "torch"}
    leader, culprit = run.launch(index=0, **pair), run.launch(index=1, **pair)
    run.await_start(0, 1)
    run.exit(1, 3)
    assert culprit.wait() == 3
    replacement = run.launch(index=1, **pair)
    run.await_start(0, 1)
    run.exit(0, 0)
    run.exit(1, 0)
    assert (leader.wait(), replacement.wait()) == (0, 0)
    assert run.endings("worker-0") == [("peer-lost", None), ("succeeded", 0)]
    assert run.endings("worker-1") == [("crashed", 3), ("succeeded", 0)]


def test_a_record_that_cannot_be_written_costs_nothing(run, capfd):
    (run.folder / "state").mkdir()
    (run.folder / "state/attempts").write_text("not a folder")
    assert run.launch("echo trained").wait() == 0
    assert capfd.readouterr() == ("trained\n", "")
