"""Reads a stack's experiment from whichever of the three forms it is written in."""

from dataclasses import dataclass, field, replace
from enum import Enum
from pathlib import Path

from trainstack.config.loading.document import Document
from trainstack.config.loading.python_file import read_python
from trainstack.config.loading.yaml_file import read_file
from trainstack.config.problems import KeyPath, Origin, Problem, closest, display, file_error, suggest
from trainstack.config.project import (
    CONFIG_KEY,
    PROJECT_FILES,
    Project,
    StackFiles,
    first_file,
    is_experiment_file,
)


class Form(Enum):
    """How a stack is written."""

    EXPERIMENT_FILE = "<stack>.experiment.yaml"
    PULUMI_FILE = "Pulumi.<stack>.yaml"
    PYTHON = "<stack>.py"


@dataclass(frozen=True)
class StackSource:
    """A stack's experiment as it was written."""

    document: Document
    form: Form
    # The `config:` of Pulumi.<stack>.yaml, which holds the secrets of every form.
    pulumi_config: Document = field(default_factory=lambda: Document(None))
    files_read: tuple[Path, ...] = ()


def read_stack(
    project: Project,
    stack: str,
    file: Path | None = None,
    from_pulumi: object = None,
    from_python: Document | None = None,
) -> StackSource:
    """Read the stack's experiment, or raise ConfigError if it has none or more than one.

    `file` takes the place of the stack's own file of that form. `from_pulumi` is the value that the engine gave
    the program; it wins over the text of Pulumi's files. `from_python` is the stack's Python file, already run.
    """
    files = _with_file(project.files_of(stack), file)
    pulumi_file = first_file(*files.pulumi)
    whole = read_file(pulumi_file) if pulumi_file else Document(None)
    in_config = whole.under(("config", config_key(project, whole)))
    if in_config.data == "":  # how Pulumi rewrites a key with nothing after it
        in_config.data = None
    own_files = [path for path in (*files.experiment, *files.python) if path.is_file()]
    if in_config.data is not None or from_pulumi is not None:
        own_files = [path for path in own_files if path == file or not project.is_users_own(path)]
    files_read = tuple(filter(None, (*own_files, pulumi_file)))
    source = StackSource(in_config, Form.PULUMI_FILE, whole.under(("config",)), files_read)

    if len(own_files) > 1:
        raise file_error(_also_in(own_files[1]), Origin(display(own_files[0])))
    if own_files:
        (own_file,) = own_files
        # Pulumi.yaml's own `config:` is a default, which a stack's file replaces.
        given_to_pulumi = from_pulumi is not None and not _in_project_file(project)
        if in_config.data is not None or given_to_pulumi:
            raise file_error(_also_in(own_file), in_config.origin(()))
        if own_file in files.experiment:
            return replace(source, document=_read_experiment(own_file), form=Form.EXPERIMENT_FILE)
        document = from_python or read_python(own_file, display(own_file), project.root)
        return replace(source, document=document, form=Form.PYTHON)

    if in_config.data is None and (default := _in_project_file(project)):
        source = replace(source, document=default)
    if from_pulumi is not None:
        source.document.data = from_pulumi
    if source.document.data is None:
        raise _no_experiment(project, stack, whole if pulumi_file else None)
    return source


def _with_file(files: StackFiles, file: Path | None) -> StackFiles:
    if not file:
        return files
    if file.suffix == ".py":
        return replace(files, python=(file,))
    if is_experiment_file(file):
        return replace(files, experiment=(file,))
    return replace(files, pulumi=(file,))


def _also_in(file: Path) -> str:
    return f"the stack is also defined in {display(file)}; keep one"


def config_key(project: Project, file: Document) -> str:
    """Return the key under `config:` that holds the experiment. Pulumi reads a bare key as the project's."""
    bare = project.name == "trainstack" and file.at(("config", "experiment")) is not None
    return "experiment" if bare else CONFIG_KEY


def _in_project_file(project: Project) -> Document | None:
    """Return the experiment in Pulumi.yaml's own `config:`, which every stack without one gets."""
    file = first_file(*(project.root / name for name in PROJECT_FILES))
    if not file:
        return None
    settings = read_file(file)
    for holder in ("value", "default"):
        path: KeyPath = ("config", config_key(project, settings), holder)
        if settings.at(path) is not None:
            return settings.under(path)
    return None


def _read_experiment(file: Path) -> Document:
    document = read_file(file)
    if not isinstance(document.data, dict):
        message = "holds no experiment; start it with `edition: 2`, and then `jobs:`"
        raise file_error(message, document.origin(()))
    if "config" in document.data:
        message = f"takes no `config:`; move what is under `{CONFIG_KEY}:` to the top, and add `edition:`"
        raise file_error(message, document.origin(("config",)))
    if document.at(("edition",)) is None:
        message = (
            "is missing; write `edition: 2`, or `edition: 1` for a stack that moved here and keeps its runs"
        )
        document.problems.append(Problem(("edition",), message, origin=document.origin(())))
        # So that the rest is not judged by rules that the user is unlikely to pick.
        document.data["edition"] = 2
    return document


def _no_experiment(project: Project, stack: str, pulumi_file: Document | None) -> Exception:
    if not pulumi_file:
        remedy = suggest(stack, project.stacks())
        return file_error(f"there is no stack `{stack}` in {display(project.stacks_dir)}; {remedy}")
    keys = pulumi_file.at(("config",))
    near = closest(CONFIG_KEY, keys) if isinstance(keys, dict) else None
    hint = f", not `{near}`" if near and near != CONFIG_KEY else ""
    own_file = display(project.files_of(stack).experiment[0])
    message = f"holds no experiment; write it in {own_file}, or here under `config:`, `{CONFIG_KEY}:`{hint}"
    return file_error(message, pulumi_file.origin(("config",)))
