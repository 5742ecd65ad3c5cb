"""Registers Kubernetes objects, and finds the provider that reaches their cluster."""

import importlib.metadata
from functools import cached_property
from typing import Any

import pulumi

from trainstack import clouds
from trainstack.config.late import LATE_CLUSTER, Late, derive
from trainstack.plan.context import StackContext
from trainstack.runtime.formats import RUN_LABEL


class KubernetesObject(pulumi.CustomResource):
    """Any object, from the very dict that `render` prints. The SDK's classes take half a second to import."""

    data: pulumi.Output[dict[str, str]]
    spec: pulumi.Output[dict[str, Any]]

    def __init__(self, name: str, manifest: dict[str, Any], opts: pulumi.ResourceOptions) -> None:
        group = manifest["apiVersion"] if "/" in manifest["apiVersion"] else "core/v1"
        outputs = {}
        if manifest["kind"] == "Secret":
            outputs = {"data": None}
            opts.additional_secret_outputs = ["data", "stringData"]
        if not opts.provider:
            opts.version = importlib.metadata.version("pulumi-kubernetes")
        super().__init__(f"kubernetes:{group}:{manifest['kind']}", name, {**outputs, **manifest}, opts)


def check_ignored_spec(live: dict[str, Any], wanted: dict[str, Any]) -> None:
    """Report what matters and was ignored in the spec of a Job whose image is an Output."""
    has, should_have = (spec["template"]["metadata"]["labels"][RUN_LABEL] for spec in (live, wanted))
    if has != should_have:  # `pulumi up --replace` makes a replacement from the ignored values
        cause = f"the Job of {should_have} was made with the pods of {has}, and so with the old image"
        raise pulumi.RunError(f"{cause}; delete it with kubectl, and run `pulumi up --refresh`")
    old, new = (
        spec["template"]["spec"]["volumes"][0].get("nfs", {}).get("server") for spec in (live, wanted)
    )
    if old != new:
        pulumi.warn(f"the Job of {has} still mounts {old}, and not {new}; give its NfsVolume a new name")


def given_provider(component: pulumi.Resource) -> pulumi.ProviderResource | None:
    """Return the Kubernetes provider in a component's options, or in its parents'."""
    return component.get_provider("kubernetes:core/v1:Namespace")


class ClusterAccess:
    """The way to a stack's cluster and its cloud. Each part is made or looked up on first use."""

    def __init__(self, context: StackContext, component: pulumi.Resource) -> None:
        self._context, self._component = context, component
        self.given_provider = given_provider(component)

    @cached_property
    def cloud(self) -> clouds.Cloud:
        return clouds.connect(self._context, self._component)

    @cached_property
    def kubeconfig(self) -> pulumi.Output[str] | None:
        """The kubeconfig that reaches the cluster, unless the config names a context in the user's own."""
        if self._context.local or self._context.cluster.context:
            return None
        if self.given_provider:
            given = pulumi.get(self.given_provider, "kubeconfig")
            return None if given is None else pulumi.Output.secret(given)
        return pulumi.Output.secret(self.cloud.kubeconfig()) if self._context.cloud else None

    @property
    def kubeconfig_context(self) -> pulumi.Input[str] | None:
        """The context to use in that kubeconfig, if not its current one."""
        if self.given_provider and not (self._context.local or self._context.cluster.context):
            given: pulumi.Output[str] | None = pulumi.get(self.given_provider, "context")
            return given
        return self._context.cluster.context

    @cached_property
    def way(self) -> tuple[pulumi.Input[str] | None, pulumi.Input[str] | None]:
        """The kubeconfig and the context for a client of our own, also under the program's default provider."""
        cluster = self._context.cluster
        if self.given_provider or cluster.context or cluster.cloud:
            return self.kubeconfig, self.kubeconfig_context
        settings = pulumi.Config("kubernetes")
        return settings.get_secret("kubeconfig"), settings.get("context")

    @cached_property
    def provider(self) -> pulumi.ProviderResource | None:
        """The one in the component's options; else one from the config; else None, for the program's default."""
        cluster = self._context.cluster
        if self.given_provider or not (cluster.context or cluster.cloud):
            return self.given_provider
        import pulumi_kubernetes

        identity = cluster.identity
        if isinstance(cluster.name, Late):
            identity = derive(cluster.name, lambda name: cluster.identity.replace(LATE_CLUSTER, name))
        return pulumi_kubernetes.Provider(
            self._context.name,
            context=cluster.context,
            kubeconfig=self.kubeconfig,
            # Without a fixed identifier, a new kubeconfig looks like a new cluster and Pulumi replaces every object.
            cluster_identifier=clouds.as_input(identity),
            enable_config_map_mutable=True,
            enable_secret_mutable=True,
            opts=pulumi.ResourceOptions(parent=self._component),
        )
