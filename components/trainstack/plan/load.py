"""From a stack's files to its plan, or to all of its mistakes at once."""

from pathlib import Path

from trainstack.config.experiment import ExperimentConfig
from trainstack.config.keys import normalise
from trainstack.config.problems import KeyPath, Problem
from trainstack.config.project import Project
from trainstack.config.validation import validate
from trainstack.plan.experiment import Plan, plan_experiment


def load_plan(project: Project, stack: str, file: Path | None = None, from_pulumi: object = None) -> Plan:
    """Raises ConfigError if there is an error. Warnings stay in the plan's `problems`."""
    document = normalise(project.read(stack, file, from_pulumi), ExperimentConfig)
    config, invalid, dropped = validate(document, ExperimentConfig)
    plan = plan_experiment(config, project, stack)

    unread = [problem for problem in document.problems if not problem.warning]
    wrong = [*dropped, *(path for problem in unread for path in (problem.path, *problem.rests_on))]
    invalid = [problem for problem in invalid if problem.path not in {known.path for known in unread}]
    further = [document.locate(problem) for problem in plan.problems if not _is_echo(problem, wrong)]
    plan.problems = sorted(dict.fromkeys([*document.problems, *invalid, *further]), key=_position)
    return plan.checked()


def _is_echo(problem: Problem, wrong: list[KeyPath]) -> bool:
    """Whether the problem may only be there because a wrong value was left out."""
    under_wrong = any(problem.path[: len(path)] == path for path in wrong)
    return under_wrong or any(a[: len(b)] == b[: len(a)] for a in problem.rests_on for b in wrong)


def _position(problem: Problem) -> tuple[str, int]:
    return (problem.origin.file, problem.origin.line or 0) if problem.origin else ("", 0)
