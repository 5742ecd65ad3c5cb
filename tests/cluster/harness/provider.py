"""Pulumi's Kubernetes provider: the installed one, else a download, else a build from source."""

import importlib.metadata
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from .cache import Unavailable, cached, run

PROGRAM = "pulumi-resource-kubernetes"
GO_MODULE = "github.com/pulumi/pulumi-kubernetes/provider/v4"
GO_VERSION = "v4.0.0-20260115033456-f47bc2d6f199"  # release 4.25
# No optimisation: the build takes minutes even so.
GO_FLAGS = ("-trimpath", "-gcflags=all=-N -l -dwarf=false", "-ldflags=-s -w")
GO_MAIN = f"""package main

import "{GO_MODULE}/pkg/provider"

func main() {{ provider.Serve("kubernetes", "4.25.0", []byte("{{}}"), []byte("{{}}")) }}
"""


def find() -> Path:
    version = importlib.metadata.version("pulumi-kubernetes")
    installed = _plugin(Path(os.environ.get("PULUMI_HOME") or Path.home() / ".pulumi"), version)
    if installed.exists():
        return installed

    def build(folder: Path) -> None:
        if not _download(version, folder / PROGRAM):
            _compile(folder / PROGRAM)

    return cached("provider", (version, GO_VERSION, GO_FLAGS, GO_MAIN), build) / PROGRAM


def _plugin(pulumi_home: Path, version: str) -> Path:
    return pulumi_home / "plugins" / f"resource-kubernetes-v{version}" / PROGRAM


def _download(version: str, target: Path) -> bool:
    pulumi = shutil.which("pulumi") or shutil.which("pulumi", path=Path(sys.executable).parent)
    if not pulumi:
        return False
    with tempfile.TemporaryDirectory(dir=target.parent) as home:
        env = {**os.environ, "PULUMI_HOME": home, "PULUMI_SKIP_UPDATE_CHECK": "true"}
        try:
            run(pulumi, "plugin", "install", "resource", "kubernetes", version, env=env, timeout=120)
        except (RuntimeError, subprocess.TimeoutExpired) as error:
            print(f"Building the provider from source, because {error}", file=sys.stderr)
            return False
        _plugin(Path(home), version).rename(target)
    return True


def _compile(target: Path) -> None:
    if not shutil.which("go"):
        raise Unavailable("Pulumi could not download its Kubernetes provider; install Go to build it")
    with tempfile.TemporaryDirectory() as module:
        Path(module, "main.go").write_text(GO_MAIN)
        for step in (
            ("mod", "init", "provider"),
            ("get", f"{GO_MODULE}@{GO_VERSION}"),
            ("mod", "tidy"),
            ("build", *GO_FLAGS, "-o", str(target), "."),
        ):
            run("go", *step, cwd=module, env={**os.environ, "CGO_ENABLED": "0"})
