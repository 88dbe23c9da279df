"""The default method: two candidate tests, of which one gives the list. See docs/calibrated.md."""

from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from dcut.attributes.covariance import feature_correlation
from dcut.attributes.plain import (
    PlainTest,
    centre,
    centred_jointly,
    plain_test,
    shifted,
    with_own_spreads,
)
from dcut.attributes.sphered import Sphered
from dcut.attributes.table import AttributeTable, FactorFit
from dcut.attributes.tool_fit import ToolFits
from dcut.attributes.welch import effective_df
from dcut.discovery import caveats
from dcut.discovery.adjusted import SELF_SCALED, adjusted_candidate, combine, defined_features
from dcut.discovery.candidates import (
    BROAD,
    Candidate,
    charge,
    choose,
    exposure_to_factors,
    false_discovery_rates,
    required_lead,
    reserve,
    with_reserve,
)
from dcut.discovery.outcome import Discovery, calls_at, two_sided
from dcut.discovery.pvalues import beyond_threshold, threshold_test, unchanged_share
from dcut.errors import InputError
from dcut.experiment import Experiment
from dcut.options import Options
from dcut.preparation.labellings import Labellings, draw_labellings
from dcut.runtime.arrays import Floats

FEWEST_LABELLINGS = 7  # what four pairs have; with fewer, the adjusted candidate's FDR fails
FEWEST_FEATURES = 500  # of fewer, the changed ones sway whatever is estimated from all


class _Basis(NamedTuple):
    """What both candidates rest on.

    Attributes
    ----------
    test, pvalues, centring, drift
        The plain test, its p-values, the effect that has been subtracted in it, and under controls
        the size of the effect that most features have.
    widths
        How much more than most features' standard errors Welch's correction has raised each one.
    inflation, correlation, exposure, charged, lead
        λ, ρ, h, the false calls that a list is charged for, and the lead that the plain list needs.
    """

    test: PlainTest
    pvalues: Floats
    centring: float | list[float]
    drift: float
    widths: Floats
    inflation: float
    correlation: float
    exposure: float
    charged: float
    lead: float


