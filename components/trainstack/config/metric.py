"""The number by which a job's runs are judged."""

from typing import Literal

from pydantic import Field

from trainstack.config.values import Model, Text


class MetricConfig(Model):
    """The number by which a job's runs are judged."""

    name: Text = Field(
        min_length=1,
        description="A TensorBoard scalar, as `<subfolder>/<tag>` below `log_dir`, or a key of `metrics.json` "
        "in `output_dir`. Its last value counts.",
    )
    goal: Literal["min", "max"] = Field(description="Which way is better.")
