"""A web server for `files`."""

import contextlib
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@contextlib.contextmanager
def serving(files, host="127.0.0.1"):
    """Yields its URL and the paths asked for. `/broken/NAME` breaks off halfway, and `/flaky/NAME` does so once."""
    asked = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            body = files.get(self.path.partition("?")[0].rpartition("/")[2])
            if body is None:
                self.send_error(404)
                return
            self.send_response(200)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            broken = self.path.startswith("/broken/") or (
                self.path.startswith("/flaky/") and asked.count(self.path) == 1
            )
            self.wfile.write(body[: len(body) // 2] if broken else body)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer((host, 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://{host}:{server.server_port}", asked
        server.shutdown()
