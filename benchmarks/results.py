"""Reading results from big event files."""

import shutil
from collections.abc import Iterator
from pathlib import Path

from tensorboard.backend.event_processing.plugin_event_accumulator import EventAccumulator

from benchmarks.measure import Row, medians, peak_megabytes, seconds
from tests.support.events import record, scalar
from tests.support.stack import Stack
from trainstack.runtime.results import read_results

FILE = "events.out.tfevents.1"


def rows(folder: Path) -> Iterator[Row]:
    scalars = b"".join(scalar(f"train/{tag}", step, step / 7) for step in range(20_000) for tag in "abcde")
    (folder / FILE).write_bytes(scalars)
    readers = (
        lambda: read_results(str(folder), str(folder), None),
        lambda: EventAccumulator(str(folder)).Reload(),
    )
    times = medians(*(lambda read=read: seconds(read) for read in readers), repeats=3)
    yield Row("Results from 100,000 scalars", *times)

    stack = Stack(folder)
    stack.up({"jobs": {"train": {"command": "true"}}})
    stack.wait()
    command = ["env", *(f"{name}={value}" for name, value in stack.env.items()), "trainstack", "runs"]
    file = (folder / FILE).rename(stack.path("logs") / FILE)
    small = peak_megabytes(command, stack.folder)
    image = record(summary={"value": [{"tag": "image", "image": {"encoded_image_string": bytes(100_000)}}]})
    with file.open("wb") as events:
        while events.tell() < 1e9:
            events.write(scalars + image * 50)
    shutil.rmtree(stack.volume / stack.project / stack.name / ".cache")
    big = peak_megabytes(command, stack.folder)
    stack.destroy()
    yield Row("`runs` with 1 GB of scalars and images: its largest process", big, small, "MB")
