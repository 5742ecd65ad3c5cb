"""How TensorBoard is run, on any target."""

import re

from trainstack.config.tensorboard import TensorBoardConfig
from trainstack.config.values import DNS_LABEL
from trainstack.plan.names import slug
from trainstack.plan.site import Site

USER = "trainstack"


def with_host(board: TensorBoardConfig, site: Site) -> TensorBoardConfig:
    if board.host or not board.domain:
        return board
    label = site.stack if re.fullmatch(DNS_LABEL, site.stack) else slug(site.stack, 63)
    return board.model_copy(update={"host": f"{label}.{board.domain}"})


def board_arguments(board: TensorBoardConfig, site: Site) -> list[str]:
    logdir = board.logdir or "logs"
    return [
        f"--logdir={site.on_volume(logdir) if logdir.startswith('/') else site.folder(logdir)}",
        # Below one second, the fast loader keeps a whole core busy.
        "--reload_interval=1",
        # Where the fast loader is not shipped, the slow one would otherwise follow only a run's last event file.
        "--reload_multifile=true",
        f"--window_title={site.stack}",
        *([f"--path_prefix={board.path}"] if board.path else []),
    ]
