"""The config's JSON Schema, for editors. `make schema` writes it to config/config.schema.yaml."""

from dataclasses import Field, fields
from typing import Any

import yaml

from dcut.options import LIST_OPTIONS, Options
from dcut.registry.attributes import ATTRIBUTES
from dcut.validation import alternatives
from dcut.workflow.config import TEXT_OPTIONS, BenchmarkSettings, Settings
from dcut.workflow.naming import LONGEST_NAME

JSON_TYPES = {str: "string", int: "integer", float: "number", bool: "boolean"}


def config_schema() -> dict[str, Any]:
    """Every key of a config, from the fields of `Settings` and `Options`."""
    settings = {field.name: _property(field) for field in fields(Settings)}
    settings["name"]["maxLength"] = LONGEST_NAME
    options = {field.name: _property(field) for field in fields(Options)}
    contrast = {key: {"$ref": f"#/properties/{key}"} for key in ("name", *options)}
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "description": "A config of dcut. Written by `make schema`; do not edit.",
        "type": "object",
        "additionalProperties": False,
        "properties": {
            **settings,
            **options,
            "contrasts": {
                "description": "Several comparisons; each entry overrides the options above.",
                "type": "array",
                "minItems": 1,
                "items": {"type": "object", "additionalProperties": False, "properties": contrast},
            },
            **{field.name: _property(field) for field in fields(BenchmarkSettings)},
            "benchmark": {"description": "Settings of the target `benchmark`.", "type": "object"},
        },
    }


def _property(field: Field[Any]) -> dict[str, Any]:
    described = {"description": field.metadata["help"], "default": field.default}
    if field.name == "attributes":
        name = {"type": "string", "anyOf": [{"enum": list(ATTRIBUTES)}, {"pattern": r"\.py:\w+$"}]}
        return {**described, "type": ["array", "string", "null"], "minItems": 1, "items": name}
    if field.name in LIST_OPTIONS:
        title = ["string", "number", "boolean"]
        return {**described, "type": [*title, "array", "null"], "items": {"type": title}}
    if field.name == "subset":
        level = {"type": ["string", "number", "boolean"]}
        levels = {"anyOf": [level, {"type": "array", "minItems": 1, "items": level}]}
        types = ["object", "array", "string", "null"]
        return {**described, "type": types, "additionalProperties": levels, "pattern": "="}
    if field.name == "weights":
        types, number = ["object", "array", "string", "null"], {"type": ["number", "string"]}
        return {**described, "type": types, "additionalProperties": number, "pattern": "="}
    choices = alternatives(field)
    words = [choice for choice in choices if isinstance(choice, str)]
    types = [JSON_TYPES[choice] for choice in choices if choice in JSON_TYPES]
    if field.name in TEXT_OPTIONS:
        types += ["number", "boolean"]  # taken as the text that was typed
    if not types:
        return {**described, "enum": [*words, None]}
    typed = {"type": [*types, "null"], **field.metadata["bounds"]}
    return {**described, **({"anyOf": [typed, {"enum": words}]} if words else typed)}


if __name__ == "__main__":
    print(yaml.safe_dump(config_schema(), sort_keys=False, width=100), end="")
