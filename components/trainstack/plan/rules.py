"""Rules that span several keys."""

import math
from collections.abc import Iterator

from pydantic.alias_generators import to_camel

from trainstack.config.job import JobConfig, RoleConfig, SecretRef
from trainstack.config.problems import KeyPath, Problem
from trainstack.config.tensorboard import TensorBoardConfig
from trainstack.config.values import text
from trainstack.plan.site import RUN_FOLDERS, Site

MAX_TRIALS = 2000
MAX_LOCAL_PROCESSES = 256
KIND: KeyPath = ("cluster", "kind")
NAMESPACE: KeyPath = ("cluster", "namespace")
# For each kind of storage, the keys that it needs and the further ones that it takes.
_STORAGE_KEYS = {
    "nfs": (("server", "path"), ("inline", "mount_options", "size")),
    "claim": (("claim",), ()),
    "storage-class": (("storage_class",), ("size",)),
    "host-path": (("path",), ()),
}
_OWN_NAMESPACE = "the stack's own namespace starts empty; name the one that holds it in `cluster.namespace`"


def cluster_problems(site: Site) -> Iterator[Problem]:
    cluster = site.cluster
    if cluster.kind == "kubernetes" and not cluster.context:
        remedy = "name one of `kubectl config get-contexts`, so that nothing lands on a cluster by accident"
        yield Problem(("cluster", "context"), f"is missing; {remedy}")
    if "kind" not in cluster.model_fields_set and cluster.model_fields_set:
        yield Problem(KIND, "is missing, so this would run on this machine; add `kind: kubernetes`")
    if cluster.pull_secrets and not cluster.namespace and not site.local:
        yield Problem(("cluster", "pullSecrets"), _OWN_NAMESPACE, warning=True, rests_on=(NAMESPACE,))


def storage_problems(site: Site) -> Iterator[Problem]:
    storage, kind = site.storage, ("storage", "kind")
    if site.local:
        if storage.kind not in (None, "host-path") or storage.server:
            message = f"`local` keeps its files in {site.volume_root}; set `cluster` to use this storage"
            yield Problem(kind, message, warning=True, rests_on=(KIND,))
        return
    if not storage.kind:
        yield Problem(
            kind, f"is missing, and a cluster needs a volume; use one of {', '.join(_STORAGE_KEYS)}"
        )
        return
    needed, optional = _STORAGE_KEYS[storage.kind]
    for key in sorted({key for pair in _STORAGE_KEYS.values() for keys in pair for key in keys}):
        if key in needed and not getattr(storage, key):
            yield Problem(
                ("storage", to_camel(key)), f"is missing, and `kind: {storage.kind}` needs it; add it"
            )
        elif key not in needed + optional and getattr(storage, key):
            yield Problem(("storage", to_camel(key)), f"does not apply to `kind: {storage.kind}`; remove it")
    if "path" in needed and storage.path and not storage.path.startswith("/"):
        yield Problem(("storage", "path"), "must be an absolute path; start it with /")
    if storage.inline and storage.mount_options:
        yield Problem(
            ("storage", "mountOptions"), "an inline mount takes no options; remove these, or `inline`"
        )
    if storage.kind == "claim" and not site.cluster.namespace:
        yield Problem(("storage", "claim"), _OWN_NAMESPACE, rests_on=(NAMESPACE,))
    if _reserved(storage.mount_path):
        yield Problem(
            ("storage", "mountPath"), "is needed for other things in the pod; pick one such as /mnt/ml"
        )


def board_problems(board: TensorBoardConfig, site: Site) -> Iterator[Problem]:
    for key in ("ingress_class", "annotations", "tls"):
        if getattr(board, key) and not board.host:
            message = "belongs to an Ingress, and there is none; add `host`, or remove this"
            yield Problem(("tensorboard", to_camel(key)), message, rests_on=(("tensorboard", "host"),))
    if board.password is not None and board.auth == "none":
        yield Problem(("tensorboard", "password"), "is of no use with `auth: none`; remove one of the two")
    if board.logdir and (
        board.logdir.split("/")[0] not in ("", *RUN_FOLDERS.values()) or _climbs(board.logdir)
    ):
        remedy = "write logs, checkpoints or output, or start with / for a path from the top of the volume"
        yield Problem(("tensorboard", "logdir"), f"is not a folder of this stack; {remedy}")
    if board.host and board.auth == "basic" and not board.tls and not site.local:
        message = "has no `tls`, so the password travels in clear unless your ingress adds HTTPS; add `tls`"
        yield Problem(("tensorboard", "host"), message, warning=True, rests_on=(("tensorboard", "tls"),))


def job_problems(name: str, job: JobConfig, site: Site) -> Iterator[Problem]:
    found = [*_command_problems(job, site), *_group_problems(job), *_sweep_problems(job, site)]
    if not site.local:
        found += _pod_problems(job, site)
    for problem in found:
        here = tuple(path if path[0] == "cluster" else ("jobs", name, *path) for path in problem.rests_on)
        yield Problem(("jobs", name, *problem.path), problem.message, problem.warning, here)


