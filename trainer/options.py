"""The command lines of train.py, prepare.py and evaluate.py."""

from __future__ import annotations

import argparse
import json
import math
import os
from pathlib import Path
from typing import Callable

from errors import TrainerError

DATA_HELP = "sample, mnist, a folder that prepare.py wrote, or a folder of MNIST-style IDX files"
HYPERPARAMETERS = ("model", "data", "steps", "batch_size", "lr", "weight_decay", "seed", "mixed_precision")


def at_least(minimum: int, kind: type[float]) -> Callable[[str], float]:
    def number(text: str) -> float:
        value = kind(text)
        if not minimum <= value < math.inf:
            raise argparse.ArgumentTypeError(f"must be {minimum} or more, not {text}")
        return value

    number.__name__ = kind.__name__  # argparse says "invalid <name> value"
    return number


count = at_least(1, int)
rate = at_least(0, float)


def new_parser(description: str, **folders: str) -> argparse.ArgumentParser:
    """A parser with a flag for each folder, which falls back on TRAINSTACK_<NAME>_DIR, then on its value."""
    parser = argparse.ArgumentParser(
        description=description, formatter_class=argparse.ArgumentDefaultsHelpFormatter
    )
    for name, fallback in folders.items():
        variable = f"TRAINSTACK_{name.upper()}_DIR"
        default = os.environ.get(variable) or fallback
        parser.add_argument(f"--{name}-dir", type=Path, default=default, help=f"or set {variable}")
    return parser


def training() -> argparse.Namespace:
    parser = new_parser(
        "Train an image classifier.", log="logs", checkpoint="checkpoints", output="output", data="data"
    )
    add = parser.add_argument
    add("--model", choices=["convnet", "resnet50"], default="convnet", help="what to train")
    add("--data", default="sample", help=DATA_HELP)
    add("--steps", type=count, default=400, help="the step to stop at")
    add("--batch-size", type=count, default=64, help="images a step, over all devices")
    add("--lr", type=rate, default=0.04, help="the peak learning rate")
    add("--weight-decay", type=rate, default=0.0, help="how far weights shrink, per unit of learning rate")
    add("--seed", type=at_least(0, int), default=0, help="decides the first weights and the order of data")
    add("--checkpoint-every", type=count, default=100, help="steps between checkpoints")
    add("--eval-every", type=count, default=100, help="steps between evaluations")
    add("--log-every", type=count, default=20, help="steps between progress lines")
    add("--mixed-precision", action="store_true", help="compute in float16, keep weights in float32")
    add(
        "--strategy", choices=["auto", "single", "horovod"], default="auto", help="auto reads the environment"
    )

    add = parser.add_argument_group("a cluster given by flags instead of TF_CONFIG").add_argument
    add("--job_name", choices=["worker", "ps"], default="worker", help="this process's role")
    add("--task_index", type=at_least(0, int), default=0, help="its place in that role")
    add("--worker_hosts", default="", help="host:port,host:port")
    add("--ps_hosts", default="", help="host:port,host:port")
    return parser.parse_args()


def preparation() -> argparse.Namespace:
    parser = new_parser("Convert images to sharded TFRecords.", output="records", data="data")
    add = parser.add_argument
    add("--source", default="sample", help="sample, mnist, or a folder: a subfolder per class, or IDX files")
    add("--shards", type=count, default=8, help="files per split")
    add("--image-size", type=at_least(16, int), default=224, help="the side that the model sees of a photo")
    return parser.parse_args()


def evaluation() -> argparse.Namespace:
    parser = new_parser("Evaluate an exported model.", log="logs", output="evaluation", data="data")
    add = parser.add_argument
    add("--model-dir", type=Path, required=True, help="the output folder of train.py")
    add("--data", default="sample", help=DATA_HELP)
    add("--batch-size", type=count, default=64, help="images at a time")
    return parser.parse_args()


def hyperparameters(options: argparse.Namespace) -> dict[str, str | float]:
    """The run's params and the flags that decide its result. Numbers stay numbers, so that they sort."""
    try:
        params = json.loads(os.environ.get("TRAINSTACK_PARAMS") or "{}").items()
    except (ValueError, AttributeError):
        raise TrainerError('TRAINSTACK_PARAMS must be a JSON object, such as {"lr": "0.1"}') from None
    flags = {name: getattr(options, name) for name in HYPERPARAMETERS}
    return {**{name: number_or_text(str(value)) for name, value in params}, **flags}


def number_or_text(text: str) -> str | float:
    try:
        number = json.loads(text)
    except ValueError:
        return text
    return number if isinstance(number, (int, float)) and math.isfinite(number) else text
