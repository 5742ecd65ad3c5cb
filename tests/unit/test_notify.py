"""Which ends are told, how they are delivered, and the config of `notify`."""

import json
import socket
import time
from types import SimpleNamespace

import pytest

from tests.support.notify import TOKEN, Receiver
from tests.support.stack import until
from tests.unit.conftest import CLUSTER
from trainstack.config.problems import ConfigError
from trainstack.diff.compare import compare
from trainstack.diff.snapshot import snapshot_of
from trainstack.rendering import render
from trainstack.resources import resources_of, run_objects
from trainstack.runtime import delivery, webhook
from trainstack.runtime.notices import Sighting, backlog_text, updated

EVENTS = ["failed", "stalled", "succeeded"]
URL = f"https://hooks.example.test/{TOKEN}"
JOBS = {"jobs": {"train": {"image": "acme/train:1", "command": "python train.py"}}}


def play(rounds, events=EVENTS, reason="why", run="j/"):
    """Rounds are 15 s apart. A word is a run's state; `'` makes it another start, and `old-` an end from before."""
    ledger, first_seen = {}, {}
    for number, words in enumerate(rounds.split(", "), start=1):
        seen = {}
        for index, word in enumerate(words.split()):
            ended = 0 if "old-" in word else first_seen.setdefault((index, word), 15 * number)
            state = word.strip("'").removeprefix("old-").replace("reused", "succeeded")
            start = "" if state == "gone" else "s" + "'" * word.count("'")
            why = "" if state == "succeeded" else reason
            seen[f"{run}{index}"] = Sighting(state, start, ended, why, "reused" not in word)
        plan = {"stack": "dev", "events": events, "jobs": {"j": {each: [each] for each in seen}}}
        ledger = json.loads(json.dumps(updated(ledger, plan, seen, lambda _, end: end, 1, 15 * number)))
    return ledger


def messages(*arguments, **options):
    return [message for _, message in play(*arguments, **options)["outbox"]]


@pytest.mark.parametrize(
    ("rounds", "expected"),
    [
        ("going, succeeded, succeeded", "succeeded"),
        ("failed, gone, going, failed'", "failed failed"),
        ("failed, failed'", "failed failed"),
        ("stalled", "stalled"),
        ("going, stopped, succeeded'", "succeeded"),
        ("old-failed, old-failed", ""),
        ("old-failed, failed'", "failed"),
        ("succeeded, gone, gone, gone, reused'", "succeeded"),
        ("going, gone, gone, going", ""),
        ("going, gone, gone, gone, gone, gone", "failed"),
        ("gone, gone, gone, succeeded", "failed succeeded"),
        ("failed going, failed going", ""),
        ("failed going, failed succeeded, failed' succeeded", "failed failed"),
        ("succeeded going, gone succeeded", "succeeded"),
        ("old-succeeded going, old-succeeded succeeded", "succeeded"),
        ("succeeded succeeded, succeeded", "succeeded"),
        ("succeeded, succeeded going, succeeded succeeded", "succeeded succeeded"),
        ("stalled succeeded", "stalled"),
        ("stalled failed", "failed"),
        ("failed going, failed stopped", ""),
        ("stopped going, stopped succeeded", "succeeded"),
    ],
)
def test_what_is_told(rounds, expected):
    assert " ".join(message["event"] for message in messages(rounds)) == expected


@pytest.mark.parametrize(
    ("rounds", "wanted", "expected"),
    [
        ("succeeded", "failed", []),
        ("stalled", "failed", ["failed"]),
        ("failed", "stalled", []),
        ("failed stalled", "stalled", ["stalled"]),
        ("failed succeeded", "succeeded", []),
    ],
)
def test_events(rounds, wanted, expected):
    assert [message["event"] for message in messages(rounds, [wanted])] == expected


