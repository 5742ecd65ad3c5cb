"""Picks the `Lookout` of a target. It needs no Pulumi, so the commands use it too."""

from collections.abc import Sequence

from trainstack.k8s.live.lookout import ClusterLookout, seen_in_jobs
from trainstack.local.lookout import LocalLookout, seen_in_process
from trainstack.ops.outputs import StackOutputs
from trainstack.ops.seen import Lookout, SeenRun
from trainstack.plan.context import StackContext
from trainstack.resources import ProcessResource, Resource


def lookout_of(deployed: StackOutputs) -> Lookout:
    context, values = deployed.context, deployed.values
    if context.local:
        return LocalLookout(context)
    return ClusterLookout(context, values.get("kubeconfig"), context.cluster.context, values["namespace"])


def as_planned(resources: Sequence[Resource]) -> list[SeenRun]:
    """Return the runs as they would be seen once these resources are made."""
    training = [each for each in resources if each.trains]
    if training and isinstance(training[0], ProcessResource):
        return [seen_in_process(each.body) for each in training]
    return seen_in_jobs(each.body for each in training)


def moved_files(deployed: StackContext, planned: StackContext) -> str | None:
    """Return why the stack's runs would not find their folders again, if they would not."""
    if deployed.volume.location != planned.volume.location:
        return "`storage` differs"
    same = (deployed.project.name, deployed.own_folder) == (planned.project.name, planned.own_folder)
    return None if same else "the stack's `folder` on the volume differs"
