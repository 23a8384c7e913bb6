"""What is wrong with a request, in words that repeat nothing of it."""

from collections.abc import Container, Iterable, Mapping
from typing import Any

from sewir import Policy
from sewir.detect.pattern_files import Pattern
from sewir.policy.styles import Style
from sewir.values import DESCRIPTIONS, TYPES

POLICY_KEYS = frozenset({"policy", *Policy.model_fields, *Pattern.model_fields, *Style.model_fields})

_MOST_FAULTS = 5


def describe_faults(faults: Iterable[Mapping[str, Any]], keys: Container[str]) -> str:
    """A key is named only if it is one of `keys`, since a client may have put text there."""
    described = []
    for fault in list(faults)[:_MOST_FAULTS]:
        is_whole = fault["loc"] == ("body",) and fault["type"] != "value_error"
        if fault["type"] == "json_invalid" or is_whole:
            return "the body must be a JSON object, sent as application/json"
        key = ".".join(str(part) for part in fault["loc"] if isinstance(part, int) or part in keys)
        described.append(f"{key or 'body'}: {_message(fault)}")
    return "; ".join(dict.fromkeys(described))


def keys_in(description: object) -> set[str]:
    """The names of all fields and parameters in an OpenAPI description."""
    if isinstance(description, list):
        return set().union(*map(keys_in, description))
    if not isinstance(description, dict):
        return set()
    own = [description["name"]] if {"name", "in"} <= description.keys() else description.get("properties", ())
    return set(own).union(*map(keys_in, description.values()))


def _message(fault: Mapping[str, Any]) -> str:
    message = str(fault["msg"]).removeprefix("Value error, ")
    if fault["type"] == "extra_forbidden":
        return "holds an unknown key"
    if fault["type"] == "union_tag_invalid":
        return f"choose one of {fault['ctx']['expected_tags']}"
    if message.startswith("not a regular expression"):
        return "not a regular expression"  # the reason may quote it
    if message.startswith("unknown type"):
        return f"unknown type; choose one of {', '.join([*TYPES, *DESCRIPTIONS])}, or of the policy's own"
    if message.startswith("the part <<"):
        return "<<parts>> are for pattern files only"
    return message
