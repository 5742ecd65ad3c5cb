"""The node's daemons. The supervisor runs this module inside new namespaces."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

from . import credentials, isolation
from .cache import run
from .layout import CONTEXT, IP, NFS_PATH, NODE, PAUSE_IMAGE, POD_NETWORK, SERVICE_NETWORK, State

CONTAINERD = f"""version = 2
disabled_plugins = ["io.containerd.internal.v1.opt"]
[plugins."io.containerd.grpc.v1.cri"]
sandbox_image = "{PAUSE_IMAGE}"
disable_apparmor = true
# Without CAP_SYS_RESOURCE no pod starts otherwise.
restrict_oom_score_adj = true
cni = {{ bin_dir = "/usr/lib/cni", conf_dir = "/run/cni-config" }}
"""
POD_BRIDGE = {
    "type": "bridge",
    "bridge": isolation.BRIDGE,
    "isDefaultGateway": True,
    "hairpinMode": True,
    "ipam": {"type": "host-local", "subnet": POD_NETWORK},
}
KUBELET = {
    "apiVersion": "kubelet.config.k8s.io/v1beta1",
    "kind": "KubeletConfiguration",
    "authentication": {"x509": {"clientCAFile": "pki/ca.crt"}},
    "cgroupDriver": "cgroupfs",
    "clusterDNS": [IP],
    "clusterDomain": "cluster.local",
    "resolvConf": "",
    "maxPods": 200,
    "syncFrequency": "5s",
    "failCgroupV1": False,
    "failSwapOn": False,
    # The defaults take CAP_SYS_RESOURCE.
    "maxOpenFiles": 20000,
    "oomScoreAdj": 0,
    # A busy or full machine must cost no pod, and no image, since none can be pulled again.
    "evictionHard": {"memory.available": "0%", "nodefs.available": "0%", "imagefs.available": "0%"},
    "imageGCHighThresholdPercent": 100,
}
COREDNS = f""".:53 {{
  bind {IP}
  template ANY ANY {{
    rcode NXDOMAIN
  }}
}}
cluster.local:53 in-addr.arpa:53 {{
  bind {IP}
  errors
  kubernetes cluster.local in-addr.arpa {{
    kubeconfig kubeconfig {CONTEXT}
    ttl 1
  }}
}}
"""
# Nothing is cached, so that pods see at once what a test writes into the export's folder.
GANESHA = f"""
NFS_CORE_PARAM {{ Protocols = 3, 4; Enable_NLM = false; Enable_RQUOTA = false; mount_path_pseudo = true; }}
NFSV4 {{ Graceless = true; Only_Numeric_Owners = true; }}
MDCACHE {{ Dir_Chunk = 0; }}
EXPORT {{
  Export_Id = 1; Path = "%s"; Pseudo = {NFS_PATH}; FSAL {{ Name = VFS; }}
  Access_Type = RW; Squash = root_squash; SecType = sys; Attr_Expiration_Time = 0;
  Anonymous_Uid = 65534; Anonymous_Gid = 65534;
}}
"""
INGRESS_CLASS = {
    "apiVersion": "networking.k8s.io/v1",
    "kind": "IngressClass",
    "metadata": {"name": "traefik", "annotations": {"ingressclass.kubernetes.io/is-default-class": "true"}},
    "spec": {"controller": "traefik.io/ingress-controller"},
}


class Node:
    """Runs in the state folder, so relative paths lead there."""

    def __init__(self, state: State) -> None:
        self.state = state
        self.daemons: dict[str, subprocess.Popen[bytes]] = {}

    def start(self, program: str, *arguments: str) -> None:
        with (self.state.logs / f"{program}.log").open("w") as log:
            self.daemons[program] = subprocess.Popen([program, *arguments], stdout=log, stderr=log)

    def check_daemons(self) -> None:
        for program, daemon in self.daemons.items():
            if daemon.poll() is not None:
                last_lines = (self.state.logs / f"{program}.log").read_text(errors="replace")[-2000:]
                raise SystemExit(f"{program} exited with {daemon.returncode}:\n{last_lines}")

    def wait_for(self, *command: str) -> None:
        print(time.strftime("%X"), "waiting for", *command, flush=True)
        while subprocess.run(command, capture_output=True, check=False).returncode:
            self.check_daemons()
            time.sleep(0.3)

    def start_containerd(self) -> None:
        Path("containerd.toml").write_text(CONTAINERD)
        network = {"cniVersion": "1.0.0", "name": "pods", "plugins": [POD_BRIDGE]}
        Path("/run/cni-config").mkdir()
        Path("/run/cni-config/pods.conflist").write_text(json.dumps(network))
        self.start("containerd", "--config=containerd.toml")

    def start_api_server(self) -> None:
        self.start("etcd", "--data-dir=/run/etcd", "--unsafe-no-fsync", "--log-level=warn")
        credentials.create_authority(self.state)
        self.start(
            "kube-apiserver",
            "--etcd-servers=http://127.0.0.1:2379",
            f"--advertise-address={IP}",
            f"--service-cluster-ip-range={SERVICE_NETWORK}",
            "--authorization-mode=Node,RBAC",
            "--client-ca-file=pki/ca.crt",
            "--tls-cert-file=pki/apiserver.crt",
            "--tls-private-key-file=pki/apiserver.key",
            "--kubelet-client-certificate=pki/apiserver-kubelet-client.crt",
            "--kubelet-client-key=pki/apiserver-kubelet-client.key",
            "--kubelet-preferred-address-types=InternalIP",
            "--service-account-issuer=https://kubernetes.default.svc",
            "--service-account-key-file=pki/sa.key",
            "--service-account-signing-key-file=pki/sa.key",
            "--allow-privileged",
        )
        credentials.write_kubeconfig(self.state, self.state.kubeconfig, "admin", "system:masters")

    def start_controllers(self) -> None:
        common = ("--kubeconfig=kubeconfig", "--leader-elect=false", "--secure-port=0")
        self.start("kube-scheduler", *common)
        self.start(
            "kube-controller-manager",
            *common,
            "--root-ca-file=pki/ca.crt",
            "--service-account-private-key-file=pki/sa.key",
            "--kube-api-qps=200",
            "--kube-api-burst=400",
            "--pvclaimbinder-sync-period=2s",
            # A starved kubelet stays Ready, and so does a Node that has none.
            "--node-monitor-grace-period=24h",
        )

    def start_kubelet(self) -> None:
        user = f"system:node:{NODE}"
        credentials.write_kubeconfig(self.state, Path("kubelet.kubeconfig"), user, "system:nodes")
        Path("kubelet.json").write_text(json.dumps(KUBELET))
        self.start("kubelet", "--config=kubelet.json", "--kubeconfig=kubelet.kubeconfig", f"--node-ip={IP}")
        run(
            *("kubectl", "create", "clusterrolebinding", "logs-and-exec"),
            *("--clusterrole=system:kubelet-api-admin", "--user=kube-apiserver-kubelet-client"),
        )

    def start_networking(self) -> None:
        self.start(
            "kube-proxy",
            "--kubeconfig=kubeconfig",
            f"--cluster-cidr={POD_NETWORK}",
            "--iptables-min-sync-period=200ms",
            "--conntrack-max-per-core=0",  # the limit is machine-wide
            "--oom-score-adj=0",
        )
        Path("Corefile").write_text(COREDNS)
        self.start("coredns", "-conf", "Corefile")
        run("kubectl", "create", "--filename=-", input=json.dumps(INGRESS_CLASS))
        self.start(
            "traefik",
            "--global.checknewversion=false",
            "--global.sendanonymoususage=false",
            "--log.level=INFO",
            "--accesslog",
            "--entrypoints.web.address=:80",
            "--entrypoints.websecure.address=:443",
            "--providers.providersthrottleduration=200ms",
            f"--providers.kubernetesingress.ingressendpoint.ip={IP}",
        )

    def start_nfs(self) -> None:
        self.state.export.mkdir()
        self.state.export.chmod(0o1777)
        for folder in ("/run/ganesha", "/run/rpcbind", "/var/lib/nfs/ganesha"):
            Path(folder).mkdir(parents=True)
        with Path("/etc/passwd").open("a") as users:
            users.write("_rpc:x:990:65534::/run/rpcbind:/bin/false\n")
        self.start("rpcbind", "-f")
        self.wait_for("rpcinfo", "-p", IP)
        Path("ganesha.conf").write_text(GANESHA % self.state.export)
        self.start("ganesha.nfsd", "-F", "-L", "STDOUT", "-f", str(self.state / "ganesha.conf"))

    def wait_until_usable(self) -> None:
        self.wait_for("rpcinfo", "-t", IP, "nfs", "3")
        self.wait_for("kubectl", "wait", f"node/{NODE}", "--for=condition=Ready")
        self.wait_for("kubectl", "wait", "clusterrole/edit", "--for=jsonpath={.rules[0]}")
        self.wait_for("kubectl", "get", "serviceaccount/default", "configmap/kube-root-ca.crt")
        self.wait_for("sh", "-c", "iptables-save | grep -q 'default/kubernetes:https cluster IP'")
        self.wait_for("sh", "-c", "ss -Hltn sport = :443 | grep -q .")


def main(state: State) -> None:
    isolation.set_up(state)
    os.chdir(state.folder)
    node = Node(state)
    node.start_containerd()
    node.start_api_server()
    node.start_nfs()
    node.wait_for("kubectl", "get", "--raw=/readyz")
    node.start_controllers()
    node.start_kubelet()
    node.start_networking()
    node.wait_until_usable()
    state.ready.touch()
    while True:
        node.check_daemons()
        time.sleep(2)


if __name__ == "__main__":
    main(State(Path(sys.argv[1])))
