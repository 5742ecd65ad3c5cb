"""Where an experiment runs."""

from typing import Annotated, Literal

from pydantic import Field

from trainstack.config.values import LABEL_VALUE, Model, Namespace, ObjectName, Text, Word, matching

CLOUDS = ("gke", "eks", "aks")
Queue = Annotated[
    Text, matching(LABEL_VALUE, "is not a queue's name; use up to 63 letters, digits and - _ .")
]


class ClusterConfig(Model):
    """Where the experiment runs."""

    kind: Literal["local", "kubernetes", "gke", "eks", "aks"] = Field(
        default="local",
        description="`local` runs processes on this machine. The others name an existing cluster.",
    )
    context: Text | None = Field(
        default=None,
        description="The kubeconfig context. `kubernetes` needs it, so that nothing lands on a cluster by accident. "
        "On a cloud it takes the place of the cluster's own credentials.",
    )
    name: Word | None = Field(default=None, description="On a cloud: the cluster's name.")
    location: Word | None = Field(
        default=None, description="`gke`: the cluster's zone or region. `eks`: its region."
    )
    project: Word | None = Field(default=None, description="`gke`: the project's id.")
    resource_group: Word | None = Field(default=None, description="`aks`: the cluster's resource group.")
    subscription: Word | None = Field(
        default=None,
        description="`aks`: the subscription's id; ARM_SUBSCRIPTION_ID or the Azure CLI's by default.",
    )
    namespace: Namespace | None = Field(
        default=None,
        description="An existing namespace, which the stack never deletes. Without it the stack makes its own.",
    )
    scheduler: Literal["runai", "kai", "kueue"] | None = Field(
        default=None, description="A shared scheduler."
    )
    queue: Queue | None = Field(default=None, description="Its queue, or the Run:ai project.")
    pull_secrets: list[ObjectName] = Field(default=[], description="Existing Secrets for pulling images.")
    image_mirror: Word | None = Field(
        default=None, description="A registry that holds copies of the helper images, under the same paths."
    )

    @property
    def cloud(self) -> str | None:
        return self.kind if self.kind in CLOUDS else None

    @property
    def identity(self) -> str:
        """What tells this cluster from another, whatever happens to its credentials."""
        if not self.cloud:
            return self.context or self.kind
        place = (self.resource_group,) if self.kind == "aks" else (self.project, self.location)
        return "/".join(filter(None, (self.kind, *place, self.name)))
