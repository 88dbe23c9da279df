"""Config values as they were typed.

YAML and Snakemake's `--config` turn the levels `001`, `1e3` and `no` into 1, 1000.0 and False.
Here the same sources are read once more, as text.
"""

import json
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, ClassVar

import yaml

from dcut.errors import InputError


class TextLoader(yaml.SafeLoader):
    """YAML in which every scalar but `null` is text."""

    yaml_implicit_resolvers: ClassVar[dict[Any, Any]] = {  # type: ignore[misc]
        first: [entry for entry in entries if entry[0].endswith((":null", ":merge"))]
        for first, entries in yaml.SafeLoader.yaml_implicit_resolvers.items()
    }


def read_config_file(path: Path | str) -> dict[str, Any]:
    """A YAML or JSON config, with its numbers and booleans left as text."""
    try:
        text = Path(path).read_text("utf-8-sig")
        if Path(path).suffix == ".json":
            config = json.loads(text, parse_int=str, parse_float=str)
        else:
            config = yaml.load(text, TextLoader)
    except (OSError, ValueError, yaml.YAMLError) as error:
        raise InputError(f"{path} cannot be read: {' '.join(str(error).split())}.") from error
    if not isinstance(config, dict):
        raise InputError(f"{path} must hold lines of the form `option: value`.")
    return config


def as_typed(config: Mapping[str, Any], files: Iterable[Path], arguments: Iterable[str]) -> Any:
    """Snakemake's config, with the text of its files and `--config` arguments put back."""
    typed: dict[str, Any] = {}
    for file in files:
        typed.update(read_config_file(file))
    for argument in arguments:
        key, _, text = argument.partition("=")
        with suppress(yaml.YAMLError):  # Snakemake has then kept the text itself
            typed[key] = yaml.load(text, TextLoader)
    return _restore(config, typed)


def _restore(value: Any, typed: Any) -> Any:
    if isinstance(value, Mapping) and isinstance(typed, Mapping):
        if len(value) == len(typed) and not all(isinstance(key, str) for key in value):
            return typed  # levels as keys
        return {key: _restore(item, typed.get(key)) for key, item in value.items()}
    if isinstance(value, list) and isinstance(typed, list) and len(value) == len(typed):
        return list(map(_restore, value, typed))
    return typed if isinstance(typed, str) and not isinstance(value, str) else value
