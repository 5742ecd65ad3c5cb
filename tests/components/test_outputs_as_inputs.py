"""Where config takes Pulumi Outputs, and what it says where it cannot."""

import json

import pulumi
import pytest
from pydantic import ValidationError

from tests.clouds.mocks import POOL_TYPES, SDKS, SERVERS, deploy, platform, revealed, run
from tests.snapshots.programs import LAB, NFS
from trainstack import (
    ClusterConfig,
    Experiment,
    ExperimentConfig,
    JobConfig,
    NfsVolume,
    PoolConfig,
    StorageConfig,
    TensorBoardConfig,
    TrainingJob,
)
from trainstack.deploy.kubernetes import check_ignored_spec

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning")
JOB = {"image": "a:1", "command": "x"}
output = pulumi.Output.from_input


def with_outputs(value, **place):
    def program():
        job = JobConfig(
            **JOB, env={"BUCKET": output(value), "PORT": output(80)}, secrets={"KEY": output(value)}
        )
        board = {"password": output(value), "logdir": "s3://logs", "env": {"AWS_REGION": output(value)}}
        config = ExperimentConfig(**place, jobs={"train": job}, tensorboard=board if place else False)
        return Experiment("experiment", config).outputs

    return run(program)


def test_on_a_cluster_they_reach_pods_through_secrets_and_rename_nothing():
    first, second = (with_outputs(value, cluster=LAB, storage=NFS) for value in ("hunter1", "hunter2"))
    values = {
        name: revealed(value)
        for each in first.all("Secret")
        for name, value in revealed(each.inputs["stringData"]).items()
    }
    assert values.pop("htpasswd").startswith("trainstack:{SHA}") and values.pop("PORT") == "80"
    assert values == dict.fromkeys(["BUCKET", "KEY", "password", "AWS_REGION", "RCLONE_S3_REGION"], "hunter1")
    env = first.one("Job").inputs["spec"]["template"]["spec"]["containers"][0]["env"]
    assert [each["name"] for each in env if "secretKeyRef" in each.get("valueFrom", {})] == [
        "BUCKET",
        "KEY",
        "PORT",
    ]

    def public(made):
        return {each.urn: each.inputs for each in made.sent if each.kind != "Secret"}, made.outputs["runs"]

    assert public(first) == public(second)
    assert "hunter" not in str(public(first)) and "known-at-deploy" not in str(public(first))


@pytest.mark.parametrize("place", [{}, {"cluster": LAB, "storage": NFS}], ids=["local", "cluster"])
def test_the_webhook_can_be_one(place):
    def program():
        notify = {"url": output("https://hooks.example.test/hunter2")}
        config = ExperimentConfig(**place, jobs={"train": JOB}, tensorboard=False, notify=notify)
        return Experiment("experiment", config).outputs

    made = run(program)
    (held,) = [value for each in made.sent for value in each.inputs.values() if "hunter2" in str(value)]
    assert revealed(held) != held or revealed(held["url"]) != held["url"]
    assert "hunter2" not in str(made.outputs)


@pytest.mark.parametrize("value", [None, ["a"]])
def test_an_output_that_is_no_text_is_named(value):
    with pytest.raises(pulumi.RunError, match=r"the Output for `(BUCKET|KEY)` gives a (NoneType|list)"):
        with_outputs(value)


def test_on_this_machine_too():
    first, second = (with_outputs(value).one("Process") for value in ("hunter1", "hunter2"))
    assert json.loads(revealed(first.inputs["secrets"])) == {
        "BUCKET": "hunter1",
        "KEY": "hunter1",
        "PORT": "80",
    }
    assert first.inputs["process"] == second.inputs["process"] and "hunter" not in first.inputs["process"]


