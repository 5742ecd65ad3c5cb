"""Says when a Job replaces a pod that has failed."""

from trainstack.k8s.live.objects import Object, condition, created, epoch
from trainstack.runtime.endings import earlier_pods

# The Job controller's, which no setting changes.
_FIRST_BACK_OFF_SECONDS, _LONGEST_BACK_OFF_SECONDS = 10, 600


def back_off(pod: Object) -> tuple[int, float]:
    """Return how many seconds the Job waits before it replaces this pod, and when that wait ends."""
    seconds = min(_FIRST_BACK_OFF_SECONDS << earlier_pods(pod), _LONGEST_BACK_OFF_SECONDS)
    return seconds, _finished(pod) + seconds


def _finished(pod: Object) -> float:
    """Return the time from which the Job controller counts a back-off."""
    statuses = pod["status"].get("containerStatuses", [])
    ends = [each["state"].get("terminated", {}).get("finishedAt") for each in statuses]
    if ends and all(ends):
        return max(map(epoch, ends))
    if (unready := condition(pod, "Ready", "False")) and unready.get("lastTransitionTime"):
        return epoch(unready["lastTransitionTime"])
    metadata = pod["metadata"]
    if metadata.get("deletionTimestamp"):
        return epoch(metadata["deletionTimestamp"]) - int(metadata.get("deletionGracePeriodSeconds", 0))
    return created(pod)
