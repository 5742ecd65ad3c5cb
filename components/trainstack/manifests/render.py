"""All of an experiment's objects, as the components apply them."""

from trainstack.manifests.coordinator import coordinator_manifests
from trainstack.manifests.job import run_manifests, shared_manifests
from trainstack.manifests.notebook import notebook_manifests
from trainstack.manifests.objects import Manifest
from trainstack.manifests.system import device_plugin_manifests, share_owner_manifests
from trainstack.manifests.tensorboard import board_manifests
from trainstack.manifests.volume import namespace_manifest, volume_manifests
from trainstack.plan.experiment import Plan


def render(plan: Plan) -> list[Manifest]:
    site = plan.site
    objects = [] if site.cluster.namespace else [namespace_manifest(site, plan.config.jobs.values())]
    objects += [plugin for pool in plan.pools.values() for plugin in device_plugin_manifests(site, pool)]
    objects += share_owner_manifests(site) + volume_manifests(site)
    names = {}
    for job in plan.jobs.values():
        objects += shared_manifests(site, job)
        for run in job.runs:
            made = run_manifests(site, job, run)
            objects += made.services + made.jobs
            names[run.id] = made.names
    objects += coordinator_manifests(site, list(plan.jobs.values()), names)
    if plan.config.board:
        objects += board_manifests(site, plan.config.board)
        if plan.config.jupyter:
            objects += notebook_manifests(site, plan.config.jupyter, plan.config.board)
    return objects
