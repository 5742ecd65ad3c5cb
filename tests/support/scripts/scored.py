"""Works for a while, writes its score and when it was at work, and ends as it is told to."""

import json
import os
import pathlib
import signal
import sys
import time

rate, ending, seconds = float(sys.argv[1]), sys.argv[2], float(sys.argv[3])
output, checkpoints = (
    pathlib.Path(os.environ[f"TRAINSTACK_{name}_DIR"]) for name in ("OUTPUT", "CHECKPOINT")
)
began = time.time()
print(f"training at {rate}")
(checkpoints / "weights.bin").write_bytes(bytes(5000))
(output / "metrics.json").write_text(json.dumps({"score": rate * 10}))
time.sleep(seconds)
(output / "seconds.txt").write_text(str(time.time() - began))
if ending == "memory":
    if "KUBERNETES_SERVICE_HOST" in os.environ:
        hoard = [os.urandom(2**20) for _ in range(2000)]
    # With no limit to run into, as the kernel would.
    os.kill(os.getppid(), signal.SIGKILL)
    os.kill(os.getpid(), signal.SIGKILL)
sys.exit(3 if ending == "crash" else 0)
