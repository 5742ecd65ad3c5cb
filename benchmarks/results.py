"""Reading results from big event files."""

import sys
from collections.abc import Iterator
from pathlib import Path

from tensorboard.backend.event_processing.plugin_event_accumulator import EventAccumulator

from benchmarks.measure import Row, medians, peak_megabytes, seconds
from tests.support.events import record, scalar
from trainstack.runtime.results import read_results

READ = "from trainstack.runtime.results import read_results; assert read_results('.', '.', None)[0]"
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

    small = peak_megabytes([sys.executable, "-c", READ], folder)
    image = record(summary={"value": [{"tag": "image", "image": {"encoded_image_string": bytes(100_000)}}]})
    with open(folder / FILE, "wb") as file:
        while file.tell() < 1e9:
            file.write(scalars + image * 50)
    big = peak_megabytes([sys.executable, "-c", READ], folder)
    yield Row("Results from 1 GB of scalars and images: memory", big, small, "MB")
