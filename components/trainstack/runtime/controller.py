"""The launcher's tie to what started it: the kubelet, or a supervisor on this machine."""

from __future__ import annotations

import contextlib
import json
import os
import signal
import threading
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .formats import EndingJson

# The variable in which a supervisor names the launcher's end of a socket pair.
SUPERVISOR_SOCKET = "TRAINSTACK_SUPERVISOR_SOCKET"
# The last words of a launcher that had nothing to do. They are a stored format.
ALREADY_SUCCEEDED: EndingJson = {"cause": "succeeded", "text": "found that the run had already succeeded"}
_TERMINATION_LOG = "/dev/termination-log"


class Controller:
    def __init__(self, in_pod: bool) -> None:
        """Start to watch the supervisor, if there is one. Its end counts as SIGTERM."""
        self._in_pod = in_pod
        given = os.environ.pop(SUPERVISOR_SOCKET, None)
        self._socket = int(given) if given else None
        if self._socket is not None:
            threading.Thread(target=_end_with, args=(self._socket,), daemon=True).start()

    def report(self, ending: EndingJson, unwritten: bytes) -> None:
        """Leave the launcher's last words. `unwritten` is the output that the volume did not take."""
        with contextlib.suppress(OSError):
            if self._socket is not None:
                if unwritten:
                    ending = {**ending, "output": unwritten.decode("utf-8", "replace")}
                with open(self._socket, "w", closefd=False) as supervisor:
                    json.dump(ending, supervisor)
            elif self._in_pod:
                with open(_TERMINATION_LOG, "r+") as message:
                    json.dump(ending, message)


def _end_with(socket: int) -> None:
    with contextlib.suppress(OSError):
        os.read(socket, 1)
    # To the main thread, which alone runs handlers and may be asleep.
    signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGTERM)
