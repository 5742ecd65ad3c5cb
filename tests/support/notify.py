"""`notify`, on every target, against a webhook server of the test's own."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import yaml

from tests.support.behaviour import TICK, assert_still_first_process, writers
from tests.support.stack import until

TOKEN = "T0p5ecret"


class Receiver(ThreadingHTTPServer):
    """Takes messages while `status` is 200. While `answering` is clear, it leaves each request hanging."""

    def __init__(self, host="127.0.0.1"):
        super().__init__((host, 0), _Handler)
        self.url = f"http://{host}:{self.server_port}/hooks/{TOKEN}"
        self.status, self.requests, self.messages = 200, [], []
        self.answering = threading.Event()
        self.answering.set()
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def __exit__(self, *_):
        self.answering.set()
        self.shutdown()
        self.server_close()

    def heard(self):
        return sorted((message["run"].partition("/")[0], message["event"]) for message in self.messages)


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        message, server = json.loads(self.rfile.read(int(self.headers["Content-Length"]))), self.server
        status = 400 if message["run"] == "refused" else server.status
        server.requests.append(self)
        server.answering.wait()
        if status == 200:
            server.messages.append(message)
        self.send_response(status)
        self.send_header("Location", "/elsewhere")
        self.end_headers()

    def log_message(self, *_):
        pass


def sh(script, **more):
    return {"command": ["sh", "-c", script], **more}


def up(stack, jobs, **more):
    image = {"image": stack.image} if stack.image else {}
    jobs = {name: {**image, **job} for name, job in jobs.items()}
    stack.write_experiment_file(yaml.safe_dump({"edition": 2, "tensorboard": False, "jobs": jobs, **more}))
    return stack.up()


class Notify:
    """A target gives `more_ends`, and the faults `lose`, `kill_helpers` and `revive`."""

    def test_each_end_is_told_once(self, stack):
        old = {"old": sh("true"), "old-crash": sh("exit 1"), "going": TICK}
        up(stack, old)
        stack.wait("old")
        stack.wait("old-crash", check=False)
        going = stack.path("checkpoints", "going")
        until(lambda: writers(going))

        # Each job, with its event and a part of its reason.
        ends = {
            "good": (sh("true"), "succeeded", ""),
            "next": (sh("true", after="good"), "succeeded", ""),
            "crash": (sh("exit 3"), "failed", "exit code 3"),
            "follower": (sh("true", after="crash"), "failed", "crash/"),
            "setup": (sh("true", setup="exit 4"), "failed", "exit code 4"),
            "late": (sh("sleep 600", timeout="5s"), "failed", "`timeout`"),
            "silent": (sh("sleep 600", stallTimeout="2s"), "stalled", "`stallTimeout`"),
            "search": (
                sh("exit {{ params.n }}", sweep={"n": [0, 5, 6]}),
                "failed",
                "1 succeeded, 2 failed; search/",
            ),
            "lost": (TICK, "failed", self.lost_reason),
            **self.more_ends,
        }
        jobs = {**old, "stopped": TICK, "after-stopped": sh("true", after="stopped")}
        jobs |= {name: job for name, (job, _, _) in ends.items()}
        notify = {"url": {"config": "webhook"}}
        with Receiver(stack.host) as receiver:
            receiver.status = 503
            stack.pulumi("config", "set", "--secret", "webhook", receiver.url)
            said = up(stack, jobs, notify=notify).output
            stack.wait("next")
            until(lambda: writers(stack.path("checkpoints", "lost")))
            self.lose(stack, "lost")
            until(lambda: "answers with status 503" in stack.trainstack("status").output, interval=2)

            self.kill_helpers(stack)
            stack.trainstack("stop", "stopped")
            assert "the notifier" in stack.trainstack("status").output
            receiver.status = 200
            self.revive(stack)
            expected = [(name, event) for name, (_, event, _) in ends.items()]
            until(lambda: set(receiver.heard()) >= set(expected))
            for message in receiver.messages:
                assert message["stack"] == stack.name and f"`{message['run']}`" in message["text"]
                assert ends[message["run"].partition("/")[0]][2] in message["reason"], message
            until(lambda: "the notifier" not in stack.trainstack("status").output, interval=2)

            # Finished runs get new Jobs or processes, a run that is going is replaced, and one is retried.
            jobs["old"], jobs["good"] = sh("true", timeout="1h"), sh("true", timeout="1h")
            jobs["lost"] = {**TICK, "params": {"edit": 1}, "protectRunning": False}
            up(stack, jobs, notify=notify)
            stack.wait("old")
            stack.wait("good")
            until(lambda: writers(stack.path("checkpoints", "lost")))
            jobs["lost"] = sh("true", protectRunning=False)
            up(stack, jobs, notify=notify)
            stack.trainstack("retry", "old-crash")
            expected += [("old-crash", "failed"), ("lost", "succeeded")]
            until(lambda: set(receiver.heard()) >= set(expected))
            stack.assert_up_changes_nothing("--refresh")

            said += stack.trainstack("render", stack.name).output + stack.pulumi("stack", "export").output
            assert TOKEN not in said + self.helpers_show(stack)
            assert not [path for path, content in stack.files().items() if TOKEN.encode() in content]
            up(stack, jobs)
            assert_still_first_process(going)
            assert receiver.heard() == sorted(expected)
