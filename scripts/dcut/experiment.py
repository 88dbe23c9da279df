"""The arrays that every statistic works on."""

from dataclasses import dataclass, replace

import numpy as np

from dcut.design import Design
from dcut.runtime.arrays import Floats, Ints


@dataclass(frozen=True, kw_only=True, eq=False)
class Experiment:
    """One contrast after filtering. Features and samples are in the order of their ids.

    Attributes
    ----------
    values
        Features × samples: whole counts, or continuous values. Not normalised.
    size_factors
        One per sample; dividing by them normalises.
    design
        The model, and which samples may be exchanged.
    keys
        A hash of each feature's id, for sampling features in a way that ignores their order.
    data_type, normalization
        The options of those names; the second is `controls` where those have set the size factors.
    library_sizes
        Those of TMM for voom, where the normalisation has computed them.
    """

    values: Floats
    size_factors: Floats
    design: Design
    keys: Ints
    data_type: str
    normalization: str
    library_sizes: Floats | None = None

    def compared(self) -> "Experiment":
        """The experiment without the samples of other groups."""
        chosen = self.design.compared
        if chosen.all():
            return self
        return replace(
            self,
            values=self.values.compress(chosen, axis=1),
            size_factors=self.size_factors[chosen],
            design=self.design.take(chosen),
            library_sizes=None,
        )

    def estimating(self) -> "Experiment":
        """The same, unless the effect cannot be estimated without those samples."""
        return self if self.design.estimating.all() else self.compared()

    def normalized(self) -> Floats:
        """The values divided by the size factors."""
        return self.values / self.size_factors

    def transformed(self) -> Floats:
        """The scale of linear models: log(normalised + 0.5) for counts, else the values."""
        values = self.normalized()
        return np.log(values + 0.5) if self.data_type == "counts" else values
