"""JupyterLab's objects. It has a pod and a TensorBoard of its own, so that an edit to the Ingress ends no kernel."""

from trainstack.config.notebook import NotebookConfig
from trainstack.config.tensorboard import TensorBoardConfig
from trainstack.config.values import mebibytes, size_text
from trainstack.manifests import images, tensorboard
from trainstack.manifests.objects import Manifest, manifest
from trainstack.manifests.pods import container, env_list, helper_resources, mount
from trainstack.manifests.volume import VOLUME_NAME, pod_volume
from trainstack.manifests.web import login_name, web_manifests
from trainstack.plan.notebook import LABEL, SETTINGS_FILE, notebook_path, notebook_settings
from trainstack.plan.site import Site

_PORT = 8888
_SETTINGS = "/trainstack/jupyter"
_HOME = "/trainstack/home"


def notebook_manifests(
    site: Site,
    notebook: NotebookConfig,
    board: TensorBoardConfig,
    label: str = LABEL,
    board_label: str = tensorboard.LABEL,
) -> list[Manifest]:
    settings = notebook_settings(site, board, {"port": tensorboard.PORT})
    settings_name = site.object_name(f"{label}-settings", settings)
    app = container(
        "notebook",
        notebook.image or images.mirrored(images.NOTEBOOK, site.cluster.image_mirror),
        ["python3", "-m", "jupyterlab", f"--config={_SETTINGS}/{SETTINGS_FILE}", f"--port={_PORT}"],
        env=env_list({"HOME": _HOME, "USER": "trainstack"}),
        workingDir=_HOME,
        resources=helper_resources(size_text(min(512, mebibytes(notebook.memory))), notebook.memory),
        volumeMounts=[
            mount(VOLUME_NAME, site.volume_root),
            mount("home", _HOME),
            mount("settings", _SETTINGS, read_only=True),
        ],
    )
    pod = tensorboard.board_pod(site, board, board_label, path="")
    pod.containers.insert(0, app)
    pod.volumes += [] if pod_volume(site) in pod.volumes else [pod_volume(site)]
    pod.volumes += [
        {"name": "home", "emptyDir": {}},
        {"name": "settings", "configMap": {"name": settings_name}},
    ]
    login = login_name(site, board_label, board)
    return [
        manifest(site, "ConfigMap", settings_name, data={SETTINGS_FILE: settings}),
        *web_manifests(
            site, label, board, login, pod, app_port=_PORT, path=notebook_path(board), probe="/api"
        ),
    ]
