"""What is added to pods and processes after they have been named.

It is in no hash, and Pulumi leaves a live Job or process as it is. So it reaches only those made from then on,
and an improvement to every pod restarts nobody's training. The user's own settings win over it.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Decoration:
    # For every pod, helpers included.
    pod_annotations: Mapping[str, str] = field(default_factory=dict)
    # For a job's command, on both targets.
    job_env: Mapping[str, str] = field(default_factory=dict)
    pod_labels: Mapping[str, str] = field(default_factory=dict)


DEFAULT = Decoration()
