"""Writes down what a process was given."""

import json
import os
import sys

seen = {"argv": sys.argv[1:], "env": dict(os.environ), "files": sorted(os.listdir()), "uid": os.getuid()}
seen["home_is_writable"] = os.access(os.environ["HOME"], os.W_OK)
slot = f"{os.environ['TRAINSTACK_ROLE']}-{os.environ['TRAINSTACK_INDEX']}"
with open(os.path.join(os.environ["TRAINSTACK_OUTPUT_DIR"], f"{slot}.json"), "w") as file:
    json.dump(seen, file)
print("reported")
