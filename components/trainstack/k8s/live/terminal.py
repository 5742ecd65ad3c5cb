"""Runs a program in a pod on this process's own input and output, as `kubectl exec` does."""

import contextlib
import json
import os
import queue
import signal
import sys
import termios
import threading
import tty
from collections.abc import Iterator, Sequence
from typing import Any

from kubernetes.stream import stream
from websocket import ABNF, WebSocketException

from trainstack.k8s.live.api import Api, explained
from trainstack.ops.shell import handling, note
from trainstack.ops.state import LiveError
from trainstack.runtime.formats import MAIN_CONTAINER

# Each message on the WebSocket starts with its channel.
_STDIN, _STDOUT, _STDERR, _STATUS, _RESIZE, _CLOSE = 0, 1, 2, 3, 4, 255
# Only the first can tell the program that its input has ended.
_PROTOCOLS = ("v5.channel.k8s.io", "v4.channel.k8s.io")
_PING_SECONDS = 15
_SILENT_SECONDS = 60


def execute(api: Api, pod: str, argv: Sequence[str], in_terminal: bool) -> int:
    """Return the program's exit code, once it has ended."""
    core = api.streaming()
    core.api_client.set_default_header("sec-websocket-protocol", ",".join(_PROTOCOLS))
    with explained():
        process = stream(
            core.connect_get_namespaced_pod_exec,
            pod,
            api.namespace,
            container=MAIN_CONTAINER,
            command=list(argv),
            stdin=True,
            stdout=True,
            stderr=not in_terminal,
            tty=in_terminal,
            _preload_content=False,
        )
    socket = process.sock
    with contextlib.ExitStack() as cleanup:
        cleanup.callback(socket.shutdown)
        if in_terminal:
            cleanup.enter_context(_as_terminal(socket))
        threading.Thread(target=_send_input, args=(socket,), daemon=True).start()
        return _exit_code(_show_output(socket))


@contextlib.contextmanager
def _as_terminal(socket: Any) -> Iterator[None]:
    """Hand every key to the program, Ctrl-C included, and keep it told of the window's size."""
    resized: queue.SimpleQueue[int] = queue.SimpleQueue()
    # Since Ctrl-C cannot end this command, a connection that has gone silent must.
    socket.settimeout(_SILENT_SECONDS)
    threading.Thread(target=_send_sizes, args=(socket, resized), daemon=True).start()
    before = termios.tcgetattr(0)
    tty.setraw(0, termios.TCSANOW)  # which keeps what has been typed ahead
    try:
        with handling(resized.put, signal.SIGWINCH):
            yield
    finally:
        with contextlib.suppress(termios.error):  # the window may have been closed
            termios.tcsetattr(0, termios.TCSADRAIN, before)


def _send_sizes(socket: Any, resized: "queue.SimpleQueue[int]") -> None:
    with contextlib.suppress(WebSocketException, OSError):
        while True:
            size = os.get_terminal_size(1)
            socket.send_binary(bytes([_RESIZE]) + json.dumps({"Width": size[0], "Height": size[1]}).encode())
            socket.ping()
            with contextlib.suppress(queue.Empty):
                resized.get(timeout=_PING_SECONDS)


def _send_input(socket: Any) -> None:
    with contextlib.suppress(WebSocketException, OSError):
        while data := _read_input():
            socket.send_binary(bytes([_STDIN]) + data)
        if socket.getheaders().get("sec-websocket-protocol") == _PROTOCOLS[0]:
            socket.send_binary(bytes([_CLOSE, _STDIN]))
        else:
            note("Before Kubernetes 1.30, the program cannot be told that its input has ended.")


def _read_input() -> bytes:
    try:
        return os.read(0, 1 << 15)
    except OSError:  # as under `nohup`
        return b""


def _show_output(socket: Any) -> bytes:
    """Copy the program's output, and return its status."""
    files = {_STDOUT: sys.stdout.buffer, _STDERR: sys.stderr.buffer}
    while True:
        try:
            kind, message = socket.recv_data()
        except (WebSocketException, OSError):
            kind = ABNF.OPCODE_CLOSE
        if kind == ABNF.OPCODE_CLOSE:
            raise LiveError("the connection to the pod broke, or the pod is gone; run the command again")
        if len(message) > 1 and message[0] == _STATUS:
            return bytes(message[1:])
        if len(message) > 1 and message[0] in files:
            files[message[0]].write(message[1:])
            files[message[0]].flush()


def _exit_code(text: bytes) -> int:
    status = json.loads(text)
    if status.get("status") == "Success":
        return 0
    for cause in (status.get("details") or {}).get("causes") or ():
        if cause.get("reason") == "ExitCode":
            return int(cause["message"])
    raise LiveError(
        f"the pod could not run it: {status.get('message')}; check that the image holds the program"
    )
