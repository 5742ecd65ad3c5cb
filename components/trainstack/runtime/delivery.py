"""The notifier's loop, on every target. A message is stored before it is sent, and removed once it has been taken."""

from __future__ import annotations

import contextlib
import http.client
import queue
import signal
import threading
import time
from typing import Protocol

from . import webhook
from .formats import LedgerJson, MessageJson
from .notices import awaits_a_run

_LONGEST_PAUSE_SECONDS = 30
# Within a local server's grace period.
_LAST_WAIT_SECONDS = 3


class Site(Protocol):
    """A target, as the notifier sees it."""

    def load(self) -> LedgerJson: ...

    def save(self, ledger: LedgerJson) -> None: ...

    def look(self, ledger: LedgerJson) -> LedgerJson:
        """Return the ledger with what the runs are now."""

    def may_have_changed(self) -> bool:
        """Wait a second or two, and return whether another look is worth it."""

    def url(self) -> str: ...


class _Post:
    """One try, in the background, so that a receiver that hangs hides no end from the notifier."""

    def __init__(self, url: str, key: str, message: MessageJson) -> None:
        self.key, self.message = key, message
        self._deadline = time.monotonic() + 2 * webhook.TIMEOUT_SECONDS
        self._outcome: queue.SimpleQueue[webhook.Trouble | None] = queue.SimpleQueue()
        threading.Thread(
            target=lambda: self._outcome.put(webhook.post(url, key, message)), daemon=True
        ).start()

    def outcome(self, patience: float) -> webhook.Trouble | None:
        """Raises queue.Empty while there is none."""
        with contextlib.suppress(queue.Empty):
            return self._outcome.get(timeout=patience)
        if time.monotonic() < self._deadline:
            raise queue.Empty
        return webhook.NO_ANSWER


class Notifier:
    def __init__(self, site: Site) -> None:
        self._site = site
        # As it is stored. None after an error, when another notifier may have written it.
        self._ledger: LedgerJson | None = None
        self._post: _Post | None = None
        # What was taken, and may still be in the stored outbox.
        self._delivered: set[str] = set()
        self._stale, self._ending = True, False
        self._look_at = self._send_at = self._pause = 0.0

    def run(self, patience: float) -> int:
        """Go on until SIGTERM, or until the site has given only errors for `patience` seconds."""
        signal.signal(signal.SIGTERM, self._on_sigterm)
        worked = time.monotonic()
        while not self._ending:
            try:
                self.step()
                worked = time.monotonic()
            except (OSError, http.client.HTTPException) as error:
                print(f"will try again: {error}", flush=True)
                if time.monotonic() - worked > patience:
                    return 1
                time.sleep(1)
        with contextlib.suppress(OSError, http.client.HTTPException):
            self._collect(_LAST_WAIT_SECONDS)
        return 0

    def _on_sigterm(self, *_: object) -> None:
        self._ending = True

    def step(self) -> None:
        began = time.monotonic()
        if began >= self._look_at and (self._stale or awaits_a_run(self._current())):
            self._store(self._site.look(self._current()))
            self._stale = False
            # A big sweep takes longer to list, and is asked less often.
            self._look_at = time.monotonic() + min(15, max(1, 10 * (time.monotonic() - began)))
        self._store(self._current())
        outbox = self._current().get("outbox")
        if outbox and not (self._post or self._ending) and time.monotonic() >= self._send_at:
            self._post = _Post(self._site.url(), *outbox[0])
        if self._post:
            self._collect(1)
        elif self._stale or outbox:
            time.sleep(0.2)
        if not self._stale and (self._post or not outbox or self._send_at > time.monotonic()):
            self._stale = True  # also if the wait fails
            self._stale = self._site.may_have_changed()

    def _collect(self, patience: float) -> None:
        post = self._post
        if not post:
            return
        try:
            trouble = post.outcome(patience)
        except queue.Empty:
            return
        self._post = None
        print(post.message["run"], post.message["event"], trouble.text if trouble else "was sent", flush=True)
        if not trouble:
            self._delivered.add(post.key)
        self._pause = min(_LONGEST_PAUSE_SECONDS, 2 * self._pause or 1) if trouble else 0
        self._send_at = time.monotonic() + self._pause
        ledger = self._current()
        outbox = ledger.get("outbox", [])
        if trouble and trouble.is_about_the_message:
            outbox = sorted(outbox, key=lambda entry: entry[0] == post.key)
        self._store({**ledger, "outbox": outbox, "problem": trouble.text if trouble else ""})

    def _current(self) -> LedgerJson:
        if self._ledger is None:
            self._ledger, self._stale = self._site.load(), True
        return self._ledger

    def _store(self, ledger: LedgerJson) -> None:
        outbox = [entry for entry in ledger.get("outbox", []) if entry[0] not in self._delivered]
        ledger = {**ledger, "outbox": outbox}
        if ledger != self._ledger:
            self._ledger = None
            self._site.save(ledger)
            self._ledger = ledger
        self._delivered.clear()