def test_the_words():
    assert messages("succeeded") == [
        {"text": "`j/0` in `dev` succeeded", "event": "succeeded", "stack": "dev", "run": "j/0", "reason": ""}
    ]
    (sweep,) = messages("going going going failed going, failed failed stalled failed succeeded")
    assert sweep["run"] == "j"
    assert sweep["text"].splitlines() == [
        "`j` in `dev` failed: of 5 runs, 1 succeeded, 3 failed, 1 stalled",
        *(f"• `j/{index}`: why" for index in (3, 0, 1)),
    ]
    (odd,) = messages("failed", reason="<!channel> &\n@here", run="j/`<a>")
    assert odd["text"] == "`j/'&lt;a&gt;0` in `dev` failed: &lt;!channel&gt; &amp; @\u200bhere"
    assert odd["reason"] == "<!channel> & @here"


def test_the_ledger_of_the_biggest_stack_fits_a_config_map():
    failed = " ".join(["failed"] * 4999)
    assert len(json.dumps(play(f"{failed} going", reason="x" * 5000))) < 400_000
    outbox = [[str(key), {"text": "x" * 1000}] for key in range(2000)]
    kept = updated({"outbox": outbox}, {"jobs": {}}, {}, None, 0, 0)["outbox"]
    assert len(json.dumps(kept)) < 410_000 and kept[-1] == outbox[-1]


@pytest.fixture
def receiver():
    with Receiver() as made:
        yield made


def test_a_post_and_its_troubles_never_quote_the_url(receiver, monkeypatch):
    assert webhook.post(receiver.url.replace("//", "//me:p%40ss@") + "\n", "key", {"run": "é"}) is None
    headers = receiver.requests[0].headers
    assert (headers["Authorization"], headers["Idempotency-Key"]) == ("Basic bWU6cEBzcw==", "key")
    assert receiver.messages == [{"run": "é"}]

    def trouble(url):
        text = webhook.post(url, "key", {"run": "a"}).text
        assert TOKEN not in text and "127.0" not in text
        return text

    for receiver.status in (302, 404, 500):
        assert f"status {receiver.status}" in trouble(receiver.url)
    for url in (
        TOKEN,
        f"file:///{TOKEN}",
        f"http://127.0.0.1:{TOKEN}",
        f"{receiver.url} x",
        f"{receiver.url}é",
    ):
        assert "not an http or https URL" in trouble(url)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        assert "refused" in trouble(f"http://127.0.0.1:{closed.getsockname()[1]}/{TOKEN}")
    monkeypatch.setattr(webhook, "TIMEOUT_SECONDS", 0.05)
    receiver.answering.clear()
    assert "no answer" in trouble(receiver.url)


class Site:
    """Gives a message for each name that is put in `ended`."""

    def __init__(self, url):
        self.url, self.stored, self.ended, self.full = lambda: url, "{}", [], False

    def load(self):
        return json.loads(self.stored)

    def save(self, ledger):
        if self.full:
            raise OSError("full")
        self.stored = json.dumps(ledger)

    def look(self, ledger):
        new = [
            [run, {"run": run, "event": "failed"}] for run in self.ended if run not in ledger.get("ends", {})
        ]
        ends = {run: ["failed"] for run in self.ended}
        return {**ledger, "ends": ends, "outbox": [*ledger.get("outbox", []), *new]}

    def may_have_changed(self):
        return True


