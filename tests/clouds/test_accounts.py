"""Providers, credentials, sharing between stacks, and which SDKs get imported."""

import json
import subprocess
import sys
from importlib import import_module

import pulumi
import pytest

from tests.clouds.mocks import AUTHORITY, SDKS, SERVERS, deploy, platform, revealed, run, shipped
from trainstack import Experiment, ExperimentConfig

ENTRA_ID = {"getKubernetesCluster": {"azureActiveDirectoryRoleBasedAccessControls": [{"tenantId": "t"}]}}


def providers_used(made):
    requests = [*(each.request for each in made.in_cloud), *made.invokes]
    return {request.provider.split("::")[-2] for request in requests}


def test_the_provider_comes_from_the_config(cloud):
    key, value = {
        "gke": ("project", "acme-ml"),
        "eks": ("region", "us-east-1"),
        "aks": ("subscriptionId", "0000"),
    }[cloud]
    experiment = platform(cloud)
    experiment["cluster"] |= {"subscription": "0000"} if cloud == "aks" else {}
    made = deploy(experiment)
    assert revealed(made.one(SDKS[cloud]).inputs[key]) == value
    assert providers_used(made) == {"experiment"}


def test_a_provider_in_the_options_is_used_for_everything(cloud):
    def program():
        own = import_module(f"pulumi_{SDKS[cloud]}").Provider("own")
        Experiment(
            "x", ExperimentConfig.model_validate(platform(cloud)), pulumi.ResourceOptions(providers=[own])
        )

    made = run(program)
    assert providers_used(made) == {made.one(SDKS[cloud]).request.name} == {"own"}


def test_a_first_preview_shows_every_resource(example, cloud):
    preview = deploy(shipped(cloud), stack=cloud, preview=True)
    assert {each.urn for each in preview.sent} == {each.urn for each in example(cloud).sent}


@pytest.mark.parametrize(
    ("cloud", "server", "command"),
    [
        ("gke", "https://203.0.113.7", "gke-gcloud-auth-plugin"),
        ("eks", "https://eks.example.com", "aws eks get-token --cluster-name research --region us-east-1"),
        ("aks", "https://aks.example.com", "kubelogin get-token --login azurecli --server-id"),
    ],
)
def test_the_kubeconfig_holds_a_command_and_no_credentials(cloud, server, command):
    made = deploy(platform(cloud), **ENTRA_ID)
    text = made.outputs["kubeconfig"]
    assert revealed(made.one("kubernetes").inputs["kubeconfig"]) == text
    config = json.loads(text)
    assert config["clusters"][0]["cluster"] == {"server": server, "certificate-authority-data": AUTHORITY}
    ((kind, plugin),) = config["users"][0]["user"].items()
    assert kind == "exec" and " ".join([plugin["command"], *plugin["args"]]).startswith(command)


def test_aks_without_entra_id_gives_its_own_kubeconfig_as_a_secret(example):
    assert example("aks").outputs["kubeconfig"] == "kind: Config"
    assert "kubeconfig" in example("aks").secret_outputs


def test_gkes_dns_endpoint_is_not_held_to_the_clusters_authority():
    text = deploy(platform("gke"), getCluster={"endpoint": "gke-1.us-central1.gke.goog"}).outputs[
        "kubeconfig"
    ]
    assert json.loads(text)["clusters"][0]["cluster"] == {"server": "https://gke-1.us-central1.gke.goog"}


def test_a_platforms_outputs_are_another_stacks_config(example, cloud):
    owner = example("platform") if cloud == "gke" else deploy(platform(cloud, spot=True), stack="platform")
    assert not {"pools", "storage"} & owner.secret_outputs
    shared = json.loads(json.dumps({key: owner.outputs[key] for key in ("pools", "storage")}))
    pool = next(iter(shared["pools"]))
    job = {"image": "acme/train:1", "command": "python train.py", "gpus": 1, "pool": pool}
    user = deploy({"cluster": shipped(cloud)["cluster"], **shared, "jobs": {"train": job}})
    assert user.in_cloud == user.all("DaemonSet") == []
    assert user.one("PersistentVolume").inputs["spec"]["nfs"]["server"] == SERVERS[cloud]
    (selected,) = user.one("Job").inputs["spec"]["template"]["spec"]["nodeSelector"].values()
    assert selected in {each.inputs.get("nodeGroupName", each.inputs.get("name")) for each in owner.in_cloud}


def sdks_imported_by(code):
    report = "import atexit, sys; atexit.register(lambda: print(*sys.modules))"
    done = subprocess.run([sys.executable, "-c", f"{report}\n{code}"], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return {sdk for sdk in SDKS.values() if f"pulumi_{sdk}" in done.stdout.split()}


def test_a_stack_imports_only_its_own_clouds_sdk(cloud):
    assert sdks_imported_by(f"from tests.clouds.mocks import *; deploy(shipped({cloud!r}))") == {SDKS[cloud]}


def test_check_imports_no_sdk():
    code = "sys.argv[1:] = 'check gke eks aks platform'.split(); from trainstack.cli import main; main()"
    assert sdks_imported_by(code) == set()


def test_a_missing_extra_gets_the_command_that_installs_it(cloud, monkeypatch):
    monkeypatch.setitem(sys.modules, f"pulumi_{SDKS[cloud]}", None)
    with pytest.raises(pulumi.RunError, match=f"`{cloud}` extra; run `pip install pulumi-{SDKS[cloud]}`"):
        deploy(platform(cloud))


def test_new_credentials_are_not_a_new_cluster(example, cloud):
    assert revealed(example(cloud).one("kubernetes").inputs["clusterIdentifier"]).endswith("/research")
