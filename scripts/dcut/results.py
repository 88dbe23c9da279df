"""What `dcut.analyze` returns."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import pandas as pd
from threadpoolctl import threadpool_limits

from dcut.diagnostics.findings import Findings


@dataclass(frozen=True)
class Result:
    """`table` has one row per input feature, in input order; `summary` holds only JSON's types."""

    table: pd.DataFrame
    summary: dict[str, Any]
    _diagnose: Callable[[], Findings] = field(repr=False, compare=False)

    @cached_property
    def findings(self) -> Findings:
        """All that the report shows. It takes about as long as the analysis, on first use."""
        with threadpool_limits(1, "blas"):
            return self._diagnose()

    @property
    def diagnostics(self) -> dict[str, Any]:
        """The calls of the plain tools, of each view and of each attribute alone, and the suspect
        samples: what the workflow adds to `summary.json` under this name."""
        return dict(self.findings.summary["diagnostics"])
