"""A long-lived cluster for development, which saves each test run the start-up."""

import argparse
import os
import shlex

from . import lifecycle
from .cache import Unavailable
from .cluster import Cluster


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tests.cluster.harness", description=__doc__)
    actions = parser.add_subparsers(dest="action", required=True)
    actions.add_parser("prepare", help="fetch and build what a cluster needs")
    actions.add_parser("up", help="start the cluster and print the line that points tests at it")
    actions.add_parser("down", help="remove the cluster and its NFS export")
    run = actions.add_parser("run", help="run a command on the cluster's network, as its administrator")
    run.add_argument("program")
    run.add_argument("arguments", nargs=argparse.REMAINDER)
    options = parser.parse_args()

    state = lifecycle.named("dev")
    if options.action == "prepare":
        lifecycle.prepare()
    elif options.action == "up":
        lifecycle.start(state)
        print(f"export {lifecycle.ENVIRONMENT_VARIABLE}={shlex.quote(str(state.folder))}")
    elif options.action == "down":
        lifecycle.stop(state)
    else:
        with Cluster(lifecycle.from_environment() or state).inside():
            os.execvp(options.program, [options.program, *options.arguments])


if __name__ == "__main__":
    try:
        main()
    except (Unavailable, RuntimeError, FileNotFoundError) as error:
        raise SystemExit(str(error)) from None
