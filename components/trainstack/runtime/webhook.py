"""Posts one message. What goes wrong is told in fixed words, since an error's own may quote the secret URL."""

from __future__ import annotations

import base64
import http.client
import json
import socket
import ssl
import urllib.error
import urllib.request
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

from .formats import MessageJson

TIMEOUT_SECONDS = 30


class Trouble(NamedTuple):
    text: str
    # Whether the receiver may well take other messages.
    is_about_the_message: bool = False


NO_ANSWER = Trouble(f"the receiver gave no answer within {TIMEOUT_SECONDS} s")
_BAD_URL = Trouble("`notify.url` is not an http or https URL; set it again")


class _NoRedirects(urllib.request.HTTPRedirectHandler):
    """A redirect would turn the POST into a GET, whose success would lose the message."""

    def redirect_request(self, *_: object, **__: object) -> None:
        return None


def post(url: str, key: str, message: MessageJson) -> Trouble | None:
    """Return None if the receiver took the message."""
    headers = {"Content-Type": "application/json", "User-Agent": "trainstack", "Idempotency-Key": key}
    try:
        parts = urlsplit(url.strip())
        if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
            return _BAD_URL
        login, _, host = parts.netloc.rpartition("@")
        if login:
            headers["Authorization"] = "Basic " + base64.b64encode(unquote(login).encode()).decode()
        request = urllib.request.Request(
            parts._replace(netloc=host).geturl(), json.dumps(message).encode(), headers
        )
        urllib.request.build_opener(_NoRedirects).open(request, timeout=TIMEOUT_SECONDS).close()
    except urllib.error.HTTPError as error:
        error.close()
        remedy = "" if error.code >= 500 or error.code in (408, 429) else "; check `notify.url`"
        return Trouble(
            f"the receiver answers with status {error.code}{remedy}", error.code in (400, 413, 422)
        )
    except OSError as error:
        return _unreachable(error.reason if isinstance(error, urllib.error.URLError) else error)
    except (ValueError, http.client.InvalidURL):
        return _BAD_URL
    except http.client.HTTPException:
        return Trouble("the receiver does not speak HTTP; check `notify.url`")
    return None


def _unreachable(cause: object) -> Trouble:
    if isinstance(cause, socket.timeout):
        return NO_ANSWER
    if isinstance(cause, socket.gaierror):
        return Trouble("the receiver's host name is not found; check `notify.url`")
    if isinstance(cause, ssl.SSLCertVerificationError):
        return Trouble("the receiver's certificate is not trusted")
    if isinstance(cause, ssl.SSLError):
        return Trouble("the receiver does not speak TLS; check `notify.url`")
    return Trouble(f"the receiver cannot be reached ({getattr(cause, 'strerror', None) or 'it hung up'})")
