"""From a stack's files, or a program's config, to its checked plan, or to all of its mistakes at once."""

import contextlib
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from trainstack.checks.cluster import cluster_problems
from trainstack.checks.experiment import experiment_problems
from trainstack.checks.folder import left_behind_warnings, sharing_problems
from trainstack.checks.storage import storage_problems
from trainstack.checks.team import limit_problems, team_warnings
from trainstack.config.experiment import ExperimentConfig
from trainstack.config.loading.document import Document
from trainstack.config.loading.keys import normalise
from trainstack.config.loading.other_stacks import OtherStacks
from trainstack.config.loading.python_file import as_data
from trainstack.config.loading.scalars import Dialect
from trainstack.config.loading.stack import Form, StackSource, read_stack
from trainstack.config.loading.team import merge_over_defaults, read_team, team_files
from trainstack.config.loading.validation import validate
from trainstack.config.problems import ConfigError, KeyPath, Problem, display, has_errors, suggest
from trainstack.config.project import Project
from trainstack.config.team import Limits, TeamConfig
from trainstack.plan.context import StackContext
from trainstack.plan.editions import EDITIONS
from trainstack.plan.experiment import Plan, plan_experiment
from trainstack.plan.identity import DEFAULT_NAME


def load_plan(
    project: Project,
    stack: str,
    file: Path | None = None,
    from_pulumi: object = None,
    others: OtherStacks | None = None,
) -> Plan:
    """Plan a stack from its files. Raises ConfigError if there is an error; warnings stay in the plan."""
    return plan_source(read_stack(project, stack, file, from_pulumi), project, stack, others=others)


def plan_config(
    config: ExperimentConfig,
    project: Project,
    stack: str,
    name: str = DEFAULT_NAME,
    has_provider: bool = False,
) -> Plan:
    """Plan the config that a program gives an Experiment, as if it were a Python stack."""
    return plan_source(
        StackSource(Document(as_data(config)), Form.PYTHON), project, stack, name, has_provider
    )


def plan_source(
    source: StackSource,
    project: Project,
    stack: str,
    name: str = DEFAULT_NAME,
    has_provider: bool = False,
    others: OtherStacks | None = None,
) -> Plan:
    """Merge a stack over its team's defaults, validate it, plan it and check the plan."""
    document, team_file, team, team_document = _merged(source, project, stack)
    config, invalid, dropped = validate(document, ExperimentConfig)

    others = others or OtherStacks(project)
    context = StackContext(
        project,
        stack,
        config.cluster,
        config.storage,
        name,
        EDITIONS[config.edition],
        has_provider,
        folder=config.folder,
        other_folders=others.folders(but=stack),
        team=config.team,
        labels=config.labels,
        read_code=others.read_code,
    )
    plan = replace(plan_experiment(config, context), document=document)
    found = [*plan.problems, *experiment_problems(plan), *shared_folder_errors(context, others)]
    found += left_behind_warnings(plan, {context.folder_of(other) for other in others.names})
    if team:
        found += [*limit_problems(plan, team, team_document), *team_warnings(team, team_document)]
        found += team_document.problems

    problems = _without_echoes(document, invalid, dropped, found)
    if has_errors(problems):
        raise ConfigError(problems)
    files_read = {*plan.files_read, *source.files_read, *filter(None, [team_file])}
    python = (
        (source.files_read[0], source.document) if source.form is Form.PYTHON and source.files_read else None
    )
    return replace(
        plan, problems=problems, pulumi_config=source.pulumi_config, files_read=files_read, python=python
    )


def unsteady_warnings(plan: Plan) -> list[Problem]:
    """Warn of a Python stack that differs at each reading. This runs it again, so it is no part of planning."""
    if not plan.python:
        return []
    from trainstack.config.loading import steadiness

    file, first = plan.python
    return steadiness.unsteady_warnings(file, plan.context.project.root, first)


def team_limits(project: Project, stack: str) -> Limits:
    """Return the limits of the stack's team, without planning it. A stack with no team, or no file, has none."""
    if stack not in project.stacks():
        return Limits()
    team = _merged(read_stack(project, stack), project, stack)[2]
    return team.limits if team else Limits()


def merged_document(source: StackSource, project: Project, stack: str) -> Document:
    """Return a stack's values with its team's defaults, without checking them."""
    return _merged(source, project, stack)[0]


