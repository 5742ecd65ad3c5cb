"""Notes when it starts and ends, and fails if its `lr` is `bad`."""

import os
import sys
import time
from pathlib import Path

output = Path(os.environ["TRAINSTACK_OUTPUT_DIR"])


def note(change):
    with open(output / "timeline", "a") as timeline:
        timeline.write(f"{time.time()} {change}\n")


note(+1)
time.sleep(3)
note(-1)
sys.exit(os.environ["TRAINSTACK_PARAMS_LR"] == "bad")