def plan(experiment: Experiment, options: Options) -> Labellings:
    """The true labelling and `permutations` others; or all, if they are at most half as many again.

    That spares 4 v 4 any dependence on the seed.
    """
    experiment.design.residual_df()
    wanted = options.permutations or 0
    drawn = draw_labellings(experiment.design, wanted * 3 // 2, options.seed)
    every = drawn.available < len(drawn.rows)
    return drawn if every else replace(drawn, rows=drawn.rows[: 1 + wanted])


def discover(
    experiment: Experiment,
    labellings: Labellings,
    tables: dict[str, AttributeTable],
    options: Options,
    fits: ToolFits,
) -> Discovery:
    """Give all features the `padj` of one candidate; only the calls depend on the target."""
    factor_fit = (tables[SELF_SCALED].fit if SELF_SCALED in tables else None) or Sphered(
        experiment
    ).fit()
    basis, threshold = _basis(experiment, fits, factor_fit, options), options.lfc_threshold
    lacking, limits = _lacking(labellings, tables), _limits(factor_fit, basis, threshold)
    candidates, sums = {"plain": _plain_candidate(basis, threshold)}, None
    # Learned weights would flatter the adjusted list, and make the choice vary with the seed.
    used = {SELF_SCALED: tables[SELF_SCALED]} if SELF_SCALED in tables else tables
    if not lacking:
        sums = combine(used, basis.widths, options.cores or 1)
        candidates["adjusted"] = adjusted_candidate(sums, *limits)
    rates = {name: false_discovery_rates(each, basis.charged) for name, each in candidates.items()}
    choice = choose(rates, basis.lead)
    if choice.chosen == "adjusted" and len(used) < len(tables):
        used, sums = tables, combine(tables, basis.widths, options.cores or 1)
        candidates["adjusted"] = adjusted_candidate(sums, *limits)
        rates["adjusted"] = false_discovery_rates(candidates["adjusted"], basis.charged)
    if sums:
        unspent = reserve(rates["adjusted"], basis.exposure)
        rates["adjusted"] = with_reserve(rates["adjusted"], basis.exposure)
    (score, pvalue, _), padj = candidates[choice.chosen], rates[choice.chosen]
    calls, rule, adjusted = calls_at(options.fdr, padj, score), None, None
    if sums:
        weights = dict.fromkeys(tables, 0.0) | dict(zip(used, sums.weights.tolist(), strict=True))
        adjusted = {"pi0": candidates["adjusted"].unchanged, "weights": weights}
        adjusted["reserve"] = unspent
        if choice.chosen == "adjusted":
            rule = two_sided(sums.weights, sums.scores[0][calls[sums.defined] != 0], sums.factors)

    notes = caveats.few_replicates(experiment.estimating().design.residual_df(), options.fdr)
    notes += [caveats.UNMEASURED] * (rule is not None and SELF_SCALED not in tables)
    notes += [caveats.BROAD] * (basis.inflation**2 >= BROAD)
    return Discovery(
        score=score,
        pvalue=pvalue,
        padj=padj,
        calls=calls,
        called_from=padj,
        rule=rule,
        details={
            "chosen": choice.chosen,
            "reason": caveats.reason(choice, basis.lead, basis.inflation, lacking),
            "calls": choice.calls,
            "compared_at": choice.level,
            "required_lead": basis.lead,
            "inflation": basis.inflation,
            "correlation": basis.correlation,
            "charge": basis.charged,
            "plain": {
                "pi0": candidates["plain"].unchanged,
                "df": fits.pooled.total_df if experiment.design.joint else basis.test.df,
                "borrowed": fits.compared is not None,
                "welch": bool((basis.widths != 1).any()),
            },
            "adjusted": adjusted,
        },
        notes=notes,
        test=basis.test,
        centring=basis.centring,
        candidates=rates,
        by_attribute=partial(_each_attribute, tables, basis, limits),
    )


def _each_attribute(
    tables: dict[str, AttributeTable], basis: _Basis, limits: tuple[Floats, Floats]
) -> dict[str, Floats]:
    sums = {name: combine({name: table}, basis.widths, cores=1) for name, table in tables.items()}
    found = {name: adjusted_candidate(each, *limits) for name, each in sums.items()}
    rates = {name: false_discovery_rates(each, basis.charged) for name, each in found.items()}
    return {name: with_reserve(padj, basis.exposure) for name, padj in rates.items()}


def _basis(experiment: Experiment, fits: ToolFits, fit: FactorFit, options: Options) -> _Basis:
    """Further groups make it no less likely that a hidden factor coincides with the compared ones,
    and quieter ones would pass for a wider spread; so they have no part in λ, ρ and the charge."""
    normalised = options.normalization in ("standard", "total") and not options.controls
    test, own = plain_test(experiment, fits), experiment.estimating()
    if not (test.errors > 0).any():
        raise InputError("No feature can be tested: each has too few reads, or does not vary.")
    test, factors = with_own_spreads(test, experiment)
    centring: float | list[float] = 0.0
    if normalised and experiment.design.joint:
        pooled, centring = centred_jointly(fits.pooled)
        test = plain_test(experiment, fits._replace(pooled=pooled))
    elif normalised:
        centring = centre(test)
        test = shifted(test, centring)
    features, correlation = len(test.t), feature_correlation(own)
    pvalues = threshold_test(test, options.lfc_threshold)
    without = threshold_test(test, 0) if options.lfc_threshold else pvalues
    exposure = exposure_to_factors(correlation, without, pvalues)
    inflation = 1.0
    if features >= FEWEST_FEATURES:
        inflation = (fit if own is experiment else Sphered(own).fit()).inflation
    return _Basis(
        test=test,
        pvalues=pvalues,
        centring=centring,
        drift=_drift(test, fits) if options.controls else 0.0,
        widths=np.maximum(factors / np.median(factors), 1),
        inflation=inflation,
        correlation=correlation,
        exposure=exposure,
        charged=charge(features, effective_df(own.design), exposure),
        lead=required_lead(inflation, exposure),
    )


def _drift(test: PlainTest, fits: ToolFits) -> float:
    joint = test.profile is not None
    return max(map(abs, centred_jointly(fits.pooled)[1] if joint else [centre(test)]))


def _plain_candidate(basis: _Basis, threshold: float) -> Candidate:
    """Hidden factors lower Storey's π0 too, so it is believed only down to 1/λ²."""
    unchanged = max(unchanged_share(basis.pvalues), min(basis.inflation**-2, 1))
    score = beyond_threshold(basis.test, threshold)
    return Candidate(score, np.where(score == 0, 1, basis.pvalues), unchanged)


def _limits(fit: FactorFit, basis: _Basis, threshold: float) -> tuple[Floats, Floats]:
    """The signs and margins of `adjusted_candidate`. Its scores measure a change against the bulk
    of the features; where controls say that the bulk has moved, a change must exceed that too."""
    margins = np.zeros(len(basis.widths))
    if margin := threshold + basis.drift:
        margins = margin / np.fmax(fit.sizes, margin)
    return np.sign(beyond_threshold(basis.test, threshold)), margins


def _lacking(labellings: Labellings, tables: dict[str, AttributeTable]) -> str:
    """What the adjusted candidate lacks; empty if it takes part."""
    permuted, features = len(labellings.rows) - 1, int(defined_features(tables).sum())
    if permuted < FEWEST_LABELLINGS:
        return f"{FEWEST_LABELLINGS} permuted labellings, and there are {permuted}"
    if features < FEWEST_FEATURES:
        return f"{FEWEST_FEATURES} features with all attributes, and there are {features}"
    return ""
