"""Fills the {{ ... }} in a command or an env value. Everything outside the braces stays as it is.

A pod's index and its peers' addresses are known only when it starts. They become slots, a name between two
NULs, which the launcher fills. No argument can hold a NUL, so no text of the user's is mistaken for one.
"""

import re
from collections.abc import Callable, Mapping
from functools import cache, wraps
from typing import Any

from jinja2 import StrictUndefined, TemplateSyntaxError, Undefined, UndefinedError, meta
from jinja2.runtime import Context
from jinja2.sandbox import SandboxedEnvironment

from trainstack.config.job import EXPRESSION
from trainstack.config.problems import suggest
from trainstack.config.values import text

MAX_EXPRESSION = 500
MAX_RESULT = 100_000
_LATE = ("index", "worker_hosts", "ps_hosts")
_SLOT = re.compile(r"\0(index|(worker|ps)_hosts|(host|port)_(worker|ps)_\d+)\0")
_FILTERS = "abs default first float format int join last length lower max min replace round string trim upper"
_METHODS = {"split", "rsplit", "join", "replace", "strip", "lower", "upper", "startswith", "endswith"}

# One text for every pod, or one for each index.
Filled = str | list[str]


class TemplateError(Exception):
    """An expression cannot be worked out."""


class Names:
    """A map for templates, in which `params.items` is a parameter and not a method."""

    def __init__(self, label: str, values: Mapping[str, object]) -> None:
        self._label, self._values = label, values

    def __getitem__(self, key: str) -> object:
        if key in self._values:
            return self._values[key]
        return StrictUndefined(hint=f"`{key}` is not in {self._label}; {suggest(key, self._values)}")


def fill(template: str, values: Mapping[str, object], counts: Mapping[str, int]) -> Filled:
    """`counts` gives the number of pods of each role, among them `values["role"]`."""
    if "{{" not in template:
        return template
    parts = EXPRESSION.split(template)
    sources = [source.strip() for source in parts[1::2]]
    used = {name for source in sources if source not in _LATE for name in _compile(source)[1]}
    known = {**values, "index": 0}
    for role in ("worker", "ps"):
        members = range(counts.get(role, 0) if f"{role}_hosts" in used else 0)
        known[f"{role}_hosts"] = ",".join(f"\0host_{role}_{i}\0:\0port_{role}_{i}\0" for i in members)

    results: list[str] = []
    size = 0
    for index in range(counts[str(values["role"])] if "index" in used else 1):
        parts[1::2] = [f"\0{s}\0" if s in _LATE else _evaluate(s, {**known, "index": index}) for s in sources]
        results.append("".join(parts))
        size += len(results[-1])
        if size > MAX_RESULT:
            raise TemplateError(f"fills to more than {MAX_RESULT:,} characters; work it out in your script")
    if any("\0" in _SLOT.sub("", result) for result in results):
        raise TemplateError("cuts into a host's address, which is not known yet; split only at `,` and `:`")
    return results if len(set(results)) > 1 else results[0]


def _evaluate(source: str, values: Mapping[str, object]) -> str:
    expression, names = _compile(source)
    shown = f"{{{{ {source} }}}}"
    if unknown := sorted(names - set(values)):
        raise TemplateError(f"{shown} uses an unknown name, `{unknown[0]}`; {suggest(unknown[0], values)}")
    try:
        result = expression(values)
        if isinstance(result, str | Undefined):
            return str(result)
        if isinstance(result, int | float):
            return text(result)
    except UndefinedError as error:
        raise TemplateError(f"{shown}: {error}") from None
    except Exception as error:
        raise TemplateError(f"{shown} cannot be worked out ({error}); mend the expression") from None
    raise TemplateError(f"{shown} is neither text nor a number; pick one item, or use `| join(',')`")


@cache
def _compile(source: str) -> tuple[Callable[..., Any], set[str]]:
    if len(source) > MAX_EXPRESSION:
        raise TemplateError(
            f"has an expression of over {MAX_EXPRESSION} characters; work it out in your script"
        )
    try:
        expression = _sandbox().compile_expression(source, undefined_to_none=False)
        return expression, meta.find_undeclared_variables(_sandbox().parse(f"{{{{ {source} }}}}"))
    except (TemplateSyntaxError, RecursionError, MemoryError) as error:
        remedy = "mend it, or write {{ '{{' }} for two plain braces"
        raise TemplateError(f"{{{{ {source} }}}} is not a valid expression ({error}); {remedy}") from None


def _weight(value: object) -> int:
    if isinstance(value, list | tuple):
        return sum(map(_weight, value)) + 1
    return len(value) + 1 if isinstance(value, str) else 1


def _refuse_large(*operands: object) -> None:
    """No allowed operation gives more than the product of its two largest operands, or a wide format."""
    first, second = sorted([1, 1, *map(_weight, operands)])[-2:]
    if first * second > 50 * MAX_RESULT:
        raise OverflowError("its result is too large")


def _refuse_wide(pattern: object) -> None:
    if re.search(r"%(\([^)]*\))?[-+ #0-9.]*(\d{4}|\*)", str(pattern)):
        raise OverflowError("its format is too wide")


class _Sandbox(SandboxedEnvironment):
    intercepted_binops = frozenset({"*", "**", "%"})

    def is_safe_attribute(self, obj: Any, attr: str, value: Any) -> bool:
        return isinstance(obj, str) and attr in _METHODS

    def wrap_str_format(self, value: Any) -> None:
        return None

    def call(self, context: Context, obj: Any, /, *args: Any, **kwargs: Any) -> Any:
        _refuse_large(getattr(obj, "__self__", None), *args, *kwargs.values())
        return super().call(context, obj, *args, **kwargs)

    def call_binop(self, context: Context, operator: str, left: Any, right: Any) -> Any:
        if operator == "%":
            _refuse_wide(left)
        elif not all(isinstance(side, int | float) for side in (left, right)):
            raise TypeError(f"`{operator}` needs numbers; convert text with `| float`")
        elif max(abs(left), abs(right)) > 1e30 or (operator == "**" and abs(right) > 100):
            raise OverflowError("its result is too large")
        return super().call_binop(context, operator, left, right)


def _bounded(name: str, function: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(function)
    def call(*args: Any, **kwargs: Any) -> Any:
        operands = (*args, *kwargs.values())
        _refuse_large(*operands)
        if name == "format":
            _refuse_wide(args[0])
        if name == "round" and any(isinstance(n, int) and abs(n) > 100 for n in operands[1:]):
            raise OverflowError("it asks for too many digits")
        return function(*args, **kwargs)

    return call


@cache
def _sandbox() -> _Sandbox:
    sandbox = _Sandbox(undefined=StrictUndefined, optimized=False)
    sandbox.globals.clear()
    sandbox.filters = {name: _bounded(name, sandbox.filters[name]) for name in _FILTERS.split()}
    return sandbox
