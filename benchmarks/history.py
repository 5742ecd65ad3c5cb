"""`runs` on a volume with thousands of runs."""

import shutil
from collections.abc import Iterator
from pathlib import Path

from benchmarks.engine import cluster_stacks
from benchmarks.measure import Row, timed
from tests.support.events import scalar
from tests.support.stack import Stack
from trainstack.ops.volume_runs import StackFolder

JOB = {
    "code": "scripts",
    "command": "python3 scored.py {{ params.lr }} well 0",
    "params": {"lr": 0.1},
    "metric": {"name": "loss", "goal": "min"},
}


def rows(folder: Path) -> Iterator[Row]:
    for name in ("many", "few"):
        (folder / name).mkdir()
    yield _listing("on this machine", Stack(folder / "many"), Stack(folder / "few"))
    with cluster_stacks(folder) as new_stack:
        yield _listing("on a cluster", new_stack(), new_stack())


def _listing(where: str, many: Stack, few: Stack) -> Row:
    actions = []
    for stack, count in ((many, 5000), (few, 50)):
        stack.up({"jobs": {"train": JOB}})
        stack.wait()
        events = b"".join(
            scalar(tag, step, 1 / step) for step in range(1, 100) for tag in ("loss", "lr", "norm")
        )
        (stack.path("logs") / "events.out.tfevents.1").write_bytes(events)
        for kind in ("runs", "logs", "checkpoints", "output"):
            for number in range(1, count):
                shutil.copytree(stack.path(kind), stack.path(kind, run=f"{number:08x}"), ignore=_not_work)
        # The first reading, which through the test cluster's NFS client would take minutes.
        StackFolder(str(stack.volume / stack.project / stack.name)).summaries(with_results=True)
        assert stack.trainstack("runs").stdout.count(" train/") == count
        actions.append(lambda stack=stack: stack.trainstack("runs"))
    row = Row(f"`runs`, 5,000 runs {where}", *timed(*actions))
    for stack in (many, few):
        stack.destroy()
        shutil.rmtree(stack.volume / stack.project / stack.name)
    return row


def _not_work(_: str, names: list[str]) -> set[str]:
    return {"work"} & set(names)
