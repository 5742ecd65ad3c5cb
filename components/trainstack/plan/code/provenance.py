"""Which commit a job's code comes from, and whether it differs from that commit."""

import os
from pathlib import Path, PurePosixPath

from trainstack.plan.code.git import GitError, commit_of, git, git_list, repository_of
from trainstack.plan.code.packed import Code
from trainstack.plan.context import StackContext
from trainstack.plan.jobs import JobPlan

Provenance = tuple[str | None, bool | None]


def provenance(job: JobPlan, context: StackContext) -> Provenance:
    """Return the commit and whether the code is dirty, or None for both where git cannot tell.

    For a job that ships no code, they are the project's.
    """
    source = job.config.source
    key = repr(("provenance", source))
    if key not in context.read_code:
        try:
            context.read_code[key] = _ask_git(job, context)
        except (GitError, OSError):
            context.read_code[key] = None, None
    found: Provenance = context.read_code[key]
    return found


def _ask_git(job: JobPlan, context: StackContext) -> Provenance:
    source = job.config.source
    if source and (source.pin or not source.path):
        return None, None
    folder = Path(os.path.realpath(context.root / (source.path if source and source.path else "")))
    top = repository_of(folder)
    if not top:
        return None, None
    commit = commit_of(top, source.ref if source and source.ref else "HEAD")
    if source and source.ref:
        return commit, bool(job.code and job.code.listing.included)
    if job.code and _has_untracked(job.code, folder):
        return commit, True
    status = git(
        folder, "--no-optional-locks", "status", "--porcelain", "-z", "--no-renames", "-uno", "--", "."
    )
    config = job.edition.never_shipped(context.project)
    for row in status.split("\0")[:-1]:
        path = top / row[3:]
        if not any(path.is_relative_to(each) for each in config) and _counts(row[:2], path, folder, job.code):
            return commit, True
    return commit, False


def _has_untracked(code: Code, folder: Path) -> bool:
    """Whether a file ships that git does not track, be it ignored. A link or a submodule stands for all below it."""
    tracked = set(git_list(folder, "ls-files"))
    untracked = (entry.name for entry in code.entries if entry.name not in tracked)
    return any(tracked.isdisjoint(map(str, PurePosixPath(name).parents)) for name in untracked)


def _counts(change: str, path: Path, folder: Path, code: Code | None) -> bool:
    if not code:
        return True
    return "D" in change or bool(code.names_below(os.path.relpath(path, folder)))
