"""The `trainstack` command: what Pulumi lacks."""

import sys

import typer

from trainstack.cli import offline, watch
from trainstack.config.problems import ConfigError
from trainstack.live.state import LiveError

app = typer.Typer(
    help="Check, render and follow training experiments. Start and end them with `pulumi up` and `pulumi destroy`.",
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode="markdown",
    context_settings={"help_option_names": ["-h", "--help"]},
)
for command in (offline.check, offline.render):
    app.command(rich_help_panel="Offline")(command)
app.command(rich_help_panel="On a stack that is up")(watch.wait)


def main() -> None:
    try:
        app()
    except ConfigError as error:
        sys.exit(str(error))
    except LiveError as error:
        sys.exit(f"error: {error}")
