"""Config as plain data, with the file and line that each value came from."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from trainstack.config.problems import KeyPath, Origin, Problem, is_secret, shown


@dataclass
class Document:
    data: Any
    origins: dict[KeyPath, Origin] = field(default_factory=dict)
    # Bare YAML values as they were typed, where Pulumi would spell them differently.
    spellings: dict[KeyPath, str] = field(default_factory=dict)
    # The ciphertext of each value that only Pulumi can decrypt.
    encrypted: dict[KeyPath, str] = field(default_factory=dict)
    problems: list[Problem] = field(default_factory=list)

    def at(self, path: KeyPath) -> Any:
        """Return the value at a path, or None if there is none."""
        value = self.data
        for part in path:
            if not isinstance(value, dict | list):
                return None
            try:
                value = value[part]  # type: ignore[index]
            except (LookupError, TypeError):
                return None
        return value

    def under(self, prefix: KeyPath) -> "Document":
        """Return the part below one key. The problems of the whole file come along."""
        size = len(prefix)
        return Document(
            self.at(prefix),
            {path[size:]: origin for path, origin in self.origins.items() if path[:size] == prefix},
            {path[size:]: typed for path, typed in self.spellings.items() if path[:size] == prefix},
            {path[size:]: sealed for path, sealed in self.encrypted.items() if path[:size] == prefix},
            [replace(p, path=p.path[size:]) if p.path[:size] == prefix else p for p in self.problems],
        )

    def origin(self, path: KeyPath) -> Origin | None:
        """Return where a key is, or else the nearest key that it would go under."""
        nearest = (path[:size] for size in range(len(path), -1, -1))
        return next((self.origins[prefix] for prefix in nearest if prefix in self.origins), None)

    def locate(self, problem: Problem) -> Problem:
        """Return the problem with its file, its line and, unless that is a secret, its value."""
        if problem.origin:
            return problem
        path = problem.path
        is_switch = path[-1:] == ("notify",) and isinstance(self.at(path), bool)
        hidden = (is_secret(path) and not is_switch) or path in self.encrypted
        value = None if hidden else self.spellings.get(path) or shown(self.at(path))
        # The login in a URL is a secret too.
        if value and "files" in path:
            value = re.sub(r"//[^/]*(@|\.\.\.$)", "//...", value)
        return replace(problem, origin=self.origin(path), value=value)


def leaves(value: Any, path: KeyPath = ()) -> Iterator[tuple[KeyPath, Any]]:
    """Yield each plain value inside maps and lists, with its path."""
    if isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from leaves(item, (*path, key))
    else:
        yield path, value
