"""`pulumi preview` and `up` on the test cluster."""

import contextlib
import itertools
import json
import os
import tempfile
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import yaml

from benchmarks.measure import Row, medians, seconds, timed
from tests.cluster.harness import lifecycle
from tests.cluster.harness.cluster import Cluster
from tests.cluster.stacks import ClusterStack
from tests.support.stack import read, until

# Declares the objects in objects.json through the SDK's classes, after the namespace and the volume.
BARE = """
import json, pulumi, pulumi_kubernetes as k8s

provider, first = k8s.Provider("cluster", context=%r), []
for item in json.load(open("objects.json")):
    group = item.pop("apiVersion").rpartition("/")[0].partition(".")[0] or "core"
    kind = item.pop("kind")
    opts = pulumi.ResourceOptions(provider=provider, depends_on=list(first))
    made = getattr(getattr(k8s, group).v1, kind)(item["metadata"]["name"], **{
        "".join(f"_{c.lower()}" if c.isupper() else c for c in key): value for key, value in item.items()
    }, opts=opts)
    first += [made] * (kind in ("Namespace", "PersistentVolume"))
"""
# No node has this much memory, so the cores go to Pulumi and not to pods.
IDLE = {"code": "trainer", "command": "python train.py", "memory": "10Ti"}
UP = ("up", "--yes", "--skip-preview")
Objects = list[dict[str, Any]]


def rows(folder: Path) -> Iterator[Row]:
    with cluster_stacks(folder) as new_stack:
        yield from _rows(new_stack)


@contextlib.contextmanager
def cluster_stacks(folder: Path) -> Iterator[Callable[[], ClusterStack]]:
    """Yield what makes a stack on a running test cluster."""
    attached = lifecycle.from_environment()
    state = attached or lifecycle.named(f"bench-{os.getpid()}")
    if not attached:
        lifecycle.start(state, os.getpid())
    try:
        cluster = Cluster(state)
        with cluster.inside():
            yield lambda: ClusterStack(Path(tempfile.mkdtemp(dir=folder)), cluster)
    finally:
        if not attached:
            lifecycle.stop(state)


def _rows(new_stack: Callable[[], ClusterStack]) -> Iterator[Row]:
    def prepared(
        experiment: dict[str, Any], bare: Callable[[Objects], Objects] | None = None
    ) -> ClusterStack:
        stack = new_stack()
        stack.write(experiment)
        if bare:
            objects = list(yaml.safe_load_all(stack.trainstack("render", stack.name).stdout))
            (stack.folder / "objects.json").write_text(json.dumps(bare(objects)))
            (stack.folder / "__main__.py").write_text(BARE % stack.cluster.context)
        return stack

    def first_up(stack: ClusterStack) -> float:
        took = seconds(lambda: stack.pulumi(*UP))
        stack.remove()
        until(lambda: stack.site_id not in stack.cluster.kubectl("get", "namespaces"))
        return took

    def previews(*stacks: ClusterStack) -> list[float]:
        return timed(*(lambda stack=stack: stack.pulumi("preview") for stack in stacks))

    def group(workers: int) -> dict[str, Any]:
        return {"jobs": {"train": {**IDLE, "strategy": "multi-worker", "workers": workers}}}

    one = {
        "jobs": {"train": IDLE},
        "tensorboard": {"host": "bench.example.test", "image": "test.local/absent:1"},
    }
    yield Row("`pulumi preview`, one experiment", *previews(prepared(one), prepared(one, list)))
    yield _preview_of_an_edit(prepared(one), prepared(one, list))
    yield Row(
        "`pulumi up`, one experiment",
        *medians(lambda: first_up(prepared(one)), lambda: first_up(prepared(one, list))),
    )
    ups = (lambda: first_up(prepared(group(100))), lambda: first_up(prepared(group(100), _job_per_worker)))
    yield Row("`pulumi up`, 100 workers", *medians(*ups, repeats=3))
    yield Row("`pulumi preview`, 1,000 workers", *previews(prepared(group(1000)), prepared(group(2))))
    yield _edit_to_first_line(new_stack(), new_stack())


def _preview_of_an_edit(ours: ClusterStack, bare: ClusterStack) -> Row:
    """Both are up, and get other code. Ours then reads the cluster, to say which run that abandons."""
    for stack in ours, bare:
        stack.pulumi(*UP)
        stack.file.write_text(stack.file.read_text().replace("code: trainer", "code: scripts"))
    objects = list(yaml.safe_load_all(bare.trainstack("render", bare.name).stdout))
    (bare.folder / "objects.json").write_text(json.dumps(objects))
    assert "would be abandoned" in ours.pulumi("preview").output
    times = timed(lambda: ours.pulumi("preview"), lambda: bare.pulumi("preview"))
    ours.remove(), bare.remove()
    return Row("`pulumi preview`, a code edit to a live run", *times)


def _job_per_worker(objects: Objects) -> Objects:
    def copies(item: dict[str, Any]) -> Objects:
        spec = item["spec"] | ({"completions": 1, "parallelism": 1} if item["kind"] == "Job" else {})
        names = (f"{item['metadata']['name']}-{i}" for i in range(100))
        return [{**item, "metadata": {**item["metadata"], "name": name}, "spec": spec} for name in names]

    return [
        each for item in objects for each in (copies(item) if item["kind"] in ("Job", "Service") else [item])
    ]


def _edit_to_first_line(ours: ClusterStack, by_hand: ClusterStack) -> Row:
    edits = itertools.count()

    def edited(stack: ClusterStack) -> Callable[[], object]:
        line = f"edit {next(edits)}."
        (stack.folder / "scripts/hello.py").write_text(f"print({line!r})")
        stack.write({"jobs": {"train": {"code": "scripts", "command": "python3 hello.py"}}})
        runs = stack.volume / stack.project / stack.name / "runs"
        return lambda: any(line in read(log) for log in runs.glob("*/*/console/*.log"))

    def through_pulumi() -> float:
        logged = edited(ours)
        with ThreadPoolExecutor() as pool:
            up = pool.submit(ours.pulumi, *UP)
            took = seconds(lambda: until(logged, interval=0.02))
        up.result()
        return took

    def through_kubectl() -> float:
        logged = edited(by_hand)
        text = by_hand.trainstack("render", by_hand.name).stdout
        return seconds(
            lambda: (by_hand.cluster.kubectl("apply", "-f-", input=text), until(logged, interval=0.02))
        )

    through_pulumi(), through_kubectl()
    row = Row("From a code edit to the first log line", *medians(through_pulumi, through_kubectl))
    ours.remove(), by_hand.remove()
    return row
