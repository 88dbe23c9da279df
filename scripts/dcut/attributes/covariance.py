"""How samples co-vary across features, estimated without the labels."""

from dataclasses import dataclass, replace

import numpy as np

from dcut.design import Design
from dcut.experiment import Experiment
from dcut.runtime.arrays import Floats, Ints

MAX_RANK = 40  # factors; more samples than this cost time in proportion, not squared
FEATURES_PER_FACTOR = 50  # with fewer, `fit_null` overfits, and takes too narrow a scale
STRATUM_SIZE = 2000  # the fewest features in a stratum
MAX_STRATA = 4
MAX_FITTED = 5000  # features per stratum that the covariance is fitted to
SOFTENING = 0.3
ROUNDS = 8


@dataclass(frozen=True)
class Covariance:
    """C = V·diag(spectrum)·Vᵀ + (I − VVᵀ) on `dimensions` coordinates, for orthonormal `axes` V."""

    axes: Floats
    spectrum: Floats
    dimensions: int

    def power(self, vectors: Floats, exponent: float) -> Floats:
        """Multiply each row by C to the given power."""
        result: Floats = (vectors @ self.axes * (self.spectrum**exponent - 1)) @ self.axes.T
        result += vectors
        return result

    def excess(self, directions: Floats) -> Floats:
        """For each row y: the features' spread along y over what the other directions predict.

        Given all other coordinates, the variance along a unit y is 1/(yᵀPy), with P = C⁻¹. Were y
        like any other direction, that would be the harmonic mean of the other coordinates'
        variances, (d − 1) / (tr P − |Py|² / yᵀPy). This is the square root of their ratio.
        """
        along = (directions @ self.axes) ** 2 / (directions**2).sum(axis=-1, keepdims=True)
        precision = 1 + along @ (1 / self.spectrum - 1)
        squared = 1 + along @ (1 / self.spectrum**2 - 1)
        trace = self.dimensions + (1 / self.spectrum - 1).sum()
        ratio: Floats = (trace - squared / precision) / (self.dimensions - 1) / precision
        return np.sqrt(ratio)


@dataclass(frozen=True)
class Stratum:
    """Features of similar mean: their rows in rising order of it, and their samples' covariance."""

    features: Ints
    covariance: Covariance


def stratify(experiment: Experiment) -> tuple[Floats, list[Stratum]]:
    """The transformed values without the nuisance, and the strata of those that vary."""
    values, design = experiment.transformed(), experiment.design
    means = values.mean(axis=1)
    values = design.without_nuisance(values)
    varying = np.flatnonzero(np.einsum("ij,ij->i", values, values) > 1e-24 * means**2)
    order = varying[np.argsort(means[varying], kind="stable")]
    parts = np.array_split(order, np.clip(len(order) // STRATUM_SIZE, 1, MAX_STRATA))
    return values, [
        Stratum(part, fit_covariance(values[part[:: len(part) // MAX_FITTED + 1]], design))
        for part in parts
        if len(part)
    ]


def fit_covariance(values: Floats, design: Design) -> Covariance:
    """Tyler's estimate, softened: over rows x, C ∝ Σ xxᵀ / (q + SOFTENING·median q), q = xᵀC⁻¹x.

    Dividing by q gives every feature about the same say, whatever its variance. Each round also
    takes one step of subspace iteration, so only the leading axes are ever formed. Those that
    stand out from sampling noise are kept; the other directions share their mean variance, which is
    the unit of the spectrum.
    """
    dimensions = design.dimensions
    limit = min(dimensions - 1, MAX_RANK, len(values) // FEATURES_PER_FACTOR)
    width = min(dimensions, limit + 5)
    noise_edge = (1 + np.sqrt(dimensions / len(values))) ** 2  # Marchenko–Pastur
    energy = np.einsum("ij,ij->i", values, values)
    start = np.random.default_rng(0).normal(size=(width, values.shape[1]))
    basis = np.linalg.qr(design.without_nuisance(start).T)[0]
    distances, axes, spectrum = energy, basis[:, :0], np.ones(0)
    for _ in range(ROUNDS):
        weights = 1 / (distances + SOFTENING * np.median(distances))
        if width < dimensions:
            # The small shift keeps the basis whole when the features span fewer directions.
            basis = np.linalg.qr(values.T @ (values @ basis * weights[:, None]) + 1e-3 * basis)[0]
        scores = values @ basis
        variances, rotation = np.linalg.eigh(scores.T @ (scores * weights[:, None]))
        variances, rotation, total = variances[::-1][:limit], rotation[:, ::-1], weights @ energy
        # rests[k] is the mean variance left after k axes.
        rests = (total - np.cumsum([0, *variances])) / (dimensions - np.arange(limit + 1))
        rests = np.maximum(rests, 1e-6 * total)
        rank = int(np.flatnonzero([True, *(variances > noise_edge * rests[1:])])[-1])
        rotation = rotation[:, :rank]
        axes, spectrum = basis @ rotation, variances[:rank] / rests[rank]
        distances = energy + (scores @ rotation) ** 2 @ (1 / spectrum - 1)
    return Covariance(axes, spectrum, dimensions)


def feature_correlation(experiment: Experiment) -> float:
    """The root mean square correlation between features within the groups (Efron 2007).

    Residuals on d degrees of freedom have a mean squared correlation of 1/d by chance alone. The
    sum over all pairs of unit rows X is |XᵀX|², less the diagonal.
    """
    design, step = experiment.design, len(experiment.values) // MAX_FITTED + 1
    some = replace(experiment, values=experiment.values[::step]).transformed()
    rows = design.residuals(some)
    lengths = np.linalg.norm(rows, axis=1)
    varying = lengths > 1e-9 * np.abs(some).max(axis=1)
    rows, df = rows[varying] / lengths[varying, None], design.residual_df()
    if df < 2 or len(rows) < 2:
        return 1.0
    mean = (np.square(rows.T @ rows).sum() - len(rows)) / (len(rows) * (len(rows) - 1))
    return float(np.sqrt(max(mean * df - 1, 0) / (df - 1)))
