"""A change in words, for a terminal, and as data."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from typing import Any

from typer import style

from trainstack.config.problems import printable
from trainstack.diff.change import Note, ProjectChange, StackChange
from trainstack.plan.cost import Cost, Money

_LISTED = 8
_RUNS = {
    "start": "Starts {}.",
    "stop": "Stops {}, if still going. Files are kept.",
    "resume": "Restarts {}, to resume from the last checkpoint. A finished or stopped run with the same work stays so.",
    "keep": "Does not change {}.",
}
_POOLS = {
    "create": "Creates the pool {}.",
    "update": "Updates the pool {} in place.",
    "replace": "Replaces the pool {}, whose pods are evicted. Stacks that use it as `existing` need its new name.",
    "delete": "Deletes the pool {}.",
}
_STATUS = {"repaired": "mended", "broken": "has mistakes", "deleted": "file deleted"}
_NOTHING = Cost(0, Money(), Money())


def headline(change: ProjectChange) -> Note:
    count, harmful = len(change.stacks), sum(stack.destructive for stack in change.stacks)
    changes = {0: "No stack changes", 1: "1 stack changes"}.get(count, f"{count} stacks change")
    return Note(
        f"{changes} against {{}}" + (f", {harmful} destructively." if harmful else "."), (_base(change),)
    )


def assumption(change: ProjectChange) -> Note:
    """Return what the comparison took for granted."""
    if not change.commit:
        return Note("This covers runs only; {} shows the rest.", ("pulumi preview",))
    message = "This assumes that {} is what is deployed. {} compares with what is really up."
    return Note(message, (_base(change), "trainstack diff --deployed"))


def _base(change: ProjectChange) -> str:
    return change.commit[:8] if change.commit.startswith(change.ref) else change.ref


def status(stack: StackChange) -> str:
    word = "renamed" if stack.renamed_from or stack.renamed_to else _STATUS.get(stack.status, stack.status)
    return word + (", destructive" if stack.destructive else "")


def effects(stack: StackChange) -> Iterator[Note]:
    yield from stack.warnings
    for risk in stack.storage_risks:
        yield Note(f"Storage is at risk: {risk.template}", risk.values, True)
    for action, runs in stack.runs.items():
        if runs:
            yield _listing(_RUNS[action], runs, action == "stop")
    for pool, action in stack.pools.items():
        yield Note(_POOLS[action], (pool,), action in ("replace", "delete"))
    if stack.updates:
        yield _listing("Updates {}.", stack.updates)
    yield from _cost_moves([stack])
    yield from _cut([Note("{}", (error,), True) for error in stack.errors], "mistakes")


def causes(stack: StackChange) -> list[Note]:
    return _cut(stack.causes, "settings")


def totals(change: ProjectChange) -> list[Note]:
    moves = _cost_moves(change.stacks) if len(change.stacks) > 1 else []
    return [
        Note(f"All together: {note.template[0].lower()}{note.template[1:]}", note.values) for note in moves
    ]


def _listing(template: str, names: Sequence[str], destructive: bool = False) -> Note:
    shown = tuple(names[:_LISTED])
    more = f" and {len(names) - _LISTED} more" if len(names) > _LISTED else ""
    return Note(template.format(", ".join(["{}"] * len(shown)) + more), shown, destructive)


def _cut(notes: list[Note], what: str) -> list[Note]:
    if len(notes) <= _LISTED:
        return notes
    return [*notes[:_LISTED], Note(f"and {len(notes) - _LISTED} more {what}")]


def _sum(costs: Sequence[Cost | None]) -> Cost:
    known = [cost or _NOTHING for cost in costs]
    peak, idle = _sum_money([cost.peak for cost in known]), _sum_money([cost.idle for cost in known])
    return Cost(sum(cost.gpus for cost in known), peak, idle)


def _sum_money(parts: Sequence[Money]) -> Money:
    unknown = {name for part in parts for name in part.unknown}
    return Money(sum(part.known for part in parts), tuple(sorted(unknown)))


def _cost_moves(stacks: Sequence[StackChange]) -> list[Note]:
    old, new = _sum([stack.before for stack in stacks]), _sum([stack.after for stack in stacks])
    figures = {
        "peak GPUs": (f"{old.gpus:g}", f"{new.gpus:g}"),
        "peak cost": (str(old.peak), str(new.peak)),
        "idle cost": (str(old.idle), str(new.idle)),
    }
    moved = {label: pair for label, pair in figures.items() if pair[0] != pair[1]}
    sentence = "; ".join(f"{label} {{}} -> {{}}" for label in moved)
    values = tuple(value for pair in moved.values() for value in pair)
    return [Note(f"{sentence[0].upper()}{sentence[1:]}.", values)] if moved else []


def as_text(change: ProjectChange, manifests: bool) -> str:
    lines = [style(headline(change).fill(printable), bold=True), *(n.fill(printable) for n in totals(change))]
    for stack in change.stacks:
        lines += ["", style(printable(stack.name), bold=True) + f" ({status(stack)})"]
        for note in effects(stack):
            words = note.fill(printable)
            lines.append(style(f"  ! {words}", fg="red") if note.destructive else f"  - {words}")
        lines += [style(f"    {note.fill(_quoted)}", dim=True) for note in causes(stack)]
        for line in stack.manifests.splitlines() if manifests else ():
            lines.append(
                style(f"  {printable(line)}", fg={"+": "green", "-": "red", "@": "cyan"}.get(line[:1]))
            )
    lines += ["", assumption(change).fill(_quoted)]
    if not manifests and any(stack.manifests for stack in change.stacks):
        lines.append("Add --manifests to see the objects' diff.")
    return "\n".join(lines)


def _quoted(text: str) -> str:
    return printable(text) if text and " " not in text else f"`{printable(text)}`"


def as_data(change: ProjectChange) -> dict[str, Any]:
    return {
        "base": change.commit or None,
        "assumes": assumption(change).fill(),
        "destructive": any(stack.destructive for stack in change.stacks),
        "stacks": [
            {
                "name": stack.name,
                "status": stack.status,
                "renamed_from": stack.renamed_from,
                "renamed_to": stack.renamed_to,
                "destructive": stack.destructive,
                "runs": {action: stack.runs.get(action, []) for action in _RUNS},
                "pools": stack.pools,
                "storage_risks": [note.fill() for note in stack.storage_risks],
                "warnings": [note.fill() for note in stack.warnings],
                "updates": stack.updates,
                "causes": [note.fill(_quoted) for note in stack.causes],
                "cost": {
                    "before": asdict(stack.before) if stack.before else None,
                    "after": asdict(stack.after) if stack.after else None,
                },
                "errors": stack.errors,
                "manifests": stack.manifests,
            }
            for stack in change.stacks
        ],
    }
