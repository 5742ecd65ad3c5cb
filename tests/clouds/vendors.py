"""Holds requests to the vendors' API descriptions. Only data files and model classes are read."""

import gzip
import json
import re
import sys
import typing
from enum import Enum
from functools import cache
from importlib.util import find_spec
from pathlib import Path


@cache
def data_file(package, pattern):
    """The newest match, without importing the package."""
    path = max(Path(find_spec(package).origin).parent.glob(pattern))
    return json.loads(gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes())


def renamed(inputs, **names):
    """Pulumi's names as the API's. A name of None is not part of the request's body."""
    return {names.get(key, key): value for key, value in inputs.items() if names.get(key, key)}


def check_aws(service, operation, request):
    model = data_file("botocore", f"data/{service}/*/service-2.json.gz")

    def check(value, name):
        shape = model["shapes"][name]
        kind = shape["type"]
        if kind == "structure":
            members = {key.lower(): member["shape"] for key, member in shape["members"].items()}
            given = {key.lower(): item for key, item in value.items()}
            assert {key.lower() for key in shape.get("required", ())} <= set(given) <= set(members), name
            for key, item in given.items():
                check(item, members[key])
            return
        size = value if kind in ("integer", "boolean") else len(value)
        assert shape.get("min", 0) <= size <= shape.get("max", size), (name, value)
        if kind == "list":
            assert isinstance(value, list), name
            for item in value:
                check(item, shape["member"]["shape"])
        elif kind == "map":
            for key, item in value.items():
                check(key, shape["key"]["shape"])
                check(item, shape["value"]["shape"])
        elif kind == "string":
            assert value in shape.get("enum", [value]), (name, value)
            # Python's `re` reads neither Java's Unicode classes nor its surrogate pairs.
            if not re.search(r"\\p\{|\\uD800", pattern := shape.get("pattern", ".*")):
                assert re.fullmatch(pattern, value), (name, value)

    check(request, model["operations"][operation]["input"]["shape"])


def check_google(api, schema, body):
    schemas = data_file("googleapiclient", f"discovery_cache/documents/{api}.v1.json")["schemas"]

    def check(value, spec):
        spec = schemas[spec["$ref"]] if "$ref" in spec else spec
        if spec["type"] == "object":
            fields = spec.get("properties", {})
            needed = {
                key for key, each in fields.items() if each.get("description", "").startswith("Required.")
            }
            assert needed <= set(value), needed
            for key, item in value.items():
                field = fields.get(key, spec.get("additionalProperties"))
                assert field and not field.get("readOnly"), key
                check(item, field)
        elif spec["type"] == "array":
            assert isinstance(value, list), value
            for item in value:
                check(item, spec["items"])
        else:
            kind = "integer" if spec.get("format") == "int64" else spec["type"]
            assert isinstance(value, {"string": str, "boolean": bool, "integer": int | float}[kind]), value
            assert value in spec.get("enum", [value]), value

    check(body, schemas[schema])


def check_azure(model, body):
    """`body` has the model's own snake_case names. The SDK takes any text for an enum, but the service does not."""
    module = sys.modules[model.__module__]
    hints = {}
    for base in model.__mro__:
        hints = vars(base).get("__annotations__", {}) | hints
    needed = set(re.findall(r":ivar (\w+):(?:(?!:vartype).)* Required\.", model.__doc__, re.S))
    assert needed <= set(body) <= set(hints), model
    for key, value in body.items():
        named = re.search(r"_models\.(\w+)", str(hints[key]))
        kind = named and getattr(sys.modules[module.__package__], named[1])
        if not kind:
            plain = next(iter(typing.get_args(hints[key])), hints[key])
            assert isinstance(value, int | float if plain is int else typing.get_origin(plain) or plain), key
        elif issubclass(kind, Enum):
            assert value in [member.value for member in kind], (key, value)
        else:
            check_azure(kind, value)
