"""Edits a stack's experiment for `pin` and `rerun`: whole or not at all, and only if it then reads as was meant."""

import codecs
import copy
import json
import os
import shutil
import tempfile
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from trainstack.config.loading.document import Document
from trainstack.config.loading.stack import Form, config_key, read_stack
from trainstack.config.loading.yaml_edit import Block, block, flow, with_key
from trainstack.config.loading.yaml_file import read_yaml
from trainstack.config.problems import ConfigError, Problem, display
from trainstack.config.project import Project
from trainstack.config.spelled import plain
from trainstack.ops.state import LiveError
from trainstack.plan.experiment import Plan
from trainstack.planner import load_plan, merged_document, plan_source

_MARKS = {codecs.BOM_UTF8: "utf-8", codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}


class StackFile:
    """The file that holds a stack's experiment. Edits are kept here until `save`."""

    def __init__(self, project: Project, stack: str) -> None:
        self.project, self.stack = project, stack
        self._source = source = read_stack(project, stack)
        self.path = source.files_read[0] if source.files_read else project.root / "Pulumi.yaml"
        self._original = self.path.read_bytes()
        self._mark = next((mark for mark in _MARKS if self._original.startswith(mark)), b"")
        self._encoding = _MARKS.get(self._mark, "utf-8")
        self._top: tuple[str, ...] = ()
        self._text = ""
        if not self.is_python:
            self._text = self._original[len(self._mark) :].decode(self._encoding)
        if source.form is Form.PULUMI_FILE:
            self._top = ("config", config_key(project, self._read()))
            if self._read().at(self._top) in (None, ""):
                cause = "the stack's experiment is the default in Pulumi.yaml, which other stacks share"
                raise LiveError(f"{cause}; move it to {display(project.files_of(stack).experiment[0])}")
        # With the team's defaults.
        self.document = merged_document(source, project, stack)

    @property
    def is_python(self) -> bool:
        return self._source.form is Form.PYTHON

    @property
    def jobs(self) -> dict[str, Any]:
        jobs = self.document.at(("jobs",))
        return jobs if isinstance(jobs, dict) else {}

    def code_of(self, job: str) -> dict[str, object]:
        """Return a job's `code` as a block."""
        code = self.document.at(("jobs", job, "code"))
        return code if isinstance(code, dict) else {"path": code} if code else {}

    def set_code(self, job: str, keys: Mapping[str, object]) -> None:
        """Set keys of a job's `code`, whether it is a block, a bare path, another's by alias, or the team's."""
        before, path = self._read(), (*self._top, "jobs", job, "code")
        wanted = {**self.code_of(job), **keys}
        if isinstance(before.at(path), dict):
            for key, value in keys.items():
                self._set((*path, key), value)
        else:
            self._set(path, wanted)
        # Jobs that share it through an anchor get what they had.
        edits, now = {job: {"code": wanted}}, self._read()
        for other in (name for name in self.jobs if name != job):
            theirs = (*self._top, "jobs", other, "code")
            if now.at(theirs) != before.at(theirs):
                self._set(theirs, self.document.at(("jobs", other, "code")))
                edits[other], now = {"code": self.jobs[other].get("code")}, self._read()
        self._confirm(before, edits, block(job, Block(code=wanted)))

    def add_job(self, name: str, job: Mapping[str, object], shown: Mapping[str, object]) -> None:
        """Add a job. `shown` is the same without secrets, for messages."""
        if self.is_python:
            data = {**self._source.document.data}
            data["jobs"] = {**data.get("jobs", {}), name: job}
            self._source = replace(self._source, document=replace(self._source.document, data=data))
            return
        before = self._read()
        self._set((*self._top, "jobs", name), Block(job))
        alone = read_yaml(flow(job).encode(), display(self.path)).data
        self._confirm(before, {name: alone}, block(name, Block(shown)))

    def plan(self) -> Plan | None:
        """Plan the stack as edited. None if it has only mistakes that it had before; a new one is raised."""
        with tempfile.TemporaryDirectory(prefix="trainstack-") as scratch:
            edited = Path(scratch, self.path.name)
            edited.write_bytes(self._content())
            try:
                if self.is_python:
                    return plan_source(self._source, self.project, self.stack)
                return load_plan(self.project, self.stack, edited)
            except ConfigError as error:
                mistakes = [problem for problem in error.problems if not problem.warning]
        known = self._known_mistakes()
        if new := [each for each in mistakes if (each.path, each.message) not in known]:
            listed = "".join(
                f"\n  {Problem(each.path, each.message, value=each.value).describe()}" for each in new
            )
            raise LiveError(f"{display(self.path)} is left as it was, since it would have mistakes:{listed}")
        return None

    def save(self) -> None:
        real = self.path.resolve()
        partial = real.with_name(f".{real.name}.{os.getpid()}")
        try:
            with real.open("r+b") as file:  # which a read-only file refuses
                if file.read() != self._original:
                    raise LiveError(f"{display(self.path)} was edited meanwhile; run the command again")
            partial.write_bytes(self._content())
            shutil.copymode(real, partial)
            partial.replace(real)
        except OSError as error:
            raise LiveError(f"cannot write {display(self.path)}: {error.strerror}; mend that") from None
        finally:
            partial.unlink(missing_ok=True)

    def _known_mistakes(self) -> set[object]:
        try:
            load_plan(self.project, self.stack)
        except ConfigError as error:
            return {(problem.path, problem.message) for problem in error.problems}
        return set()

    def _content(self) -> bytes:
        return self._mark + self._text.encode(self._encoding)

    def _read(self) -> Document:
        return read_yaml(self._content(), display(self.path))

    def _set(self, path: tuple[str, ...], value: object) -> None:
        self._text = with_key(self._text, path, value, self._read().data)

    def _confirm(self, before: Document, edits: Mapping[str, Any], lines: list[str]) -> None:
        """Refuse an edit that changed any value of the experiment but these keys of its jobs."""
        after, expected = self._read(), copy.deepcopy(before.at(self._top))
        jobs = expected["jobs"] = expected.get("jobs") or {}
        for name, own in edits.items():
            jobs[name] = {**(jobs.get(name) or {}), **own}
        kept = (
            before.spellings.items() <= after.spellings.items()
            and before.encrypted.items() <= after.encrypted.items()
        )
        if not (kept and after.at(self._top) == expected):
            listed = "".join(f"\n  {line}" for line in lines)
            raise LiveError(
                f"cannot edit {display(self.path)} safely; write this under `jobs` yourself:{listed}"
            )


def as_python(value: object) -> str:
    """Return config as a Python stack would spell it."""
    if isinstance(value, dict):
        return "{" + ", ".join(f"{as_python(key)}: {as_python(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return f"[{', '.join(map(as_python, value))}]"
    return json.dumps(value, ensure_ascii=False) if isinstance(value, str) else repr(plain(value))
