import os

from tests.cluster.test_faults import evict
from tests.support.pins import Pins
from tests.support.stack import until


class TestPins(Pins):
    def make_big(self, folder):
        (folder / "weights.bin").write_bytes(os.urandom(2 * 2**20))

    def evict(self, stack):
        (pod,) = stack.pods(phases=["Running"])
        evict(stack, pod["metadata"]["name"])

    def and_then(self, stack):
        """Its ConfigMap is lost. The Job, as 0.1.0 made it, does not know the digest."""
        (name,) = (each["metadata"]["name"] for each in stack.get("configmaps") if "binaryData" in each)
        stack.kubectl("delete", "configmap", name)
        stack.up(None, "--refresh")
        assert [list(each["binaryData"]) for each in stack.get("configmaps") if "binaryData" in each] == [
            ["pin"]
        ]
        # With no pod left, the kubelet forgets the ConfigMap that it had.
        stack.trainstack("stop")
        stack.trainstack("retry")
        until(lambda: stack.console().count("old code") == 3)
