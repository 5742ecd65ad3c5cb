"""A stack that runs on Kubernetes."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from trainstack.live.api import Api, Object
from trainstack.live.diagnosis import diagnose
from trainstack.live.state import DeployedRun, LiveError, RunState
from trainstack.manifests.job import CONTAINER
from trainstack.manifests.objects import STACK_LABEL
from trainstack.plan.site import Site


class ClusterTarget:
    def __init__(self, site: Site, outputs: Mapping[str, Any]) -> None:
        self.site = site
        self.api = Api(site.cluster.context, outputs.get("kubeconfig"), site.namespace)
        self._selector = f"{STACK_LABEL}={site.id}"

    def states(self, runs: Sequence[DeployedRun]) -> list[RunState]:
        jobs = self._jobs()
        pods: defaultdict[str, list[Object]] = defaultdict(list)
        for pod in self.api.items(self.api.core.list_namespaced_pod, label_selector=self._selector):
            pods[pod["metadata"]["labels"].get("batch.kubernetes.io/controller-uid")].append(pod)
        states = []
        for run in runs:
            own = [jobs.get(name) for name in run.objects]
            own_pods = [pod for job in own if job for pod in pods[job["metadata"]["uid"]]]
            states.append(diagnose(run, own, own_pods, self._warning))
        return states

    def tail(self, state: RunState, lines: int) -> list[str]:
        if not state.pod:
            return []
        try:
            read = self.api.core.read_namespaced_pod_log
            return self.api.text(
                read, state.pod, self.api.namespace, container=CONTAINER, tail_lines=lines
            ).splitlines()
        except LiveError:  # not started yet, or gone
            return []

    def _jobs(self) -> dict[str, Object]:
        jobs = self.api.items(self.api.batch.list_namespaced_job, label_selector=self._selector)
        return {job["metadata"]["name"]: job for job in jobs}

    def _warning(self, subject: Object) -> str | None:
        selector = f"involvedObject.uid={subject['metadata']['uid']},type=Warning"
        events = self.api.items(self.api.core.list_namespaced_event, field_selector=selector)
        events = [event for event in events if event.get("reason") != "FailedScheduling"]
        return max(events, key=lambda event: event.get("lastTimestamp") or "")["message"] if events else None
