"""A user's own attribute: a Python function of the values and a labelling."""

import hashlib
import inspect
import reprlib
import sys
import traceback
import types
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from dcut.attributes import Spec
from dcut.attributes.table import Statistic
from dcut.design import Labelling
from dcut.errors import InputError
from dcut.experiment import Experiment
from dcut.runtime.arrays import Floats


def name_of(spec: Spec) -> str:
    """The attribute's column in the results: the function's name. Runs none of the user's code."""
    if isinstance(spec, str):
        return _split(spec)[1]
    function = getattr(spec, "func", spec)  # a functools.partial has no name of its own
    name = str(getattr(function, "__name__", type(function).__name__))
    return name if name.isidentifier() else "custom"


def file_of(spec: str) -> Path:
    """The file that holds the function."""
    return _split(spec)[0]


def prepare(spec: Spec, experiment: Experiment) -> Statistic:
    """Wrap `function(values, labels)`, checking what it returns for every labelling.

    `values` is features × samples, normalised and read-only. A function with a parameter `blocks`
    also gets each sample's block.
    """
    name = name_of(spec)
    function = _load(spec) if isinstance(spec, str) else spec
    values = experiment.normalized()
    values.flags.writeable = False
    takes_blocks = _has_parameter(function, "blocks")

    def statistic(labels: Labelling) -> Floats:
        extra = {"blocks": experiment.design.blocks.copy()} if takes_blocks else {}
        try:
            returned = function(values, labels.copy(), **extra)
        except Exception as error:
            raise InputError(f"The attribute '{name}' failed: {_cause(error)}") from error
        return _checked(returned, name, len(values))

    return statistic


def _split(spec: str) -> tuple[Path, str]:
    path, _, name = spec.rpartition(":")
    if not path.endswith(".py") or not name.isidentifier():
        raise InputError(f"The attribute {spec!r} is not of the form path/to/file.py:function.")
    return Path(path), name


def _load(spec: str) -> Callable[..., Any]:
    path, name = _split(spec)
    if not path.is_file():
        raise InputError(f"{path}: the file of the attribute '{name}' does not exist.")
    module = types.ModuleType("dcut_user_" + hashlib.sha256(bytes(path.resolve())).hexdigest()[:12])
    module.__file__ = str(path)
    sys.modules[module.__name__] = module  # dataclasses and Numba look their module up by name
    try:
        # Not imported: cached bytecode would hide an edit made within the same second.
        exec(compile(path.read_bytes(), path, "exec"), vars(module))
    except Exception as error:
        raise InputError(f"{path} cannot be loaded: {_cause(error)}") from error
    function: Callable[..., Any] | None = getattr(module, name, None)
    if not callable(function):
        raise InputError(f"{path} has no function '{name}'.")
    return function


def _has_parameter(function: Callable[..., Any], name: str) -> bool:
    try:
        return name in inspect.signature(function).parameters
    except ValueError:  # functions written in C may have no signature
        return False


def _cause(error: Exception) -> str:
    """The error, with the line of the user's code that led to it."""
    frames = traceback.extract_tb(error.__traceback__)[1:]
    place = f" ({Path(frames[0].filename).name}, line {frames[0].lineno})" if frames else ""
    return f"{type(error).__name__}: {error}{place}"


def _checked(returned: object, name: str, features: int) -> Floats:
    wanted = f"The attribute '{name}' must return one number for each of the {features:,} features"
    try:
        array: np.ma.MaskedArray = np.ma.asarray(returned)
    except (TypeError, ValueError) as error:
        raise InputError(f"{wanted}, not a ragged {type(returned).__name__}.") from error
    if array.dtype.kind not in "iuf":
        found = f"values of type {array.dtype}" if array.ndim else reprlib.repr(returned)
        raise InputError(f"{wanted}, not {found}.")
    if array.shape != (features,):
        raise InputError(f"{wanted}, not an array of shape {array.shape}.")
    result: Floats = np.ma.filled(array.astype(np.float64), np.nan)
    result[np.isinf(result)] = np.nan
    if np.isnan(result).all():
        raise InputError(f"{wanted}, but none of its values is finite.")
    return result


def check(spec: Spec, experiment: Experiment) -> None:
    """Try the function, and refuse one whose sign does not tell which group is higher."""
    statistic = prepare(spec, experiment)
    labels = experiment.design.labels
    signs = np.sign(statistic(labels)) * np.sign(statistic(~labels))
    if np.count_nonzero(signs > 0) > 9 * np.count_nonzero(signs < 0):
        raise InputError(
            f"The attribute {name_of(spec)!r} keeps its sign when the groups are swapped. It must "
            "be positive where the treatment is higher and negative where it is lower, as a "
            "difference or a log ratio is."
        )