@pytest.mark.parametrize("cloud", SDKS)
def test_a_pool_and_a_share_go_to_a_cluster_that_the_program_makes(cloud):
    def program(name):
        made = pulumi.CustomResource("example:index:Cluster", "made", {"name": name})
        config = {**platform(cloud), "jobs": {"train": {**JOB, "gpus": 1}}}
        config["cluster"]["name"] = made.name
        return Experiment("experiment", ExperimentConfig.model_validate(config)).outputs

    made, renamed = (run(lambda name=name: program(name)) for name in ("research", "other"))
    plain = deploy({**platform(cloud), "jobs": {"train": {**JOB, "gpus": 1}}})
    assert sorted(each.kind for each in made.sent) == sorted([*(each.kind for each in plain.sent), "Cluster"])
    assert {each.urn for each in made.sent} == {each.urn for each in renamed.sent}
    pool = made.one(POOL_TYPES[cloud])
    assert made.one("Cluster").urn in pool.request.dependencies
    assert any(pool.urn in job.request.dependencies for job in made.all("Job"))
    assert made.outputs["kubeconfig"] == plain.outputs["kubeconfig"]
    assert made.outputs["storage"]["server"] == SERVERS[cloud]
    assert (
        made.one("kubernetes").inputs["clusterIdentifier"]
        == plain.one("kubernetes").inputs["clusterIdentifier"]
    )
    assert "known-at-deploy" not in str(
        [each.inputs for each in made.in_cloud] + [call.args for call in made.invokes]
    )


@pytest.mark.parametrize("cloud", SDKS)
def test_a_preview_does_not_look_up_a_cluster_that_is_not_there_yet(cloud):
    def program():
        made = pulumi.CustomResource("example:index:Cluster", "made", {"name": "research"})
        config = platform(cloud)
        config["cluster"]["name"] = pulumi.Output.all(made.urn, "research")[1]
        Experiment("experiment", ExperimentConfig.model_validate(config))

    made = run(program, preview=True)
    assert made.invokes == [] and made.all("PersistentVolumeClaim")


def test_what_an_ignored_spec_hides_is_reported(warnings):
    def spec(run, server):
        pod = {"volumes": [{"nfs": {"server": server}}]}
        return {"template": {"metadata": {"labels": {"trainstack/run": run}}, "spec": pod}}

    check_ignored_spec(spec("a", "one"), spec("a", "one"))
    check_ignored_spec(spec("a", "one"), spec("a", "two"))
    assert ["still mounts one, and not two" in warning for warning in warnings] == [True]
    with pytest.raises(pulumi.RunError, match="with the old image"):
        check_ignored_spec(spec("a", "one"), spec("b", "one"))


def test_an_output_image_reaches_apptainer():
    def program():
        volume = NfsVolume("shared", StorageConfig(), cluster=ClusterConfig())
        config = JobConfig(command="x", runtime="apptainer")
        return TrainingJob("train", config, volume=volume, image=output("acme/built:7")).runs.apply(dict)

    def plain():
        volume = NfsVolume("shared", StorageConfig(), cluster=ClusterConfig())
        TrainingJob("train", JobConfig(command="x", runtime="apptainer"), volume=volume, image="acme/built:7")

    made = run(lambda: {"runs": program()})
    process = made.one("Process").inputs
    assert "docker://acme/built:7" in process["process"] and process == run(plain).one("Process").inputs
    assert [each["objects"] for each in made.outputs["runs"].values()] == [
        [json.loads(process["process"])["name"]]
    ]


@pytest.mark.parametrize(
    ("key", "build"),
    [
        ("image", lambda late: JobConfig(image=late)),
        ("command", lambda late: JobConfig(command=["x", late])),
        ("params", lambda late: JobConfig(params={"a": late})),
        ("sweep", lambda late: JobConfig(sweep={"a": late})),
        ("pod_spec", lambda late: JobConfig(pod_spec={"containers": [{"image": late}]})),
        ("volumes", lambda late: JobConfig(volumes=[{"mount_path": "/a", "claim": late}])),
        ("env", lambda late: JobConfig(env=late)),
        ("gpus", lambda late: JobConfig(gpus=late)),
        ("context", lambda late: ClusterConfig(context=late)),
        ("server", lambda late: StorageConfig(server=late)),
        ("max_nodes", lambda late: PoolConfig(max_nodes=late)),
        ("host", lambda late: TensorBoardConfig(host=late)),
        ("jobs.a.retries", lambda late: ExperimentConfig(jobs={"a": {"retries": late}})),
        ("cluster", lambda late: ExperimentConfig(cluster=late)),
    ],
)
def test_elsewhere_the_error_says_so(key, build):
    with pytest.raises(
        ValidationError, match=rf"{key}\n.*cannot be a Pulumi Output.*Outputs can be values in `secrets`"
    ):
        run(lambda: build(output("late")))
