"""The Batch Shipyard scenario on this machine, under real Apptainer."""

import json
import os
import subprocess

from tests import tools
from tests.cluster.harness import debian
from tests.support.behaviour import AWKWARD, TICK, writers
from tests.support.board import steps
from tests.support.stack import shipped, until
from tests.support.web import serving

PACKAGES = [
    "python3.11-minimal",
    "libpython3.11-minimal",
    "libpython3.11-stdlib",
    "libc6",
    "zlib1g",
    "libexpat1",
    "dash",
]
# Apptainer itself drops the carriage return of a CRLF in a variable.
TEXT = "".join(AWKWARD).replace("\r", "")


def test_a_fetched_script_runs_in_its_image_and_shows_in_tensorboard(stack, tmp_path):
    # A user namespace works for any user, and for a root that lacks some capabilities.
    stack.env |= {
        "PATH": f"{stack.env['PATH']}:{tools.conda_bin('apptainer', 'apptainer')}",
        "APPTAINER_USERNS": "true",
        "HOST_ONLY": "1",
    }
    root = tmp_path / "root"
    tools.need("apt-get")
    debian.unpack(PACKAGES, root, standalone=True)
    (root / "usr/bin/python3").symlink_to("python3.11")
    (root / "inside-the-image").touch()
    build = ["apptainer", "--silent", "build", stack.folder / "python.sif", root]
    subprocess.run(build, env=os.environ | stack.env, check=True)

    experiment = shipped("shipyard") | {"cluster": {"kind": "local"}, "tensorboard": True}
    job = experiment["jobs"]["train"]
    stack.env["CUDA_VISIBLE_DEVICES"] = stack.name
    with serving({"convolutional.py": (stack.folder / "scripts/convolutional.py").read_bytes()}) as (url, _):
        job |= {
            "image": "python.sif",
            "files": [f"{url}/convolutional.py"],
            "env": {"TEXT": TEXT},
        }
        job["command"] = ["python3", "convolutional.py", "--log_dir", "{{ log_dir }}", *AWKWARD]
        saver = {**TICK, "image": "python.sif", "runtime": "apptainer", "env": {"SAVE_SECONDS": 2}}
        experiment["jobs"]["saver"] = saver
        stack.up(experiment)
        stack.wait("train")
    seen = json.loads(stack.console().splitlines()[-1])
    assert seen["in_image"] and seen["argv"] == AWKWARD and seen["env"]["TEXT"] == TEXT
    assert seen["env"]["CUDA_VISIBLE_DEVICES"] == stack.name and "HOST_ONLY" not in seen["env"]
    until(
        lambda: (
            steps(stack.outputs["tensorboard_url"], f"train/{stack.runs('train')[0]}", "loss") == [1, 2, 3]
        )
    )

    until(lambda: writers(stack.path("checkpoints", "saver")))
    stack.trainstack("stop", "saver")
    assert (stack.path("checkpoints", "saver") / "saved").exists()
    stack.assert_nothing_runs()
