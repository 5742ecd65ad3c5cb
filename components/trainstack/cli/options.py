"""Arguments that several commands take."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from trainstack.config.problems import ConfigError, file_error
from trainstack.config.project import Project, stack_name
from trainstack.ops.state import LiveError

if TYPE_CHECKING:
    from trainstack.ops.stack import LiveStack


def stack_names(incomplete: str) -> list[str]:
    try:
        return [name for name in Project.find(Path.cwd()).stacks() if name.startswith(incomplete)]
    except ConfigError:
        return []


Stack = Annotated[
    str | None,
    typer.Option(
        "--stack", "-s", help="The stack; Pulumi's selected one by default.", autocompletion=stack_names
    ),
]
Job = Annotated[str | None, typer.Argument(help="A job, or one JOB/RUN; all by default.", show_default=False)]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]


def parse_role(text: str | None) -> tuple[str | None, int | None]:
    """Return the role and the index that --role gives, or None for either."""
    name, _, index = (text or "").partition("-")
    if text and (name not in ("worker", "ps", "chief") or (index and not index.isdecimal())):
        raise LiveError(f"`{text}` is no role; write worker, ps or chief, with -INDEX for one member")
    return name or None, int(index) if index else None


def locate(target: str) -> tuple[Project, str, Path | None]:
    """Return the project, the stack and the file that a name or a file's path stands for."""
    path = Path(target)
    if path.suffix not in (".yaml", ".yml", ".py"):
        return Project.find(Path.cwd()), target, None
    if not path.is_file():
        raise file_error(f"there is no file {target}; give a stack file's path, or a stack's name")
    try:
        project = Project.find(path.parent)
    except ConfigError:
        project = Project.find(Path.cwd())
    return project, stack_name(path) or path.stem, path.resolve()


def connect(stack: str | None, or_file: bool = False) -> "LiveStack":
    """Find the deployed stack, and its target. Only that target's client is imported.

    With `or_file`, a stack that is not up is taken from its file.
    """
    from trainstack.ops.outputs import NotUp, fetch_outputs, outputs_from_file
    from trainstack.ops.stack import LiveStack

    project = Project.find(Path.cwd())
    try:
        outputs = fetch_outputs(project, stack)
    except NotUp:
        if not (or_file and (from_file := outputs_from_file(project, stack))):
            raise
        outputs = from_file
    if outputs.context.local:
        from trainstack.local.live import LocalTarget

        return LiveStack(outputs, LocalTarget(outputs.context))
    from trainstack.k8s.live.cluster import ClusterTarget

    return LiveStack(outputs, ClusterTarget(outputs))


def print_json(value: object, indent: int | None = 2) -> None:
    print(json.dumps(value, indent=indent), flush=True)
