"""SIGTERM as a request that is met at a step's end, or else by a deadline.

A Python signal handler would not do: it cannot run while a step waits for a dead peer, and TensorFlow's
coordination service replaces it with its own. So the signal is blocked, and a thread waits for it.
"""

from __future__ import annotations

import os
import signal
import threading
import time
from typing import NoReturn

EXIT_STATUS = 128 + signal.SIGTERM
STEP_SECONDS = 15
SAVE_SECONDS = 30


class Termination:
    """Create this before importing numpy or TensorFlow: only later threads inherit the blocked signal."""

    def __init__(self) -> None:
        self.requested = threading.Event()
        self._patience = 0
        signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGTERM})
        threading.Thread(target=self._watch, daemon=True).start()

    def allow(self, seconds: int) -> None:
        """From now on, live for up to this long after SIGTERM. At first there is nothing to wait for."""
        self._patience = seconds

    def _watch(self) -> None:
        signal.sigwait({signal.SIGTERM})
        self.requested.set()
        received = time.monotonic()
        while time.monotonic() - received < self._patience:
            time.sleep(0.1)
        leave("stopped by SIGTERM")


def leave(message: str) -> NoReturn:
    """Exit without TensorFlow's shutdown, which waits for peers that may be gone."""
    try:
        print(message, flush=True)
    finally:
        os._exit(EXIT_STATUS)
