"""A pool of GPU nodes."""

from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from trainstack.config.values import LABEL_VALUE, Count, Model, Size, Text, Word, matching

Effect = Literal["NoSchedule", "PreferNoSchedule", "NoExecute"]
LabelKey = Annotated[
    Text,
    matching(
        rf"([a-z0-9][-a-z0-9.]{{0,252}}/)?{LABEL_VALUE}",
        "is not a label's key; use up to 63 letters, digits and - _ . after an optional domain and /",
    ),
]
LabelValue = Annotated[
    Text, matching(f"({LABEL_VALUE})?", "is not a label's value; use up to 63 letters, digits and - _ .")
]
GpuName = Annotated[Word, AfterValidator(str.lower)]


class Taint(Model):
    """A taint on a pool's nodes. The pool's jobs tolerate it."""

    key: LabelKey = Field(description="Its key.")
    value: LabelValue = Field(default="", description="Its value.")
    effect: Effect = Field(default="NoSchedule", description="Its effect.")


class Toleration(Model):
    """A toleration, as Kubernetes spells it."""

    key: LabelKey | None = Field(default=None, description="The taint's key; any by default.")
    operator: Literal["Exists", "Equal"] | None = Field(
        default=None, description="`Equal` if there is a value, or else `Exists`."
    )
    value: LabelValue | None = Field(default=None, description="The taint's value.")
    effect: Effect | None = Field(default=None, description="The taint's effect; any by default.")


class PoolConfig(Model):
    """GPU nodes: a pool that the stack makes, or nodes that are already there."""

    gpu: GpuName | None = Field(
        default=None, description="The GPU, such as `t4`, `l4`, `a100-40gb` or `h100-80gb`."
    )
    gpus_per_node: Count | None = Field(
        default=None, ge=1, description="The fewest that are sold, by default."
    )
    machine_type: Word | None = Field(
        default=None, description="Chosen from the GPU and its count by default."
    )
    min_nodes: Count = Field(
        default=0, ge=0, le=1000, description="Nodes that stay up, and cost money, when idle."
    )
    max_nodes: Count | None = Field(
        default=None, ge=1, le=1000, description="1 by default, for a pool of the stack's."
    )
    spot: bool = Field(default=False, description="Cheaper nodes that can be taken away. Runs resume.")
    zone: Word | None = Field(default=None, description="Keeps the nodes in one zone.")
    disk: Size | None = Field(default=None, description="Each node's disk; 200Gi by default.")
    labels: dict[LabelKey, LabelValue] = Field(default={}, description="Further labels for the nodes.")
    taints: list[Taint] = Field(default=[], description="Further taints on the nodes.")
    identity: Word | None = Field(
        default=None,
        description="An existing service account's email (`gke`) or role's ARN (`eks`) for the nodes. "
        "Without it the pool makes its own.",
    )
    existing: Word | None = Field(
        default=None, description="The name of a cloud pool that this stack does not own."
    )
    node_selector: dict[LabelKey, LabelValue] = Field(
        default={}, description="Or the labels of nodes that this stack does not own."
    )
    tolerations: list[Toleration] = Field(default=[], description="Further tolerations for the pool's jobs.")
    price: float | None = Field(
        default=None,
        ge=0,
        allow_inf_nan=False,
        description="USD for a node and hour, in place of the list price.",
    )

    @property
    def owned(self) -> bool:
        return not self.existing and not self.node_selector
