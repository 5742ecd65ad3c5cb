"""Where an experiment runs."""

from typing import Literal

from pydantic import Field

from trainstack.config.values import Model, Namespace, ObjectName, Text, Word


class ClusterConfig(Model):
    """Where the experiment runs."""

    kind: Literal["local", "kubernetes"] = Field(
        default="local", description="`local` runs processes on this machine."
    )
    context: Text | None = Field(
        default=None,
        description="The kubeconfig context. `kubernetes` needs it, so that nothing lands on a cluster by accident.",
    )
    namespace: Namespace | None = Field(
        default=None,
        description="An existing namespace, which the stack never deletes. Without it the stack makes its own.",
    )
    pull_secrets: list[ObjectName] = Field(default=[], description="Existing Secrets for pulling images.")
    image_mirror: Word | None = Field(
        default=None, description="A registry that holds copies of the helper images, under the same paths."
    )

    @property
    def identity(self) -> str:
        """What tells this cluster from another, whatever happens to its credentials."""
        return self.context or self.kind
