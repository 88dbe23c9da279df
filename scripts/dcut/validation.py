"""Keywords, flags and config values become checked `Options`, by the types of its fields.

Flags and config files deliver text, which is converted here and nowhere else. That is what keeps a
level such as `001` or `no` exact.
"""

import math
import operator
import os
import re
from collections.abc import Callable, Collection, Iterable, Mapping
from contextlib import suppress
from dataclasses import Field, fields, replace
from difflib import get_close_matches
from fractions import Fraction
from functools import partial
from numbers import Integral, Real
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin

from dcut.errors import InputError
from dcut.options import JOINT_ATTRIBUTES, LIST_OPTIONS, MOST_LABELS, Options
from dcut.registry.attributes import ATTRIBUTES, attribute_of
from dcut.registry.methods import METHODS

BOUNDS = {
    "minimum": (operator.ge, "at least"),
    "exclusiveMinimum": (operator.gt, "above"),
    "maximum": (operator.le, "at most"),
    "exclusiveMaximum": (operator.lt, "below"),
}
KINDS = {str: "text", int: "a whole number", float: "a number", bool: "true or false"}
TRUTH = {"true": True, "yes": True, "false": False, "no": False}
WEIGHTS_TOLERANCE = 0.02  # lets 0.33 stand for a third
MAX_WEIGHTINGS = 1_000_000


def parse_options(given: Mapping[str, Any]) -> Options:
    """Check the options and fill in their defaults."""
    if "split_by" in given:
        raise InputError(
            "Only `dcut run` and the workflow take `split_by`. In Python, call analyze once for "
            f"each level, with subset={{{given['split_by']!r}: level}}."
        )
    options = Options(**parse_fields(Options, given)).resolved()
    if options.min_cells and not options.sum_by:
        raise InputError("Option `min_cells` needs `sum_by`, the column of the cells' donors.")
    if options.weights or options.test == "slope":
        if sum(map(bool, (options.weights, options.test != "difference", options.interaction))) > 1:
            raise InputError("Give only one of `weights`, `test` and `interaction`.")
        options = replace(options, reference=None, treatment=None)  # other contrasts may need them
    elif options.test == "any":
        options = replace(options, treatment=None)
        if options.lfc_threshold or options.attributes != JOINT_ATTRIBUTES:
            raise InputError(
                "`test: any` takes no `lfc_threshold`, and no attribute but `sphered`; give those "
                "options only to the other contrasts."
            )
    elif options.reference is None:
        raise InputError("Option `reference` is required: name the level to compare against.")
    count = len(options.attributes or ())
    for spec in options.attributes or ():
        if options.data_type not in (needed := attribute_of(spec).data_types):
            raise InputError(
                f"Attribute `{spec}` needs {needed[0]}, but `data_type` is {options.data_type}."
            )
    if options.interaction is None and options.interaction_reference is not None:
        raise InputError("Option `interaction_reference` needs `interaction`, the column it is in.")
    if options.controls and options.normalization == "none":
        raise InputError("Option `controls` serves to normalise, but `normalization` is none.")
    for name in ("sum_by", "tx2gene"):
        if options.data_type != "counts" and getattr(options, name) is not None:
            raise InputError(f"Option `{name}` adds up counts, but `data_type` is continuous.")
    if options.data_type == "counts" and options.transform == "log2":
        raise InputError(
            "Counts are tested as they are: leave out `transform`. Only for intensities, also set "
            "`data_type` to continuous."
        )
    if count > 1 and not METHODS[options.method].combines:
        raise InputError(
            f"Method {options.method} uses one attribute, but `attributes` names {count}."
        )
    if (weightings := options.weightings()) > MAX_WEIGHTINGS:
        raise InputError(
            f"{count} attributes at `resolution` {options.resolution} make {weightings:,} "
            f"weightings to search, and the limit is {MAX_WEIGHTINGS:,}."
        )
    return options


def parse_fields(kind: type[Any], given: Mapping[str, Any]) -> dict[str, Any]:
    """Convert values for the fields of a dataclass. `None` leaves a field at its default."""
    known = {field.name: field for field in fields(kind)}
    refuse_unknown(given, known, "option")
    compound: dict[str, Callable[[Any], Any]] = {"attributes": _attributes, "subset": _subset}
    compound |= {name: partial(_columns, name) for name in LIST_OPTIONS}
    compound |= {"weights": _weights, "label": parse_label}
    return {
        name: compound[name](value) if name in compound else _scalar(known[name], value)
        for name, value in given.items()
        if value is not None
    }


def refuse_unknown(names: Iterable[Any], known: Collection[str], what: str) -> None:
    """Raise for the first name that is not known, suggesting the closest that is."""
    for name in names:
        if name not in known:
            close = get_close_matches(str(name).lower(), known, n=1)
            hint = f"did you mean `{close[0]}`?" if close else f"choose from {', '.join(known)}."
            raise InputError(f"Unknown {what} {name!r}; {hint}")


def alternatives(field: Field[Any]) -> list[Any]:
    """The types and the literal words that a field accepts, apart from `None`."""
    union = get_origin(field.type) in (Union, UnionType)
    members = get_args(field.type) if union else (field.type,)
    return [
        choice
        for member in members
        if member is not NoneType
        for choice in (get_args(member) if get_origin(member) is Literal else (member,))
    ]


