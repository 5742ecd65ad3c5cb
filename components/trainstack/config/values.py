"""The base model and the kinds of value that config keys hold."""

import math
import re
import sys
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Annotated, Any, ClassVar

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    TypeAdapter,
    ValidationInfo,
    ValidatorFunctionWrapHandler,
    WrapValidator,
    field_validator,
)
from pydantic.alias_generators import to_camel

from trainstack.config.late import LATE_VALUE, NO_OUTPUT_HERE, AnyOutput, Late, holds_output, is_output
from trainstack.config.spelled import Spelled

Scalar = str | int | float | bool

# To a type checker, a `list[float]` is no `list[Scalar]`, but it is a `Sequence[Scalar]`.
if TYPE_CHECKING:
    ListOf = Sequence
    MapOf = Mapping
else:
    ListOf, MapOf = list, dict


class Model(BaseModel):
    """The base of all config: frozen, with camelCase aliases and no unknown keys."""

    model_config = ConfigDict(
        alias_generator=to_camel,
        validate_by_name=True,
        extra="forbid",
        frozen=True,
        hide_input_in_errors=True,
        defer_build=True,
    )
    # The fields that may be an Output, and those that may hold some: their own types say where.
    _may_be_outputs: ClassVar[tuple[str, ...]] = ()
    _may_hold_outputs: ClassVar[tuple[str, ...]] = ()

    @field_validator("*", mode="before")
    @classmethod
    def _refuse_outputs(cls, value: object, info: ValidationInfo) -> object:
        if "pulumi" not in sys.modules or info.field_name in cls._may_be_outputs:
            return value
        if is_output(value) or (info.field_name not in cls._may_hold_outputs and holds_output(value)):
            raise ValueError(NO_OUTPUT_HERE)
        return value


def parsed_by(parse: Callable[[Any], object]) -> WrapValidator:
    """Read a union with one function, so that a mistake gives one message and not one per member."""
    return WrapValidator(lambda value, _: None if value is None else parse(value))


def shorthand(model: type[Model], key: str) -> WrapValidator:
    """Read a bare value as `{key: value}`."""
    return parsed_by(lambda v: model.model_validate(v if isinstance(v, dict | model) else {key: v}))


def switch(model: type[Model]) -> WrapValidator:
    """Read a block that may also be just `true` or `false`."""
    boolean = TypeAdapter(bool).validate_python
    return parsed_by(
        lambda value: model.model_validate(value) if isinstance(value, dict | model) else boolean(value)
    )


def or_output(token: str = LATE_VALUE) -> WrapValidator:
    """Also take an Output, for which `token` stands until it is known."""

    def read(value: Any, handler: ValidatorFunctionWrapHandler) -> object:
        if isinstance(value, Late):
            return value
        return Late(token, value) if is_output(value) else handler(value)

    return WrapValidator(read)


def matching(pattern: str, remedy: str) -> AfterValidator:
    """Refuse text that the pattern does not match whole."""

    def check(value: str) -> str:
        if not re.fullmatch(pattern, value):
            raise ValueError(remedy)
        return value

    return AfterValidator(check)


def scalar(value: object) -> Scalar:
    """Return a value as Pulumi hands it to the program, where 2.0 and 2 are the same."""
    if isinstance(value, Spelled) and isinstance(value, int | float):
        return value
    if isinstance(value, float):
        if not math.isfinite(value):
            raise ValueError("is not a finite number; put it in quotes to pass it as text")
        return int(value) if value.is_integer() and abs(value) < 1e21 else value
    if isinstance(value, str) and re.search("[\0\ud800-\udfff]", value):
        raise ValueError("holds a NUL or a broken character, which no process can be given; remove it")
    if isinstance(value, str | int):
        return value
    if value is None:
        raise ValueError('has no value; write one, or "" for empty text')
    raise ValueError("must be text or a number; if it starts with { or [, put it in quotes")


def text(value: object) -> str:
    """Return a plain value as a process is given it."""
    plain = scalar(value)
    return str(plain).lower() if isinstance(plain, bool) else str(plain)


def not_boolean(value: object) -> object:
    if isinstance(value, bool):
        raise ValueError("must be a number; write one, such as 1")
    return value


def whole_number(value: object) -> object:
    """Read `"2"` as 2, and leave anything else for the field to judge."""
    return int(value) if isinstance(value, str) and value.isdecimal() else not_boolean(value)


def gpu_count(value: object) -> float:
    number = float(text(value)) if re.fullmatch(r"\d{0,2}\.?\d+", text(value)) else -1.0
    if not (0 < number < 1 or (number.is_integer() and 0 <= number <= 64)):
        raise ValueError("is not a number of GPUs; write a whole one up to 64, or a part of one, such as 0.5")
    return int(number) if number.is_integer() else number


def folder_name(name: str) -> str:
    if len(name.encode()) > 100 or not re.fullmatch(r"\w[\w .=,+-]*(?<! )", name):
        raise ValueError("names a folder; use up to 100 bytes of letters, digits, spaces and _ . = , + -")
    return name


