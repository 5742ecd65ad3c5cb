"""Finds the credentials with which a stack was brought up."""

import fnmatch
import os
from pathlib import Path
from typing import Any

import yaml
from kubernetes import config

from trainstack.ops.state import LiveError


def api_client(kubeconfig: str | None, context: str | None, root: Path) -> Any:
    """Return a client for that context, or for the current one.

    As for Pulumi's provider, `kubeconfig` is a file's text or its path, which counts from the project's `root`.
    Without one, or where that file is not on this machine, the usual kubeconfig is used.
    """
    try:
        parsed = _parse(kubeconfig or "")
        if isinstance(parsed, dict):
            return config.new_client_from_config_dict(parsed, context=context, persist_config=False)
        # The provider's default is KUBECONFIG, which may list several files.
        paths = [root / os.path.expanduser(path) for path in (kubeconfig or "").split(os.pathsep)]
        files = os.pathsep.join(str(path) for path in paths if os.path.isfile(path))
        return config.new_client_from_config(files or None, context=context, persist_config=False)
    except config.ConfigException as error:
        which = f"the context `{context}`" if context else "the current context"
        raise LiveError(f"cannot use {which} ({error}); check KUBECONFIG") from None


def own_context(pattern: str, command: str) -> str:
    """Return the one context in the user's kubeconfig that fits the pattern. `command` would write it."""
    try:
        names = fnmatch.filter([each["name"] for each in config.list_kube_config_contexts()[0]], pattern)
    except config.ConfigException:
        names = []
    if len(names) != 1:
        remedy = f"set `cluster.context` to one of {', '.join(names)}" if names else f"run `{command}`"
        raise LiveError(f"the stack is not up, so your own kubeconfig must lead to its cluster; {remedy}")
    return names[0]


def _parse(text: str) -> object:
    try:
        return yaml.safe_load(text)
    except yaml.YAMLError:  # a path need not be valid YAML
        return None
