"""Train an image classifier, alone or in a cluster: python train.py --help."""

import os

import cluster
import options
from errors import run_command
from termination import Termination


def main() -> None:
    termination = Termination()
    chosen = options.training()
    peers = cluster.detect(chosen)
    os.environ.pop("TF_CONFIG", None)  # already read; TensorFlow must not find a second opinion in it
    os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "1")

    import training  # imports TensorFlow, which is slow and starts threads

    training.run(chosen, peers, termination)


if __name__ == "__main__":
    run_command(main)
