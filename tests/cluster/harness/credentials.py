"""The cluster's certificates and its users' kubeconfigs, made by kubeadm."""

from pathlib import Path

import yaml

from .cache import run
from .layout import CONTEXT, IP, NODE, SERVICE_NETWORK, State


def create_authority(state: State) -> None:
    api = {"apiVersion": "kubeadm.k8s.io/v1beta4"}
    node = {
        "kind": "InitConfiguration",
        "localAPIEndpoint": {"advertiseAddress": IP},
        "nodeRegistration": {"name": NODE, "criSocket": "unix:///run/containerd/containerd.sock"},
    }
    cluster = {
        "kind": "ClusterConfiguration",
        "kubernetesVersion": run("kubeadm", "version", "--output=short").strip(),  # or it asks the internet
        "certificatesDir": str(state / "pki"),
        "encryptionAlgorithm": "ECDSA-P256",
        "networking": {"serviceSubnet": SERVICE_NETWORK},
    }
    (state / "kubeadm.yaml").write_text(yaml.safe_dump_all([api | node, api | cluster]))
    for certificate in ("ca", "apiserver", "apiserver-kubelet-client"):
        run("kubeadm", "init", "phase", "certs", certificate, "--config", state / "kubeadm.yaml")
    run("openssl", "ecparam", "-name", "prime256v1", "-genkey", "-noout", "-out", state / "pki/sa.key")


def write_kubeconfig(state: State, path: Path, user: str, *groups: str) -> Path:
    command = (state / "kubernetes/kubeadm", "kubeconfig", "user", "--config", state / "kubeadm.yaml")
    config = yaml.safe_load(run(*command, f"--client-name={user}", *(f"--org={group}" for group in groups)))
    config["contexts"][0]["name"] = config["current-context"] = CONTEXT
    path.touch(mode=0o600)
    path.write_text(yaml.safe_dump(config))
    return path
