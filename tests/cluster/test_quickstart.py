"""The quickstart on a cluster: real training on a root-squashed export, watched through Traefik."""

import json

import yaml

from tests.support.board import get, steps
from tests.support.stack import shipped, until
from trainstack.rendering import to_yaml


def test_quickstart_trains_and_is_watched_behind_a_login(stack, cluster):
    host = f"{stack.name}.example.test"
    stack.image = cluster.tensorflow_image
    board = {"host": host, "ingressClass": "traefik"}
    # TensorBoard first, or so short a run could end before it is up.
    stack.up({"tensorboard": board})
    assert stack.outputs["tensorboard_url"] == f"http://{host}/"
    labels = cluster.get("namespace", stack.outputs["namespace"])["metadata"]["labels"]
    assert labels["pod-security.kubernetes.io/enforce"] == "restricted"

    url, login = f"http://{cluster.ip}/", {"host": host, "password": stack.outputs["tensorboard_password"]}
    until(lambda: get(url, **login)[0] == 200)
    stack.up({**shipped("quickstart"), "tensorboard": board})
    run = f"train/{stack.runs('train')[0]}"
    counts = set()

    def watch():
        points = len(steps(url, run, "train/loss", **login))
        finished = (stack.path("output") / "metrics.json").exists()
        counts.update([] if finished or not points else [points])
        return finished

    until(watch, timeout=480)
    assert len(counts) > 1, "the curve did not grow while the Job ran"
    stack.wait()
    assert list(stack.conditions().values()) == ["Complete"]
    metrics = json.loads((stack.path("output") / "metrics.json").read_text())
    assert metrics["accuracy"] >= 0.95
    assert (stack.path("checkpoints") / f"ckpt-{metrics['step']}.index").stat().st_uid == 1000

    assert get(url, host=host)[0] == get(url, "wrong", host)[0] == 401
    (pod,) = stack.pods("trainstack/app")
    address = pod["status"]["podIP"]
    assert get(f"http://{address}:8080/data/runs")[0] == 401
    assert get(f"http://{address}:8080/.probe")[0] == 404
    assert run.encode() not in get(f"http://{address}:8080/.health")[1]
    assert get(f"http://{address}:6006/")[0] == 0

    board |= {"path": "/team/mnist", "tls": {"issuer": "letsencrypt"}}
    board["annotations"] = {"traefik.ingress.kubernetes.io/router.tls": "true"}
    stack.write({**shipped("quickstart"), "tensorboard": board})
    stack.set_secret("tensorboard.password", "my: own é")
    stack.up()
    assert stack.outputs["tensorboard_url"] == f"https://{host}/team/mnist/"
    url = f"https://{cluster.ip}/team/mnist/"
    until(lambda: metrics["step"] in steps(url, run, "train/loss", host=host, password="my: own é"))
    # Traefik answers 502 for as long as it still routes to the old pod, which is ending.
    until(lambda: get(url, **login)[0] == 401)
    until(lambda: get(url, host=host)[0] == 401)


def test_render_is_what_up_applies_and_is_strictly_valid(stack, cluster):
    job = {
        "code": "scripts",
        "command": "python3 report.py {{ params.lr }}",
        "env": {"SMALL": "1e-05", "YES": "y", "EMPTY": ""},
        "cpu": 0.05,
        "memory": "100MB",
        "timeout": "1h",
    }
    jobs = {
        "Żółć 1_A": {**job, "sweep": {"lr": [1, 0.5]}, "maxParallel": 1},
        "servers": {
            **job,
            "params": {"lr": 1},
            "strategy": "parameter-server",
            "after": ["Żółć 1_A"],
            "gpus": 9,
        },
    }
    stack.write(
        {"jobs": jobs, "tensorboard": {"host": f"{stack.name}.example.test", "tls": {"secret": "mine"}}}
    )
    stack.set_secret("jobs.servers.secrets.TOKEN", "hunter2")
    stack.up()
    text = stack.trainstack("render", stack.name).stdout
    rendered = {(item["kind"], item["metadata"]["name"]): item for item in yaml.safe_load_all(text)}
    state = json.loads(stack.pulumi("stack", "export").stdout)["deployment"]["resources"]
    inputs = [resource["inputs"] for resource in state if resource["type"].startswith("kubernetes:")]
    applied = {(item["kind"], item["metadata"]["name"]): item for item in inputs}
    assert rendered.keys() == applied.keys()
    for key, item in rendered.items():
        if key[0] == "Job":  # only `up` adds the record
            env = applied[key]["spec"]["template"]["spec"]["containers"][0]["env"]
            assert [env.pop()["name"], env.pop()["name"]] == ["TRAINSTACK_NODE", "TRAINSTACK_RECORD"]
        assert item == applied[key] or key[0] == "Secret"

    # Under other names, since the coordinator has patched the live Jobs.
    fresh = [
        {**item, "metadata": {**item["metadata"], "name": f"x{name}"}} for (_, name), item in rendered.items()
    ]
    cluster.kubectl("create", "--dry-run=server", "--validate=strict", "-f-", input=to_yaml(fresh))
    big = {"command": "python3 train.py {{ worker_hosts }}", "strategy": "multi-worker", "workers": 1000}
    stack.write({"jobs": {"big": big}})
    objects = list(yaml.safe_load_all(stack.trainstack("render", stack.name).stdout))
    objects = [item for item in objects if item["kind"] in ("Job", "Service")]
    assert len(objects) == 2
    cluster.kubectl("create", "--dry-run=server", "--validate=strict", "-f-", input=to_yaml(objects))
