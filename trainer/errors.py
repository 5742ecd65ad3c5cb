"""The one kind of error that is shown to the user without a traceback."""

import sys
from typing import Callable


class TrainerError(Exception):
    """A problem that the user can fix; its message names the cause and the remedy."""


def run_command(main: Callable[[], None]) -> None:
    try:
        main()
    except TrainerError as error:
        sys.exit(f"error: {error}")
