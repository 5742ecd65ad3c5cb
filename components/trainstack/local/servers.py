"""Describes TensorBoard as a process."""

from trainstack.config.tensorboard import TensorBoardConfig
from trainstack.local.processes import Process
from trainstack.plan.board import board_arguments
from trainstack.plan.site import Site


def board_process(site: Site, board: TensorBoardConfig, label: str = "tensorboard") -> Process:
    spec = {"module": "tensorboard.main", "arguments": ["--host=127.0.0.1", *board_arguments(board, site)]}
    return {"kind": "Server", "name": site.object_name(label), "spec": spec}
