"""Describes TensorBoard and JupyterLab as processes."""

import sys

from trainstack.config.tensorboard import TensorBoardConfig
from trainstack.local.processes import Process, records_folder
from trainstack.plan.board import board_arguments, compared_links, mirror_folder
from trainstack.plan.bucket import bucket_of, mirror_command, mirror_env
from trainstack.plan.notebook import LABEL, SETTINGS_FILE, notebook_settings
from trainstack.plan.site import Site


def board_process(site: Site, board: TensorBoardConfig, label: str = "tensorboard") -> Process:
    scratch = _folder(site, label)
    arguments = ["--host=127.0.0.1", *board_arguments(board, site, scratch, board.path)]
    spec: Process = {"module": "tensorboard.main", "arguments": arguments}
    if links := compared_links(board, site, scratch):
        spec["links"] = links
    if bucket := bucket_of(board):
        spec["beside"] = mirror_command(board, bucket, mirror_folder(scratch), f"{scratch}/none")
        spec["env"] = mirror_env(board, bucket)
    return {"kind": "Server", "name": site.object_name(label), "spec": spec}


def notebook_process(
    site: Site, board: TensorBoardConfig, label: str = LABEL, board_label: str = "tensorboard"
) -> Process:
    words = [sys.executable, "-m", "tensorboard.main", "--host=127.0.0.1"]
    words += board_arguments(board, site, _folder(site, board_label), "")
    # The proxy starts it at the first click, and reads each word as a format string.
    command = [*(word.replace("{", "{{").replace("}", "}}") for word in words), "--port={port}"]
    spec = {
        "module": "jupyterlab",
        "arguments": [f"--config={_folder(site, label)}/{SETTINGS_FILE}"],
        "files": {SETTINGS_FILE: notebook_settings(site, board, {"command": command, "timeout": 120})},
        "folders": [site.volume_root],
    }
    return {"kind": "Server", "name": site.object_name(label), "spec": spec}


def _folder(site: Site, label: str) -> str:
    return str(records_folder(site) / site.object_name(label))