def test_delivery_outlasts_a_hang_a_refusal_a_failed_save_and_a_restart(receiver, monkeypatch):
    clock = SimpleNamespace(monotonic=lambda: time.monotonic() * 100, sleep=lambda _: None)
    monkeypatch.setattr(delivery, "time", clock)
    monkeypatch.setattr(webhook, "TIMEOUT_SECONDS", 10_000)
    site = Site(receiver.url)
    notifier = delivery.Notifier(site)

    def step_until(condition):
        until(lambda: notifier.step() or condition(), timeout=60, interval=0.01)

    receiver.answering.clear()
    site.ended.append("first")
    step_until(lambda: receiver.requests)
    site.ended += ["refused", "last"]
    step_until(lambda: len(site.load()["outbox"]) == 3)

    site.full = True
    receiver.answering.set()
    with pytest.raises(OSError, match="full"):
        step_until(lambda: False)
    site.full = False
    step_until(lambda: len(site.load()["outbox"]) == 2)
    notifier = delivery.Notifier(site)
    step_until(
        lambda: (
            "1 message, and keeps trying: the receiver answers with status 400"
            in str(backlog_text(site.load()))
        )
    )
    assert [message["run"] for message in receiver.messages] == ["first", "last"]


@pytest.mark.parametrize("place", [{}, CLUSTER], ids=["local", "cluster"])
def test_notify_renames_no_run_and_its_url_is_never_shown(lab, place):
    plans = [
        lab.plan({**place, **JOBS, **more})
        for more in ({}, {"notify": {"url": URL}}, {"notify": {"url": URL + "2"}})
    ]
    assert run_objects(resources_of(plans[0])) == run_objects(resources_of(plans[1]))
    assert "in clear" in str(plans[1].problems)
    added, edited = (compare("dev", *map(snapshot_of, pair)) for pair in (plans[:2], plans[1:]))
    assert "notifier" in str(added.updates) and edited.updates == ["secret notify.url"]
    assert TOKEN not in str([render(resources_of(plans[1])), added, edited, plans[1].problems])


@pytest.mark.parametrize(
    ("notify", "expected"),
    [
        (URL, "notify: is neither"),
        ({"url": TOKEN}, "notify.url: is not an http or https URL"),
        ({"url": {"config": "a"}, "uri": URL}, "not a known key"),
        ({"events": ["failed"]}, "notify.url: is missing"),
        ({"url": {"config": "a"}, "events": ["fail"]}, "did you mean `failed`"),
        ({"url": {"config": "a"}, "events": []}, "is empty"),
        ({"url": {"secret": "hooks"}}, "`local` has none"),
    ],
)
def test_mistakes(lab, notify, expected):
    (error,) = lab.errors({**JOBS, "notify": notify})
    assert expected in error and TOKEN not in error


def test_a_mistake_in_a_python_stack_or_a_team_hides_the_url(lab):
    lab.write("stacks/teams/vision.yaml", f"defaults: {{notify: '{URL}'}}")
    assert TOKEN not in str(lab.errors({"team": "vision"}))
    lab.write(
        "stacks/other.py", f"import trainstack\nexperiment = trainstack.ExperimentConfig(notify='{URL}')"
    )
    with pytest.raises(ConfigError, match="notify") as caught:
        lab.plan(name="other")
    assert TOKEN not in str(caught.value)


def test_a_stack_inherits_changes_or_drops_its_teams_webhook(lab):
    lab.write("stacks/teams/vision.yaml", "defaults: {notify: {url: {config: webhook}, events: [failed]}}")

    def notify(**more):
        return lab.plan({**CLUSTER, **JOBS, "team": "vision", **more})

    assert notify().notify == notify(notify=True).notify
    assert notify(notify={"events": ["stalled"]}).notify.secrets.own["url"].config == "webhook"
    assert notify(notify=False).notify is None
    existing = notify(notify={"url": {"secret": "hooks", "key": "slack"}})
    assert existing.notify.events == ["failed"]
    bodies = {
        each.key.kind: each.body for each in resources_of(existing) if each.key.name.startswith("notifier")
    }
    assert "Secret" not in bodies
    source = bodies["Deployment"]["spec"]["template"]["spec"]["volumes"][1]["secret"]
    assert source == {"secretName": "hooks", "items": [{"key": "slack", "path": "url"}]}
    assert [rule["resources"] for rule in bodies["Role"]["rules"] if "patch" in rule["verbs"]] == [
        ["configmaps"]
    ]
