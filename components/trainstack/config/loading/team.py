"""Reads a team's file, and merges a stack over its defaults."""

from pathlib import Path
from typing import Any

from trainstack.config.loading.document import Document
from trainstack.config.loading.keys import normalise
from trainstack.config.loading.scalars import Dialect
from trainstack.config.loading.validation import validate
from trainstack.config.loading.yaml_file import read_file
from trainstack.config.problems import KeyPath, file_error
from trainstack.config.project import Project
from trainstack.config.team import TeamConfig

# Maps that name one source each, so that a merge of two would name both.
_SOURCES = (
    ("defaults", "job", "code"),
    ("defaults", "tensorboard", "password"),
    ("defaults", "notify", "url"),
)
_TAKES_THE_PLACE_OF = {"script": ("command", "args"), "command": ("script",), "args": ("script",)}


def team_files(project: Project) -> dict[str, Path]:
    """Return each team's file, by the team's name."""
    patterns = ("*.yml", "*.yaml")
    return {file.stem: file for pattern in patterns for file in sorted(project.teams_dir.glob(pattern))}


def read_team(file: Path) -> tuple[TeamConfig, Document]:
    """Return a team's config, and its document with all of its problems."""
    raw = read_file(file)
    if raw.data is None:  # or a file that was saved empty would lift every limit
        raise file_error("is empty; write `defaults:` or `limits:`, or `{}` for neither", raw.origin(()))
    document = normalise(raw, TeamConfig, Dialect())
    team, invalid, _ = validate(document, TeamConfig)
    document.problems += invalid
    return team, document


def merge_over_defaults(stack: Document, team: Document) -> None:
    """Fill the stack's document in from the team's defaults.

    Maps merge key by key, and the stack wins. Anything else is replaced, as is a block of another `kind`.
    """

    def inherit(source: KeyPath, target: KeyPath) -> Any:
        for path, origin in team.under(source).origins.items():
            stack.origins[target + path] = origin
        return team.at(source)

    def merged(own: Any, source: KeyPath, target: KeyPath) -> Any:
        default = team.at(source)
        if (
            own is True
            and target in (("tensorboard",), ("notebook",), ("notify",))
            and isinstance(default, dict)
        ):
            own = {}
        names_a_source = source in _SOURCES or source[2:-1] == ("secrets",)
        if names_a_source or not (isinstance(own, dict) and isinstance(default, dict)):
            return own
        if len(target) == 1 and own.get("kind", default.get("kind")) != default.get("kind", own.get("kind")):
            return own
        given = set(own)
        if source == ("defaults", "job"):
            given.update(other for key in own for other in _TAKES_THE_PLACE_OF.get(key, ()))
        inherited = {key: inherit((*source, key), (*target, key)) for key in default if key not in given}
        return inherited | {key: merged(value, (*source, key), (*target, key)) for key, value in own.items()}

    stack.data = merged(stack.data, ("defaults",), ())
    stack.data.pop("job", None)
    jobs = stack.data.get("jobs")
    for name in jobs if isinstance(jobs, dict) else ():
        jobs[name] = merged(jobs[name] or {}, ("defaults", "job"), ("jobs", name))
        if isinstance(jobs[name], dict) and "timeout" not in jobs[name] and team.at(("limits", "timeout")):
            jobs[name]["timeout"] = inherit(("limits", "timeout"), ("jobs", name, "timeout"))