def mebibytes(value: object) -> int:
    """Parse a size. Every unit is read as binary, so 8GB, 8G and 8Gi are the same."""
    match = re.fullmatch(r"(\d{1,9}(?:\.\d+)?) ?([a-zA-Z]*)", text(value).strip())
    number, unit = match.groups() if match else ("", "?")
    if not unit:
        raise ValueError(f"has no unit; write {number}Gi or {number}Mi")
    if unit == "m":
        raise ValueError(f"means thousandths of a byte to Kubernetes; write {number}Mi")
    if not re.fullmatch("[mgt]i?b?", unit.lower()) or not float(number):
        raise ValueError("is not a size; write one such as 512Mi, 8Gi or 1Ti")
    return math.ceil(float(number) * 1024.0 ** "mgt".index(unit[0].lower()))


def size_text(mib: int) -> str:
    return f"{mib}Mi" if mib % 1024 else f"{mib // 1024}Gi"


def millicores(value: object) -> int:
    """Parse an amount of CPU."""
    match = re.fullmatch(r"(\d{1,7}(?:\.\d+)?)(m?)", text(value).strip())
    amount = round(float(match[1]) * (1 if match[2] else 1000)) if match else 0
    if not amount:
        raise ValueError(
            "is not an amount of CPU; write cores, such as 4 or 0.5, or millicores, such as 500m"
        )
    return amount


def cpu_text(milli: int) -> str:
    return f"{milli}m" if milli % 1000 else str(milli // 1000)


def seconds(value: object, most_days: int = 365) -> int:
    """Parse a duration."""
    spelled = text(value).lower().replace(" ", "")
    part = r"(\d{1,9}(?:\.\d+)?)(d(?:ays?)?|h(?:ours?|rs?)?|m(?:in(?:ute)?s?)?|s(?:ec(?:ond)?s?)?|$)"
    units = {"d": 86400, "h": 3600, "m": 60, "s": 1, "": 1}
    total = 0
    # In "1h30" the 30 could be minutes or seconds, so only a lone number may go without a unit.
    if re.fullmatch(f"(?:{part})+", spelled) and (spelled.isdigit() or spelled[-1].isalpha()):
        total = round(sum(float(number) * units[unit[:1]] for number, unit in re.findall(part, spelled)))
    if not 0 < total <= most_days * 86400:
        raise ValueError("is not a duration between a second and a year; write one such as 90m, 2h or 1d12h")
    return total


LABEL_VALUE = r"[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?"
DNS_LABEL = r"[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?"

Text = Annotated[str, BeforeValidator(text)]
AnyText = Annotated[Scalar, WrapValidator(lambda value, _: text(value))]
EnvValue = Annotated[Scalar | AnyOutput, WrapValidator(lambda value, _: text(value)), or_output()]
Count = Annotated[int, BeforeValidator(not_boolean)]
Gpus = Annotated[float, parsed_by(gpu_count)]
Size = Annotated[str, BeforeValidator(lambda value: size_text(mebibytes(value)))]
Cpu = Annotated[str | float, parsed_by(lambda value: cpu_text(millicores(value)))]
Duration = Annotated[str | int, parsed_by(seconds)]
Word = Annotated[Text, matching(r"\S+", "must be one word; remove the spaces, or fill it in")]
AbsolutePath = Annotated[Text, matching(r"/.*", "must be an absolute path; start it with /")]
Namespace = Annotated[
    Text,
    matching(DNS_LABEL, "is not a namespace's name; use up to 63 lower-case letters, digits and hyphens"),
]
ObjectName = Annotated[
    Text,
    matching(
        r"[a-z0-9]([-a-z0-9.]{0,251}[a-z0-9])?",
        "is not a Kubernetes name; use lower-case letters, digits, hyphens and dots",
    ),
]
LabelKey = Annotated[
    Text,
    matching(
        rf"(?!trainstack/)({DNS_LABEL}(\.{DNS_LABEL})*/)?{LABEL_VALUE}",
        "is not a label's key; use up to 63 letters, digits and - _ . after an optional domain/ other than trainstack/",
    ),
]
LabelValue = Annotated[
    Text, matching(f"({LABEL_VALUE})?", "is not a label's value; use up to 63 letters, digits and - _ .")
]
FolderName = Annotated[Text, AfterValidator(folder_name)]
EnvName = Annotated[
    Text,
    matching(
        r"(?!TRAINSTACK_)[A-Za-z_][A-Za-z0-9_.-]{0,200}",
        "cannot name a variable; use letters, digits and _, starting with neither a digit nor TRAINSTACK_",
    ),
]
ParameterName = Annotated[
    Text,
    matching(r"[A-Za-z_][A-Za-z0-9_.-]{0,62}", "cannot name a parameter; use letters, digits, _ . and -"),
]
