"""TensorBoard's objects."""

from trainstack.config.tensorboard import TensorBoardConfig
from trainstack.config.values import mebibytes, size_text
from trainstack.manifests import images
from trainstack.manifests.objects import Manifest
from trainstack.manifests.pods import container, env_list, helper_resources, mount
from trainstack.manifests.volume import VOLUME_NAME, pod_volume
from trainstack.manifests.web import HEALTH, login_manifests, login_name, web_manifests
from trainstack.plan.board import board_arguments
from trainstack.plan.site import Site

LABEL = "tensorboard"
_PORT = 6006


def board_manifests(site: Site, board: TensorBoardConfig, label: str = LABEL) -> list[Manifest]:
    app = container(
        "tensorboard",
        board.image or images.mirrored(images.TENSORBOARD, site.cluster.image_mirror),
        ["tensorboard", "--host=127.0.0.1", f"--port={_PORT}", *board_arguments(board, site)],
        env=env_list({"HOME": "/tmp", "USER": "trainstack"}),
        resources=helper_resources(size_text(min(512, mebibytes(board.memory))), board.memory),
        livenessProbe={**HEALTH, "periodSeconds": 30, "failureThreshold": 10},
        volumeMounts=[mount(VOLUME_NAME, site.volume_root, read_only=True), mount("tmp", "/tmp")],
    )
    volumes = [pod_volume(site), {"name": "tmp", "emptyDir": {}}]
    login = login_name(site, label, board)
    return [
        *login_manifests(site, label, board),
        *web_manifests(
            site,
            label,
            board,
            login,
            app,
            volumes,
            app_port=_PORT,
            path=board.path,
            probe="/data/environment",
        ),
    ]
