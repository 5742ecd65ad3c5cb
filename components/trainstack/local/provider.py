"""The Pulumi resource for a background process.

Users' state names this module and these classes, so neither may ever move or be renamed.
"""

import json
import shutil
import time
from collections.abc import Callable, Mapping
from typing import Any

import pulumi
from pulumi import dynamic

from trainstack.local.ports import free_ports
from trainstack.local.process_dir import STOPPED_STATUS, FileName, ProcessDir
from trainstack.local.turns import turns_held

# The properties that change in place. Each is kept in the file of the same name.
_EDITABLE: tuple[FileName, ...] = ("order", "secrets")


class ProcessProvider(dynamic.ResourceProvider):
    def create(self, props: dict[str, Any]) -> dynamic.CreateResult:
        process_dir, process = ProcessDir(props["folder"]), json.loads(props["process"])
        # An `up` that was killed may have started it without getting to say so.
        running = process_dir.alive and (_is_run(props) or process_dir.read("process") == process)
        _write(process_dir, props)
        if not running:
            process_dir.write("process", process)
            if not _is_run(props):
                _start_server(process_dir)
            elif props.get("stopped"):
                process_dir.stop()
                process_dir.write_status({**STOPPED_STATUS, "created": time.time()})
            else:
                process_dir.start_run()
        return dynamic.CreateResult(
            process_dir.folder.name, {**props, "port": process_dir.read_status().get("port")}
        )

    def diff(self, _id: str, _olds: dict[str, Any], _news: dict[str, Any]) -> dynamic.DiffResult:
        compared = ["folder", "lost", *_EDITABLE]
        # A run's folder is named by all that must restart it. The rest of its description is for new processes.
        if not _is_run(_olds):
            compared.append("process")
        changed = [key for key in compared if _olds.get(key) != _news.get(key)]
        if "lost" not in changed and ProcessDir(_olds["folder"]).is_superseded():
            changed.append("lost")
        replaces = [key for key in changed if key not in _EDITABLE]
        # The notifier, which is the one server with an order, must keep its ledger.
        if replaces == ["lost"] and not _is_run(_olds) and json.loads(_olds["order"]):
            replaces = []
        return dynamic.DiffResult(bool(changed), replaces, delete_before_replace=True)

    def update(self, _id: str, _olds: dict[str, Any], _news: dict[str, Any]) -> dynamic.UpdateResult:
        process_dir = ProcessDir(_news["folder"])
        _write(process_dir, _news)
        if not _is_run(_news):  # a server reads its secrets only as it starts
            _start_server(process_dir)
        return dynamic.UpdateResult({**_news, "port": process_dir.read_status().get("port")})

    def read(self, id_: str, props: dict[str, Any]) -> dynamic.ReadResult:
        """Report a lost process as changed and not as gone, so that `up` or `destroy` ends what it left."""
        lost = ProcessDir(props["folder"]).status()["state"] == "lost"
        return dynamic.ReadResult(id_, {**props, "lost": True} if lost else props)

    def delete(self, _id: str, _props: dict[str, Any]) -> None:
        process_dir = ProcessDir(_props["folder"])
        # A waiting run would take what this one gives up, though it may be the next to be deleted.
        with turns_held(process_dir.folder.parent):
            process_dir.stop()
        shutil.rmtree(process_dir.folder, ignore_errors=True)


class LocalProcess(dynamic.Resource, module="trainstack", name="Process"):
    """A run or a server on this machine. `process` is a ProcessJson, and `dependencies` a DependenciesJson."""

    port: pulumi.Output[float]
    secrets: pulumi.Output[str]

    def __init__(
        self,
        folder: str,
        process: Mapping[str, object],
        dependencies: Mapping[str, object],
        secrets: dict[str, pulumi.Output[str]],
        opts: pulumi.ResourceOptions,
        final: pulumi.Output[dict[str, Any]] | None = None,
        is_stopped: Callable[[dict[str, Any]], bool] = lambda _: False,
    ) -> None:
        """Register the process. With `final`, that is the one to start, and `process` only names the resource.

        A run for which `is_stopped` holds is made stopped, if it is new.
        """
        name = str(process["name"])

        def described(by: Callable[[Mapping[str, object]], object]) -> object:
            return final.apply(by) if final else by(process)

        # As JSON text, since Pulumi would turn every integer into a float.
        props = {
            "folder": described(lambda each: f"{folder}/{each['name']}"),
            "process": described(lambda each: json.dumps(each, sort_keys=True)),
            "order": json.dumps(dependencies, sort_keys=True),
            "secrets": pulumi.Output.json_dumps(secrets, sort_keys=True),
            "stopped": described(lambda each: is_stopped(dict(each)) or None),
            "port": None,
        }
        secret = pulumi.ResourceOptions(additional_secret_outputs=["secrets"])
        super().__init__(ProcessProvider(), name, props, pulumi.ResourceOptions.merge(opts, secret))


def _is_run(props: dict[str, Any]) -> bool:
    return bool(json.loads(props["process"])["kind"] == "Run")


def _write(process_dir: ProcessDir, props: dict[str, Any]) -> None:
    process_dir.make()
    for key in _EDITABLE:
        process_dir.write(key, json.loads(props[key]))


def _start_server(process_dir: ProcessDir) -> None:
    process_dir.stop()
    port = free_ports(1, seed=str(process_dir.folder))
    process_dir.start("trainstack.local.serve", {"state": "running", "port": port})