def _scalar(field: Field[Any], value: Any) -> Any:
    choices, bounds = alternatives(field), field.metadata["bounds"]
    for choice in choices:
        with suppress(ValueError, OverflowError):
            converted = _convert(value, choice)
            numeric = choice in (int, float)
            if not numeric or all(BOUNDS[key][0](converted, at) for key, at in bounds.items()):
                return converted
    limits = " and ".join(f"{BOUNDS[key][1]} {at:,}" for key, at in bounds.items())
    wanted = " or ".join(
        f"{KINDS[choice]} {limits}".strip() if choice in KINDS else choice for choice in choices
    )
    raise InputError(f"Option `{field.name}` must be {wanted}, not {value!r}.")


def _convert(value: Any, choice: Any) -> Any:
    """The value as the given type or literal word; ValueError if it is not one."""
    if isinstance(value, os.PathLike):
        value = os.fspath(value)
    if choice is str and isinstance(value, str | Real) and value != "":
        return str(value)
    if choice is bool and str(value).lower() in TRUTH:
        return TRUTH[str(value).lower()]
    if not isinstance(value, bool):
        if choice is int and isinstance(value, str | Integral):
            return int(value)
        if choice is float and isinstance(value, str | Real) and math.isfinite(float(value)):
            return float(value)
    if isinstance(value, str) and value == choice:
        return value
    raise ValueError(value)


def _attributes(value: Any) -> tuple[Any, ...]:
    if isinstance(value, str):
        value = [name.strip() for name in value.split(",")]
    elif callable(value):
        value = [value]
    if not isinstance(value, list | tuple) or not value:
        raise InputError(f"Option `attributes` must list at least one attribute, not {value!r}.")
    names = [str(spec) for spec in value if not is_custom(spec)]
    refuse_unknown(names, [*ATTRIBUTES, "FILE.py:FUNCTION"], "attribute")
    return tuple(value)


def _columns(name: str, value: Any) -> str | list[str] | None:
    """One title, or a list of several."""
    several = isinstance(value, Iterable) and not isinstance(value, str | Mapping)
    try:
        titles = [_convert(title, str) for title in (value if several else [value])]
    except ValueError:
        raise InputError(
            f"Option `{name}` must be text or a list of texts, not {value!r}."
        ) from None
    return titles[0] if len(titles) == 1 else titles or None


def parse_label(value: Any) -> list[str] | None:
    """From a list of names, or from one text in which commas divide them."""
    given = _columns("label", value.split(",") if isinstance(value, str) else value) or []
    names = list(dict.fromkeys(map(str.strip, [given] if isinstance(given, str) else given)))
    if len(names) > MOST_LABELS:
        raise InputError(
            f"Option `label` names {len(names):,} features; a plot holds {MOST_LABELS}."
        )
    return names or None


def _subset(value: Any) -> dict[str, list[str]]:
    """From a mapping, or from one or more texts of the form COLUMN=LEVEL,LEVEL."""
    with suppress(ValueError, TypeError):
        if isinstance(value, Mapping):
            pairs = list(value.items())
        else:
            texts = [value] if isinstance(value, str) else value
            parts = (str(text).split("=", 1) for text in texts)
            pairs = [(column, levels.split(",")) for column, levels in parts]
        subset: dict[str, list[str]] = {}
        for column, levels in pairs:
            several = isinstance(levels, Iterable) and not isinstance(levels, str | Mapping)
            chosen = subset.setdefault(_convert(column, str).strip(), [])
            chosen += [_convert(level, str) for level in (levels if several else [levels])]
        if all(subset.values()):
            return subset
    raise InputError(
        "Option `subset` must give each column its level or levels, as in {tissue: liver} or "
        f"tissue=liver,lung, not {value!r}."
    )


def _weights(value: Any) -> dict[str, float]:
    """From a mapping, or from texts LEVEL=NUMBER; scaled so that either sign's sum to 1 in size."""
    try:
        texts = re.split(r",(?=[^,]*=)", value) if isinstance(value, str) else value
        pairs = list(
            value.items() if isinstance(value, Mapping) else (t.rsplit("=", 1) for t in texts)
        )
        weights = {
            _convert(level, str).strip(): float(Fraction(str(number).replace("−", "-")))
            for level, number in pairs
        }
    except (ValueError, TypeError, AttributeError, ZeroDivisionError):
        raise InputError(
            "Option `weights` must give each level a number, as in {A: 1, B: -0.5, C: -0.5} or "
            f"A=1 B=-1/2 C=-1/2, not {value!r}."
        ) from None
    up, down = (sum(max(sign * w, 0) for w in weights.values()) for sign in (1, -1))
    if len(weights) < len(pairs) or not up or abs(up - down) > WEIGHTS_TOLERANCE * up:
        raise InputError(
            "Option `weights` must name each level once, with positive and negative numbers that "
            f"sum to 0, not {value!r}."
        )
    return {level: w / (up if w > 0 else down) for level, w in sorted(weights.items()) if w}


def is_custom(spec: Any) -> bool:
    """Whether an entry of `attributes` is a user's function, or names one in a file."""
    return callable(spec) or (isinstance(spec, str) and ":" in spec)
