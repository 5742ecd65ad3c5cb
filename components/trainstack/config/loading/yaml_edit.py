"""Sets one key in YAML text, and leaves every other character as it is. PyYAML's parser says where things are."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import yaml

from trainstack.config.spelled import Spelled

_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
# A word, a path, or a digest that no reader takes for a number.
_PLAIN = re.compile(
    r"(?!(?i:true|false|null|yes|no|on|off|y|n)$)([A-Za-z_/][\w./-]*|\.\.?(/[\w./-]*)?|(?=\w*[acdf])[0-9a-f]+)",
    re.ASCII,
)
_ANCHOR = re.compile(r"&\S+\s+")


@dataclass(frozen=True)
class Source:
    """YAML that is written as it is."""

    text: str


class Block(dict[str, object]):
    """A map that is written on several lines, where the text around it is."""


@dataclass
class _Node:
    event: Any
    # After its last character, before any comment.
    end: int
    # Keys and values in turn, for a map.
    children: list["_Node"] = field(default_factory=list)

    @property
    def start(self) -> int:
        return int(self.event.start_mark.index)

    @property
    def is_map(self) -> bool:
        return isinstance(self.event, yaml.MappingStartEvent)

    def child(self, name: str) -> "_Node | None":
        pairs = zip(self.children[::2], self.children[1::2], strict=True)
        return next((value for key, value in pairs if getattr(key.event, "value", None) == name), None)


def flow(value: object) -> str:
    """Return a value as YAML on one line, which every reader takes for that value."""
    if isinstance(value, Source):
        return value.text
    if isinstance(value, Spelled):
        return value.spelling
    if isinstance(value, dict):
        return "{" + ", ".join(f"{flow(key)}: {flow(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return f"[{', '.join(map(flow, value))}]"
    if not isinstance(value, str):
        return json.dumps(value)
    if _PLAIN.fullmatch(value):
        return value
    return str(yaml.safe_dump(str(value), default_style='"', allow_unicode=True, width=2**30)).rstrip("\n")


def with_key(text: str, path: tuple[str, ...], value: object, inherited: Any) -> str:
    """Return the text with a value at the path.

    `inherited` is the data as it is read. A map on the way that the text does not spell out is written from it.
    """
    node = _tree(yaml.parse(text, _LOADER))
    for depth, name in enumerate(path):
        inherited = inherited.get(name) if isinstance(inherited, dict) else None
        child, rest = node.child(name), path[depth + 1 :]
        if not child:
            return _inserted(text, node, name, _nested(inherited, rest, value))
        if not (rest and child.is_map):
            if rest and isinstance(child.event, yaml.AliasEvent) and isinstance(inherited, dict):
                merged: dict[object, object] = {Source("<<"): Source(text[child.start : child.end])}
                merged[rest[0]] = _nested(inherited.get(rest[0]), rest[1:], value)
                return _replaced(text, child, merged)
            return _replaced(text, child, _nested(inherited, rest, value))
        node = child
    raise ValueError("the path is empty")


def _nested(old: Any, path: tuple[str, ...], value: object) -> object:
    if not path:
        return value
    old = old if isinstance(old, dict) else {}
    return {**old, path[0]: _nested(old.get(path[0]), path[1:], value)}


def _tree(events: Iterator[Any]) -> _Node:
    open_nodes = [_Node(None, 0)]
    for event in events:
        if isinstance(event, yaml.NodeEvent):
            node = _Node(event, event.end_mark.index)  # type: ignore[union-attr]
            open_nodes[-1].children.append(node)
            if isinstance(event, yaml.CollectionStartEvent):
                open_nodes.append(node)
        elif isinstance(event, yaml.CollectionEndEvent):
            node = open_nodes.pop()
            # The parser ends a block where the next one starts, after the comments between them.
            node.end = event.end_mark.index if node.event.flow_style else node.children[-1].end  # type: ignore[union-attr]
    return open_nodes[0].children[0]


def _replaced(text: str, node: _Node, value: object) -> str:
    old = text[node.start : node.end].rstrip()
    anchor = _ANCHOR.match(old)
    # Aliases of it must still find it. The caller sees to what they then mean.
    new = (f"{anchor[0].rstrip()} " if anchor else "") + flow(value)
    gap = "" if text[node.start - 1].isspace() else " "
    return text[: node.start] + gap + new + text[node.start + len(old) :]


def _inserted(text: str, into: _Node, name: str, value: object) -> str:
    if into.event.flow_style:
        at = into.children[-1].end if into.children else into.end - 1
        return f"{text[:at]}{', ' if into.children else ''}{flow(name)}: {flow(value)}{text[at:]}"
    first = into.children[0]
    column = int(first.event.start_mark.column)
    indent, line_end = " " * column, next(iter(re.findall(r"\r\n?|\n", text)), "\n")
    step = column - _column_of_parent(text, first.start)
    lines = line_end.join(indent + line for line in block(name, value, step))
    if text[into.end - 1] in "\r\n":  # a block of text has its last line end
        return text[: into.end] + lines + line_end + text[into.end :]
    last = into
    while last.children:
        last = last.children[-1]
    # Such text ends the file, and a line end would become part of it.
    if getattr(last.event, "style", None) in ("|", ">"):
        return text[: first.start] + lines.lstrip() + line_end + indent + text[first.start :]
    # Comments that are indented further belong to the last key.
    rest_of_line = re.compile(rf"[^\r\n]*((\r\n?|\n) {{{column + 1},}}#[^\r\n]*)*").match(text, into.end)
    at = rest_of_line.end() if rest_of_line else into.end
    return text[:at] + line_end + lines + text[at:]


def block(name: str, value: object, step: int = 2) -> list[str]:
    """Return the lines of a key. A `Block` has a line for each of its own keys."""
    if not isinstance(value, Block):
        return [f"{flow(name)}: {flow(value)}"]
    return [f"{flow(name)}:", *(f"{' ' * step}{flow(key)}: {flow(item)}" for key, item in value.items())]


def _column_of_parent(text: str, first_key: int) -> int:
    """Return the indent of the nearest earlier line that has less of it, or what makes the step 2."""
    *earlier, own = re.split(r"\r\n?|\n", text[:first_key])
    indents = (
        len(line) - len(line.lstrip(" ")) for line in reversed(earlier) if line.strip()[:1] not in ("", "#")
    )
    return next((indent for indent in indents if indent < len(own)), len(own) - 2)
