"""Stands in for training: logs ticks until told to finish, and on SIGTERM "saves" for a while and exits 0."""

import os
import signal
import sys
import time
import uuid
from pathlib import Path

folder = Path(os.environ["TRAINSTACK_CHECKPOINT_DIR"])
slot = f"{os.environ['TRAINSTACK_ROLE']}-{os.environ['TRAINSTACK_INDEX']}"
me = uuid.uuid4().hex
stop_at = float("inf")


def save_and_leave(*_):
    global stop_at
    stop_at = time.monotonic() + float(os.environ.get("SAVE_SECONDS", 0))


signal.signal(signal.SIGTERM, save_and_leave)
while time.monotonic() < stop_at:
    with open(folder / f"ticks-{slot}", "a") as ticks:
        ticks.write(f"{me}\n")
    if (folder / f"crash-{slot}").exists():
        os.rename(folder / f"crash-{slot}", folder / f"crashed-{slot}")
        sys.exit(3)
    if (folder / "finish").exists() and not slot.startswith("ps"):
        break
    time.sleep(0.2)
else:
    (folder / "saved").touch()