def unplanned(project: Project, stack: str) -> tuple[ExperimentConfig, StackContext]:
    """Return a stack's config and where it runs. Mistakes in its other keys are passed over."""
    document = merged_document(read_stack(project, stack), project, stack)
    config, invalid, dropped = validate(document, ExperimentConfig)
    context = StackContext(project, stack, config.cluster, config.storage, folder=config.folder)
    found = [*cluster_problems(context), *storage_problems(context)] if config.jobs else []
    problems = [
        problem
        for problem in _without_echoes(document, invalid, dropped, found)
        if not problem.warning
        and problem.path[:1] not in (("jobs",), ("pools",), ("tensorboard",), ("notebook",))
    ]
    if problems:
        raise ConfigError(problems)
    return config, context


def shared_folder_errors(context: StackContext, others: OtherStacks) -> Iterator[Problem]:
    """Yield a problem for each other stack of the project that would write to this one's folder."""
    suspects = {context.own_folder, *context.other_folders} - {context.stack}
    for stack in sorted(suspects):
        if context.folder_of(stack) == context.own_folder and (source := others.source(stack)):
            with contextlib.suppress(ConfigError):  # its own check reports that
                config = validate(_merged(source, context.project, stack)[0], ExperimentConfig)[0]
                other = StackContext(
                    context.project, stack, config.cluster, config.storage, folder=config.folder
                )
                yield from sharing_problems(context, other)


def _merged(
    source: StackSource, project: Project, stack: str
) -> tuple[Document, Path | None, TeamConfig | None, Document]:
    """Return a stack's document with its team's defaults, and the team's file, config and document."""
    document = normalise(source.document, ExperimentConfig, _dialect(source, project, stack))
    team_file, team, team_document = _team_of(document, project)
    if team:
        merge_over_defaults(document, team_document)
    return document, team_file, team, team_document


def _dialect(source: StackSource, project: Project, stack: str) -> Dialect:
    if source.form is Form.PULUMI_FILE:
        own_file = display(project.files_of(stack).experiment[0])
        return Dialect(
            "Pulumi", alternative=f"move the experiment to {own_file} with `edition: 2`", holds_secrets=True
        )
    if source.form is Form.EXPERIMENT_FILE:
        # The file is not validated yet. An edition that is not known is reported then.
        editions = {str(number): edition for number, edition in EDITIONS.items()}
        edition = editions.get(str(source.document.at(("edition",))), EDITIONS[max(EDITIONS)])
        if edition.keeps_spelling:
            return Dialect(keeps_spelling=True)
        return Dialect(f"edition {edition.number}", alternative="set `edition: 2`")
    return Dialect()


def _team_of(document: Document, project: Project) -> tuple[Path | None, TeamConfig | None, Document]:
    """Return the file, the config and the document of the stack's team, if it has one."""
    name = document.at(("team",))
    if name is None:
        return None, None, Document(None)
    files = team_files(project)
    if file := files.get(str(name)):
        team, team_document = read_team(file)
        problems = team_document.problems
        if not has_errors(problems):
            return file, team, team_document
    else:
        message = f"has no file in {display(project.teams_dir)}; {suggest(name, files)}"
        problems = [document.locate(Problem(("team",), message))]
    # Without the defaults, only what the stack itself says can be judged.
    raise ConfigError([*problems, *document.problems, *validate(document, ExperimentConfig)[1]])


def _without_echoes(
    document: Document, invalid: list[Problem], dropped: list[KeyPath], found: list[Problem]
) -> list[Problem]:
    """Return the problems of reading, validating and checking in the order of their lines, each mistake once."""
    unread = [problem for problem in document.problems if not problem.warning]
    wrong = [*dropped, *(path for problem in unread for path in (problem.path, *problem.depends_on))]
    invalid = [problem for problem in invalid if problem.path not in {known.path for known in unread}]
    further = [document.locate(problem) for problem in found if not _is_echo(problem, wrong)]
    return sorted(dict.fromkeys([*document.problems, *invalid, *further]), key=_position)


def _is_echo(problem: Problem, wrong: list[KeyPath]) -> bool:
    """Whether the problem may only be there because a wrong value was left out."""
    if any(_starts_with(problem.path, path) for path in wrong):
        return True
    return any(_starts_with(a, b) or _starts_with(b, a) for a in problem.depends_on for b in wrong)


def _starts_with(path: KeyPath, prefix: KeyPath) -> bool:
    return path[: len(prefix)] == prefix


def _position(problem: Problem) -> tuple[str, int]:
    return (problem.origin.file, problem.origin.line or 0) if problem.origin else ("", 0)
