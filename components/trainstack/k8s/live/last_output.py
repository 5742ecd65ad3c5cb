"""Finds when each run last wrote, from the timestamps in its pods' logs."""

import itertools
import time
from collections.abc import Sequence

from trainstack.k8s.live.api import Api, in_parallel
from trainstack.k8s.live.objects import epoch
from trainstack.ops.state import LiveError, RunState
from trainstack.runtime.formats import MAIN_CONTAINER

_MOST_PODS = 256
# A node that is dead never answers.
_PATIENCE_SECONDS = 5


def last_output(api: Api, states: Sequence[RunState]) -> dict[str, float]:
    """Return the time of each run's newest line. Each pod is a request, so every leader goes before any other."""
    members = [[(state.run.id, pod) for pod in state.running_pods] for state in states]
    in_turn = filter(None, itertools.chain.from_iterable(itertools.zip_longest(*members)))
    asked = list(itertools.islice(in_turn, _MOST_PODS))
    deadline = time.monotonic() + 2 * _PATIENCE_SECONDS
    times = in_parallel(lambda each: _last_line(api, each[1]) if time.monotonic() < deadline else None, asked)
    found: dict[str, float] = {}
    for (run, _), when in zip(asked, times, strict=True):
        if when:
            found[run] = max(when, found.get(run, 0))
    return found


def _last_line(api: Api, pod: str) -> float | None:
    options = {"tail_lines": 1, "timestamps": True, "limit_bytes": 64, "_request_timeout": _PATIENCE_SECONDS}
    try:
        line = api.text(
            api.core.read_namespaced_pod_log, pod, api.namespace, container=MAIN_CONTAINER, **options
        )
        return epoch(line.partition(" ")[0])
    except (LiveError, ValueError):  # gone meanwhile, or it has written nothing
        return None
