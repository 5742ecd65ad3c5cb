import importlib
import os
import sys
import threading
from types import SimpleNamespace

import pytest

from tests.trainer.support import SETTINGS, TRAINER


@pytest.fixture
def trainer(monkeypatch, tmp_path):
    """Imports one of the trainer's modules, with a clean environment and an empty working folder."""
    monkeypatch.syspath_prepend(TRAINER)
    monkeypatch.chdir(tmp_path)
    environment = {name: value for name, value in os.environ.items() if not name.startswith(SETTINGS)}
    monkeypatch.setattr(os, "environ", environment)
    return importlib.import_module


@pytest.fixture
def command(trainer, monkeypatch, capsys):
    """Runs a script in this process, which saves importing TensorFlow each time, and gives its output."""
    undisturbed = SimpleNamespace(requested=threading.Event(), allow=lambda seconds: None)
    monkeypatch.setattr(trainer("train"), "Termination", lambda: undisturbed)  # SIGTERM stays pytest's

    def run(script, *arguments):
        monkeypatch.setattr(sys, "argv", [script, *map(str, arguments)])
        trainer("errors").run_command(trainer(script).main)
        return capsys.readouterr().out

    return run
