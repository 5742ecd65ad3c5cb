"""Describes TensorBoard, JupyterLab and the notifier as processes."""

import importlib.util
import secrets
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from trainstack.local.processes import processes_folder
from trainstack.plan.bucket import mirror_command
from trainstack.plan.context import StackContext
from trainstack.plan.jobs import JobPlan
from trainstack.plan.notebook import SETTINGS_FILE, NotebookPlan, notebook_settings
from trainstack.plan.notify import NOTIFIER, NotifyPlan
from trainstack.plan.tensorboard import TensorBoardPlan, mirror_folder
from trainstack.resources import (
    EXPERIMENT,
    NOTEBOOK,
    TENSORBOARD,
    Generated,
    Key,
    ProcessResource,
    Requirement,
    Resource,
    run_objects,
)
from trainstack.runtime.formats import ServerProcessJson

TOKEN = "JUPYTER_TOKEN"
NOTIFIER_MODULE = "trainstack.local.notifier"
_RCLONE = Requirement(
    lambda: bool(shutil.which("rclone") or shutil.which("rclone", path=Path(sys.executable).parent)),
    "logs in a bucket need rclone 1.63 or later, which is not on PATH; install it",
)


def tensorboard_process(context: StackContext, tensorboard: TensorBoardPlan) -> ProcessResource:
    scratch = _folder(context, tensorboard.name_prefix)
    arguments = ["--host=127.0.0.1", *tensorboard.arguments(scratch, tensorboard.exposure.path)]
    spec: ServerProcessJson = {"module": "tensorboard.main", "arguments": arguments}
    requires = [_package("tensorboard", "run `pip install tensorboard`, or set `tensorboard: false`")]
    if links := tensorboard.links(scratch):
        spec["links"] = links
    if mirror := tensorboard.mirror:
        spec["beside"] = mirror_command(
            mirror.bucket, mirror.pause_seconds, mirror_folder(scratch), f"{scratch}/none"
        )
        spec["env"] = mirror.env
        requires.append(_RCLONE)
    return _server(
        context,
        tensorboard.name_prefix,
        spec,
        owner=TENSORBOARD,
        secrets=tensorboard.secrets.own,
        requires=requires,
    )


def notebook_process(context: StackContext, notebook: NotebookPlan) -> ProcessResource:
    words = [sys.executable, "-m", "trainstack.local.board", "--host=127.0.0.1"]
    words += notebook.tensorboard.arguments(_folder(context, notebook.tensorboard.name_prefix), "")
    # The proxy starts it at the first click, and reads each word as a format string.
    command = [*(word.replace("{", "{{").replace("}", "}}") for word in words), "--port={port}"]
    spec: ServerProcessJson = {
        "module": "jupyterlab",
        "arguments": [f"--config={_folder(context, notebook.name_prefix)}/{SETTINGS_FILE}"],
        "files": {SETTINGS_FILE: notebook_settings(context, notebook, {"command": command, "timeout": 120})},
        "folders": [context.layout.volume_root],
    }
    remedy = "run `pip install jupyterlab jupyter-server-proxy`, or set `notebook: false`"
    return _server(
        context,
        notebook.name_prefix,
        spec,
        owner=NOTEBOOK,
        secrets={TOKEN: Generated(lambda: secrets.token_hex(24))},
        ignore_changes=("secrets",),
        requires=[_package("jupyterlab", remedy), _package("jupyter-server-proxy", remedy)],
    )


def notifier_process(
    context: StackContext, notify: NotifyPlan, jobs: Sequence[JobPlan], runs: Sequence[Resource]
) -> ProcessResource:
    return _server(
        context,
        NOTIFIER,
        {"module": NOTIFIER_MODULE, "arguments": []},
        owner=EXPERIMENT,
        secrets=notify.secrets.own,
        dependencies=notify.watching(context.stack, jobs, run_objects(runs)),
        # So it hears of a run once that is there, and forgets one before Pulumi deletes it.
        depends_on=tuple(each.key for each in runs),
    )


def _server(
    context: StackContext, name_prefix: str, spec: ServerProcessJson, **options: Any
) -> ProcessResource:
    key = Key("Server", context.names.object_name(name_prefix))
    body = {"kind": key.kind, "name": key.name, "spec": spec}
    return ProcessResource(key=key, body=body, folder=str(processes_folder(context)), **options)


def _package(name: str, remedy: str) -> Requirement:
    return Requirement(
        lambda: bool(importlib.util.find_spec(name.replace("-", "_"))), f"{name} is not installed; {remedy}"
    )


def _folder(context: StackContext, name_prefix: str) -> str:
    return str(processes_folder(context) / context.names.object_name(name_prefix))
