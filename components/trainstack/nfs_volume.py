"""The volume that an experiment's jobs and TensorBoard share."""

from dataclasses import asdict

import pulumi

from trainstack.config.cluster import ClusterConfig
from trainstack.config.storage import StorageConfig
from trainstack.deploy import LATE_NAMESPACE, Deployer, current_project, report
from trainstack.manifests.system import share_owner_manifests
from trainstack.manifests.volume import claim_name, volume_manifests
from trainstack.plan.rules import cluster_problems, storage_problems
from trainstack.plan.shares import LATE_SERVER, export_of, plan_share
from trainstack.plan.site import Site


class NfsVolume(pulumi.ComponentResource):
    """A ReadWriteMany volume, or a folder on `local`. Deleting it never deletes the files.

    In your own program, pass `namespace` and put the provider in `opts`; or pass `cluster`, as a stack file
    would. Jobs and boards that are given this volume go to the same place.
    """

    def __init__(
        self,
        name: str,
        config: StorageConfig,
        *,
        cluster: ClusterConfig | Deployer | None = None,
        namespace: pulumi.Input[str] | None = None,
        server: pulumi.Input[str] | None = None,
        opts: pulumi.ResourceOptions | None = None,
    ) -> None:
        super().__init__("trainstack:index:NfsVolume", name, None, opts)
        if not isinstance(cluster, Deployer):
            cluster = self._deployer(name, config, cluster, namespace, server)
        self.deployer = cluster
        site = cluster.site
        self.resources: list[pulumi.Resource] = []
        if share := plan_share(site):
            made = cluster.cloud.file_share(share, self)
            cluster.late[LATE_SERVER], self.resources = made.server, list(made.resources)
        for manifest in [] if site.local else share_owner_manifests(site) + volume_manifests(site):
            # A dynamic claim's files go with it. The volume is awaited before its claim, which then binds at once.
            dynamic = site.storage.kind == "storage-class"
            # On an NFS volume the size is only a label, and one that Kubernetes refuses to edit.
            ignore = [] if dynamic else ["spec.capacity", "spec.resources"]
            self.resources = [
                cluster.apply(manifest, self, self.resources, ignore=ignore, protect=dynamic or None)
            ]
        self.mount_path = site.volume_root
        has_claim = not (site.local or site.storage.inline or site.storage.kind in (None, "host-path"))
        self.claim_name = claim_name(site) if has_claim else None
        # What another stack writes under `storage` to use the same files.
        self.storage = {"path": site.volume_root} if site.local else cluster.resolve(_shared_as(site))
        self.register_outputs({"claim_name": self.claim_name, "storage": self.storage})

    def _deployer(
        self,
        name: str,
        config: StorageConfig,
        cluster: ClusterConfig | None,
        namespace: pulumi.Input[str] | None,
        server: pulumi.Input[str] | None,
    ) -> Deployer:
        if cluster is None and namespace is None:
            raise pulumi.RunError(f"NfsVolume `{name}` has nowhere to go; pass `namespace` or `cluster`")
        cluster = cluster or ClusterConfig(kind="kubernetes")
        late = {}
        if namespace is not None:
            late[LATE_NAMESPACE] = namespace
            cluster = cluster.model_copy(
                update={"namespace": namespace if isinstance(namespace, str) else LATE_NAMESPACE}
            )
        if server is not None:
            late[LATE_SERVER] = server
            config = config.model_copy(update={"server": server if isinstance(server, str) else LATE_SERVER})
        site = Site(current_project(), pulumi.get_stack(), cluster, config, name)
        report([*storage_problems(site), *(cluster_problems(site) if cluster.cloud else ())])
        return Deployer(site, self, late=late)


def _shared_as(site: Site) -> dict[str, object]:
    storage = site.storage
    if storage.kind == "storage-class":
        update = {"kind": "claim", "claim": claim_name(site), "storage_class": None, "size": None}
        storage = storage.model_copy(update=update)
    elif plan_share(site):
        update = {**asdict(export_of(site)), "kind": "nfs", "size": None, "tier": None, "zone": None}
        storage = storage.model_copy(update=update)
    return storage.model_dump(by_alias=True, exclude_defaults=True)
