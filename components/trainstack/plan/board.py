"""How TensorBoard is run, on any target."""

from trainstack.config.tensorboard import TensorBoardConfig
from trainstack.plan.site import Site

USER = "trainstack"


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
