"""The webhook that is told when a job ends."""

from typing import Literal

from pydantic import Field

from trainstack.config.secrets import Secret
from trainstack.config.values import ListOf, Model


class NotifyConfig(Model):
    """The webhook that is told when a job ends."""

    _may_be_outputs = ("url",)

    url: Secret | None = Field(
        default=None,
        description="Where to POST, as `{config: NAME}` or an existing Secret. Needed here, or in the team's defaults.",
    )
    events: ListOf[Literal["failed", "succeeded", "stalled"]] = Field(
        default=["failed", "succeeded", "stalled"], min_length=1, description="The ends to send."
    )
