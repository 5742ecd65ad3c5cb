"""The connections between a run's launchers: a hub in the leader, and a link to it from each, the leader too.

Both carry one word a line. A closed connection, or a minute of silence, means that the other end is lost.
"""

from __future__ import annotations

import contextlib
import resource
import selectors
import socket
import threading
import time
from typing import Callable, Collection

from .network import listen
from .referee import Referee
from .spec import Spec

PING_SECONDS = 2
# A busy node has been seen to stall for 25 s.
SILENCE_SECONDS = 60


class _Peer:
    def __init__(self, connection: socket.socket) -> None:
        connection.settimeout(PING_SECONDS)
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.connection = connection
        self.slot = ""
        self._heard = time.monotonic()
        self._buffer = b""

    @property
    def silent(self) -> bool:
        return time.monotonic() - self._heard > SILENCE_SECONDS

    def send(self, word: str) -> None:
        with contextlib.suppress(OSError):  # the reading side notices
            self.connection.sendall(f"{word}\n".encode())

    def receive(self) -> list[str]:
        data = self.connection.recv(4096)
        if not data or len(self._buffer) > 4096:
            raise ConnectionError
        self._heard = time.monotonic()
        *lines, self._buffer = (self._buffer + data).split(b"\n")
        return [line.decode("ascii", "replace") for line in lines]


class Link:
    def __init__(self, spec: Spec, deliver: Callable[[Link, str], None]) -> None:
        """Raises OSError until the leader answers and this member's own name resolves, as its peers will need."""
        socket.getaddrinfo(*spec.members[spec.slot])
        self._peer = _Peer(
            socket.create_connection((spec.members[spec.leader][0], spec.hub_port), PING_SECONDS)
        )
        self.send = self._peer.send
        self.send(f"{spec.generation} {spec.slot}")
        threading.Thread(target=self._listen, args=(deliver,), daemon=True).start()

    def close(self) -> None:
        with contextlib.suppress(OSError):
            self._peer.connection.shutdown(socket.SHUT_RDWR)

    def _listen(self, deliver: Callable[[Link, str], None]) -> None:
        with self._peer.connection, contextlib.suppress(OSError):
            while not self._peer.silent:
                try:
                    for word in self._peer.receive():
                        if word != "ping":
                            deliver(self, word)
                except socket.timeout:
                    self.send("ping")
        deliver(self, "lost")


class Hub:
    def __init__(self, spec: Spec, before: Callable[[str], None]) -> None:
        """`before` is called with each order before it goes out."""
        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        with contextlib.suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, 2 * len(spec.members) + 256), hard))
        self._spec, self._before = spec, before
        self._members: dict[str, _Peer] = {}
        self._referee = Referee(spec.members, spec.deciders, self._tell)
        self._listener = listen(spec.members[spec.slot][0], spec.hub_port)
        self._selector = selectors.DefaultSelector()
        self._selector.register(self._listener, selectors.EVENT_READ)
        threading.Thread(target=self._serve, daemon=True).start()

    def absent(self) -> list[str]:
        return [slot for slot in self._spec.members if slot not in self._members]

    def _tell(self, slots: Collection[str], word: str) -> None:
        self._before(word)
        # The leader hears last, since it may exit on what it hears.
        for slot in sorted(slots, key=lambda slot: slot == self._spec.slot):
            if slot in self._members:
                self._members[slot].send(word)

    def _serve(self) -> None:
        swept = time.monotonic()
        while True:
            for key, _ in self._selector.select(1):
                if key.data:
                    self._read(key.data)
                    continue
                with contextlib.suppress(OSError):
                    peer = _Peer(self._listener.accept()[0])
                    self._selector.register(peer.connection, selectors.EVENT_READ, peer)
            if time.monotonic() - swept >= 1:
                swept = time.monotonic()
                self._referee.tick(swept)
                for key in list(self._selector.get_map().values()):
                    if key.data and key.data.silent:
                        self._drop(key.data)

    def _read(self, peer: _Peer) -> None:
        try:
            words = peer.receive()
        except OSError:
            self._drop(peer)
            return
        for word in words:
            if not peer.slot:
                generation, _, slot = word.partition(" ")
                if generation != self._spec.generation or slot not in self._spec.members:
                    self._drop(peer)
                    return
                if slot in self._members:
                    self._drop(self._members[slot])
                peer.slot, self._members[slot] = slot, peer
            elif word == "ping":
                peer.send(word)
            else:
                self._referee.hear(peer.slot, word, time.monotonic())

    def _drop(self, peer: _Peer) -> None:
        if peer.connection.fileno() < 0:
            return
        self._selector.unregister(peer.connection)
        peer.connection.close()
        if peer.slot:
            del self._members[peer.slot]
            self._referee.hear(peer.slot, "lost", time.monotonic())
