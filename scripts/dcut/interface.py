"""`dcut.analyze`, whose keywords and help follow from the fields of `Options`."""

import inspect
import textwrap
from collections.abc import Callable
from dataclasses import fields
from typing import Any, ParamSpec, Protocol, cast

from dcut.analysis import run_analysis
from dcut.inputs.reading import Source
from dcut.options import Options
from dcut.results import Result

P = ParamSpec("P")


class _Analyze(Protocol[P]):
    def __call__(
        self, counts: Source | None, samples: Source | None = None, *_: P.args, **options: P.kwargs
    ) -> Result: ...


def _with_keywords_of(options: Callable[P, Options]) -> Callable[[Any], _Analyze[P]]:
    """Show the options to `help` and notebooks, and through `P` to editors."""

    def decorate(function: Any) -> _Analyze[P]:
        signature = inspect.signature(function)
        counts, samples, _ = signature.parameters.values()
        keywords = inspect.signature(options).parameters.values()
        function.__signature__ = signature.replace(parameters=[counts, samples, *keywords])
        described = (
            f"{field.name}\n{textwrap.indent(textwrap.fill(field.metadata['help'], 92), '    ')}"
            for field in fields(Options)
        )
        function.__doc__ = (inspect.getdoc(function) or "").format(options="\n".join(described))
        return cast(_Analyze[P], function)

    return decorate


@_with_keywords_of(Options)
def analyze(counts: Source | None, samples: Source | None = None, **options: Any) -> Result:
    """Find the features that differ between two groups of samples.

    Parameters
    ----------
    counts
        Features × samples, an AnnData, or the path of either; None if the sheet names a file per
        sample.
    samples
        The sample sheet, indexed by sample id, or its path; by default the `obs` of an AnnData.
    {options}

    Returns
    -------
    Result
        `table` has one row per input feature, and `summary` says how they were called.
        `write(folder)` writes the report and the tables, and `plot(name)` gives a figure.

    Raises
    ------
    InputError
        If a file, an option or the design cannot be analysed. An unknown option is refused with
        the name of the nearest.
    """
    return run_analysis(counts, samples, options)
