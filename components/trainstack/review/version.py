"""One side of a comparison: a stack's plan, reduced to what can differ."""

import contextlib
import json
import posixpath
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass
from typing import Any

import yaml
from pydantic import SecretStr

from trainstack.config.document import Document, leaves
from trainstack.config.problems import KeyPath, dotted
from trainstack.config.project import CONFIG_KEY
from trainstack.config.python_file import as_data
from trainstack.config.yaml_file import ENCRYPTED
from trainstack.manifests.volume import claim_name
from trainstack.plan.experiment import Plan
from trainstack.plan.names import digest
from trainstack.plan.shares import plan_share
from trainstack.plan.site import Site

Object = dict[str, Any]
# The two halves of `trainstack render`.
Render = Callable[[Plan], list[Object]]
ToYaml = Callable[[list[Object]], str]

NO_VOLUME = "none"


@dataclass(frozen=True)
class Version:
    plan: Plan
    # By kind and name.
    objects: dict[tuple[str, str], Object]
    # Each run's Jobs or process. Their names change with anything in them.
    runs: dict[str, list[str]]
    # By dotted key, with no secrets.
    settings: dict[str, object]
    # By dotted key, a digest that is compared and never shown.
    secrets: dict[str, str]

    @property
    def site(self) -> Site:
        return self.plan.site

    @property
    def volume(self) -> str:
        """Where the files are, in words. Equal words mean the same files."""
        site, storage = self.site, self.site.storage
        if site.local:
            return posixpath.normpath(site.volume_root)
        if not storage.kind:
            return NO_VOLUME
        if share := plan_share(site):
            return " ".join(filter(None, [share.kind, share.name, share.tier, share.location]))
        if storage.kind in ("nfs", "host-path"):
            return f"{storage.server or site.cluster.identity}:{posixpath.normpath(str(storage.path))}"
        of_class = f" of class {storage.storage_class}" if storage.storage_class else ""
        return f"claim {site.namespace}/{claim_name(site)}{of_class} on {site.cluster.identity}"


def version_of(plan: Plan, render: Render) -> Version:
    objects, runs = {}, dict[str, list[str]]()
    for made in [*render(plan), *_unrendered(plan)]:
        name = made.get("metadata", made)["name"]
        objects[made["kind"], name] = made
        if run := run_of(made):
            runs.setdefault(run, []).append(name)
    settings = dict(_settings(as_data(plan.config)))
    public = {dotted(path): value for path, value in settings.items() if not isinstance(value, SecretStr)}
    return Version(plan, objects, runs, public, dict(_secrets(plan, settings)))


def run_of(made: Object) -> str | None:
    path = ("spec", "run") if made["kind"] == "Run" else ("metadata", "annotations", "trainstack/run")
    run: str | None = Document(made).at(path)
    return run


def _unrendered(plan: Plan) -> Iterator[Object]:
    """What `pulumi up` applies and `render` does not print."""
    site = plan.site
    if site.local:
        for job in plan.jobs.values():
            if job.config.max_parallel:
                yield {"kind": "Order", "name": job.name, "maxParallel": job.config.max_parallel}
        return
    access = site.cluster.model_dump(include={"context", "subscription"}, exclude_none=True)
    yield {"kind": "Cluster", "name": site.cluster.identity, **access}
    if share := plan_share(site):
        yield {**asdict(share), "kind": "FileShare"}
    for pool in plan.pools.values():
        if pool.config.owned:
            spec = {
                "machineType": pool.machine_type,
                "gpu": pool.gpu,
                "gpusPerNode": pool.gpus_per_node,
                "minNodes": pool.config.min_nodes,
                "maxNodes": pool.max_nodes,
                "spot": pool.config.spot,
                "zone": pool.config.zone,
                "diskGib": pool.disk_gib,
                "labels": pool.labels,
                "taints": [taint.model_dump() for taint in pool.taints],
            }
            yield {"kind": "NodePool", "name": pool.name, "spec": spec}


def _settings(value: Any, path: KeyPath = ()) -> Iterator[tuple[KeyPath, object]]:
    """A list of plain values, such as a command, stays whole."""
    if isinstance(value, dict):
        for key in sorted(value):
            yield from _settings(value[key], (*path, key))
    elif isinstance(value, list) and any(isinstance(item, dict) for item in value):
        yield from leaves(value, path)
    else:
        yield path, value


def _secrets(plan: Plan, settings: dict[KeyPath, object]) -> Iterator[tuple[str, str]]:
    """Only Pulumi can decrypt, so a new ciphertext counts as a new value."""
    stored, project = None, plan.site.project.name
    for path, value in settings.items():
        is_reference = path[-3:-2] == ("secrets",) and path[-1] == "config"
        if not is_reference and not isinstance(value, SecretStr):
            continue
        stored = stored or _stored_config(plan.site)
        if not isinstance(value, SecretStr):
            path, sources = path[:-1], [stored.at((key,)) for key in (str(value), f"{project}:{value}")]
        elif value.get_secret_value() == ENCRYPTED:
            sources = [stored.at((key, *path)) for key in (CONFIG_KEY, "experiment")]
        else:
            sources = [value.get_secret_value()]
        yield dotted(path), digest(json.dumps(sources, default=str), 64)


def _stored_config(site: Site) -> Document:
    for end in ("yaml", "yml"):
        with contextlib.suppress(OSError, ValueError, yaml.YAMLError):
            content = (site.project.stacks_dir / f"Pulumi.{site.stack}.{end}").read_bytes()
            return Document(yaml.safe_load(content)).under(("config",))
    return Document(None)
