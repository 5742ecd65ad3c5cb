import json
import os
import sys

import pytest

WORKERS = ["a:2222", "b:2222"]
FLAGS = ["--worker_hosts=a:2222,b:2222", "--ps_hosts=p:2222"]


def tf_config(role, index, **cluster):
    return {"TF_CONFIG": json.dumps({"cluster": cluster, "task": {"type": role, "index": index}})}


@pytest.fixture
def detect(trainer, monkeypatch):
    def detect(env, flags=()):
        os.environ.update(env)
        monkeypatch.setattr(sys, "argv", ["train.py", *flags])
        return trainer("cluster").detect(trainer("options").training())

    return detect


@pytest.mark.parametrize(
    ("env", "flags", "strategy"),
    [
        ({}, [], "single"),
        (tf_config("worker", 0, worker=WORKERS[:1]), [], "single"),
        (tf_config("worker", 1, worker=WORKERS), ["--strategy=single"], "single"),
        (tf_config("worker", 1, worker=WORKERS, ps=[]), [], "multi-worker"),
        (tf_config("ps", 0, worker=WORKERS, ps=["p:2222"]), [], "parameter-server"),
        ({}, ["--worker_hosts=a:2222,b:2222", "--ps_hosts="], "multi-worker"),
        ({}, FLAGS, "parameter-server"),
        ({"HOROVOD_RANK": "1", "HOROVOD_SIZE": "2"}, [], "horovod"),
    ],
)
def test_the_strategy_follows_from_the_environment(detect, env, flags, strategy):
    assert detect(env, flags).strategy == strategy


def test_worker_0_decides_only_when_there_is_no_chief(detect):
    assert detect({}, FLAGS).is_chief
    assert not detect({}, [*FLAGS, "--task_index=1"]).is_chief
    assert not detect({}, [*FLAGS, "--job_name=ps"]).is_chief
    assert not detect(tf_config("worker", 0, worker=WORKERS, chief=["c:2222"])).is_chief
    assert detect(tf_config("chief", 0, worker=WORKERS, chief=["c:2222"])).is_chief


@pytest.mark.parametrize(
    ("env", "flags", "message"),
    [
        ({"TF_CONFIG": "{'cluster': 1}"}, [], "TF_CONFIG must be JSON"),
        (tf_config("worker", 2, worker=WORKERS), [], "worker 2, which is not listed in TF_CONFIG"),
        ({}, ["--ps_hosts=p:2222"], "no worker is listed in --worker_hosts"),
    ],
)
def test_a_cluster_that_cannot_work_is_refused(trainer, detect, env, flags, message):
    with pytest.raises(trainer("errors").TrainerError, match=message):
        detect(env, flags)
