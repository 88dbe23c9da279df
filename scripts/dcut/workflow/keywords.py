"""`dcut.analyze` with every option as a keyword. `make schema` writes it to dcut/interface.py."""

import json
import textwrap
from dataclasses import Field, fields
from typing import Any

from dcut.options import COLUMNS_OPTIONS, FILE_OPTIONS, Options
from dcut.validation import alternatives

WIDTH = 100
LENIENT = {
    **dict.fromkeys(("reference", "treatment", "interaction_reference"), "str | float"),
    **dict.fromkeys(FILE_OPTIONS, "str | PathLike[str]"),
    **dict.fromkeys(COLUMNS_OPTIONS, "str | Sequence[str]"),
    "subset": "Mapping[str, Any] | str",
    "attributes": "Attribute | Sequence[Attribute]",
}
"""The options that take more than the type that they have once they are checked."""

MODULE = '''\
"""Written by `make schema` from options.py, so that editors know the options; do not edit."""

from collections.abc import Callable, Mapping, Sequence
from os import PathLike
from typing import Any, Literal

from dcut.analysis import run_analysis
from dcut.inputs.reading import Source
from dcut.results import Result

Attribute = str | Callable[..., Any]


# fmt: off
def analyze(
    counts: Source | None,
    samples: Source | None = None,
    *,
{keywords}
    **unknown: Any,
) -> Result:
    """Find the features that differ between two groups of samples.

    Parameters
    ----------
    counts
        Features × samples, an AnnData, or the path of either; None if the sheet names a file per
        sample.
    samples
        The sample sheet, indexed by sample id, or its path; by default the `obs` of an AnnData.
{described}
    **unknown
        Refused, with the name of the nearest option.

    Returns
    -------
    Result
        `table` has one row per input feature, and `summary` says how they were called.
        `write(folder)` writes the report and the tables, and `plot(name)` gives a figure.

    Raises
    ------
    InputError
        If a file, an option or the design cannot be analysed.
    """
    given = dict(locals())
    del given["counts"], given["samples"], given["unknown"]
    return run_analysis(counts, samples, given | unknown)
'''


def interface() -> str:
    """The module's source."""
    return MODULE.format(
        keywords="\n".join(map(_keyword, fields(Options))),
        described="\n".join(map(_described, fields(Options))),
    )


def _keyword(field: Field[Any]) -> str:
    choices = alternatives(field)
    words = [json.dumps(choice) for choice in choices if isinstance(choice, str)]
    kinds = [choice.__name__ for choice in choices if isinstance(choice, type)]
    kinds += [f"Literal[{', '.join(words)}]"] * bool(words)
    kind = LENIENT.get(field.name, " | ".join(kinds)) + " | None" * (field.default is None)
    default = repr(field.default).replace("'", '"')
    line = f"    {field.name}: {kind} = {default},"
    return (
        line if len(line) <= WIDTH else f"    {field.name}: (\n        {kind}\n    ) = {default},"
    )


def _described(field: Field[Any]) -> str:
    text = textwrap.indent(textwrap.fill(field.metadata["help"], WIDTH - 8), " " * 8)
    return f"    {field.name}\n{text}"


if __name__ == "__main__":
    print(interface(), end="")