def trial_count(job: JobConfig) -> int:
    return math.prod(map(len, job.sweep.values()))


def _command_problems(job: JobConfig, site: Site) -> Iterator[Problem]:
    if not job.command and (job.launcher or site.local):
        message = "is missing; write what to run, such as `python train.py`"
        yield Problem(("command",), message, rests_on=(("launcher",),))
    if operators := sorted({"&&", "||", "|", ">", ">>", ";", "2>&1"} & set(job.argv)):
        message = (
            f"no shell runs it, so `{operators[0]}` is passed as an argument; use `setup`, or `sh -c '...'`"
        )
        yield Problem(("command",), message, warning=True)
    for key in sorted(job.env.keys() & job.secrets.keys()):
        yield Problem(("secrets", key), "is also in `env`; keep one of the two")
    if job.source and job.source.volume and _climbs(job.source.volume):
        yield Problem(("code", "volume"), "leaves the volume; give a path from its top, such as data/repo")
    if not job.launcher:
        for key in ("code", "setup"):
            if getattr(job, key):
                yield Problem((key,), "needs the launcher; remove this, or `launcher: false`")
        if job.strategy != "single":
            yield Problem(("strategy",), "needs the launcher; remove this, or `launcher: false`")
    for key, value in job.secrets.items():
        if site.local and isinstance(value, SecretRef) and value.secret:
            message = "names a Kubernetes Secret, and `local` has none; use a Pulumi secret"
            yield Problem(("secrets", key), message, rests_on=(KIND,))


def _group_problems(job: JobConfig) -> Iterator[Problem]:
    strategy = (("strategy",),)
    if job.strategy == "single" and isinstance(job.workers, RoleConfig) and job.workers.count > 1:
        message = "needs a `strategy`; add multi-worker, parameter-server, horovod or torch"
        yield Problem(("workers",), message, rests_on=strategy)
    for key in ("ps", "chief"):
        if getattr(job, key) and job.strategy != "parameter-server":
            yield Problem(
                (key,), "needs `strategy: parameter-server`; add that, or remove this", rests_on=strategy
            )


def _sweep_problems(job: JobConfig, site: Site) -> Iterator[Problem]:
    trials = trial_count(job)
    if trials > MAX_TRIALS:
        yield Problem(
            ("sweep",), f"makes {trials:,} runs, over the limit of {MAX_TRIALS:,}; try fewer values"
        )
    for key, values in job.sweep.items():
        if len({text(value) for value in values}) < len(values):
            yield Problem(("sweep", key), "lists a value twice; keep one")
        if key in job.params:
            yield Problem(("sweep", key), "is also in `params`; keep one of the two")
    if job.max_parallel and not job.sweep:
        yield Problem(
            ("maxParallel",), "caps a sweep, and there is none; add `sweep`", rests_on=(("sweep",),)
        )
    pods = sum(role.count for role in (job.workers, job.ps) if isinstance(role, RoleConfig)) or 1
    if site.local and trials <= MAX_TRIALS and trials * pods > MAX_LOCAL_PROCESSES:
        message = (
            f"needs {trials * pods:,} processes, and `local` starts {MAX_LOCAL_PROCESSES}; use a cluster"
        )
        yield Problem((), message, rests_on=(KIND,))


def _pod_problems(job: JobConfig, site: Site) -> Iterator[Problem]:
    if not job.image:
        yield Problem(("image",), "is missing, and a cluster needs one; add one such as python:3.12-slim")
    elif "@" not in job.image and job.image.rpartition("/")[2].partition(":")[2] in ("", "latest"):
        message = "is a `latest` tag: a new push starts no new run, and pods may differ; pin a version"
        yield Problem(("image",), message, warning=True)
    taken = [site.volume_root]
    for i, volume in enumerate(job.volumes):
        if volume.mount_path.rstrip("/") in taken or _reserved(volume.mount_path):
            yield Problem(("volumes", i, "mountPath"), "is already in use in the pod; pick another")
        taken.append(volume.mount_path.rstrip("/"))
    if not isinstance(job.pod_spec.get("terminationGracePeriodSeconds", 0), int):
        yield Problem(
            ("podSpec", "terminationGracePeriodSeconds"), "is not a number; write seconds, such as 120"
        )
    for key in sorted(key for key in job.pod_spec if "_" in key):
        yield Problem(("podSpec", key), f"is passed to Kubernetes as it is; write `{to_camel(key)}`")
    if not site.cluster.namespace:
        named: list[KeyPath] = [("secrets", k) for k, v in job.secrets.items() if getattr(v, "secret", None)]
        named += [("volumes", i) for i, volume in enumerate(job.volumes) if not volume.server]
        named += [("serviceAccount",)] if job.service_account else []
        yield from (Problem(path, _OWN_NAMESPACE, warning=True, rests_on=(NAMESPACE,)) for path in named)


def _reserved(mount_path: str) -> bool:
    return mount_path.rstrip("/") in ("", "/tmp", "/dev/shm") or mount_path.split("/")[1] == "trainstack"


def _climbs(path: str) -> bool:
    return ".." in path.split("/")
