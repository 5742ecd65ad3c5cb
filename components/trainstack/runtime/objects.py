"""Reads fields off Jobs and pods, for the commands and the notifier alike."""

from __future__ import annotations

import calendar
import time
from typing import Any, Dict

from .formats import ROLE_LABEL

Object = Dict[str, Any]
_INDEX = "batch.kubernetes.io/job-completion-index"


def role_of(obj: Object) -> str:
    return str(obj["metadata"]["labels"][ROLE_LABEL])


def member_of(pod: Object) -> str:
    return f"{role_of(pod)}-{pod['metadata']['annotations'][_INDEX]}"


def condition(obj: Object, kind: str, status: str) -> Object | None:
    conditions: list[Object] = obj["status"].get("conditions") or []
    return next((each for each in conditions if (each["type"], each["status"]) == (kind, status)), None)


def container_statuses(pod: Object) -> list[Object]:
    """Return the status of each container, in the order in which they start."""
    return [*pod["status"].get("initContainerStatuses", []), *pod["status"].get("containerStatuses", [])]


def epoch(timestamp: str) -> int:
    return calendar.timegm(time.strptime(timestamp, "%Y-%m-%dT%H:%M:%SZ"))
