"""A table and a sample sheet become one validated contrast."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from dcut.attributes import RESERVED
from dcut.attributes.custom import name_of
from dcut.errors import InputError
from dcut.experiment import Experiment
from dcut.inputs.reading import Source, read_inputs, with_sheet
from dcut.inputs.sheet import Selection, Sheet
from dcut.inputs.table import Table, Texts
from dcut.options import Normalization, Options
from dcut.preparation.choosing import among, choose_contrast, contrast_notes, selection
from dcut.preparation.clusters import refuse_clusters
from dcut.preparation.contrast import Contrast
from dcut.preparation.controls import on_controls
from dcut.preparation.effects import is_linear, log2_ratio, mean_difference, observed_means
from dcut.preparation.features import EmptySampleError, build_experiment
from dcut.preparation.gene_sets import GeneSets
from dcut.preparation.intensities import normalize, on_tested_scale
from dcut.preparation.libraries import cells_needed, check_libraries
from dcut.preparation.model_checks import model_notes, refuse_untestable
from dcut.preparation.presence import ONLY_IN, detected_only_in, presence_notes
from dcut.preparation.subjects import INDEPENDENT, pooled_values, pooling
from dcut.preparation.survey import Survey, find_suspects, suspect_notes
from dcut.registry.attributes import ATTRIBUTES
from dcut.runtime.arrays import Floats, Ints


@dataclass(frozen=True, kw_only=True)
class Study:
    """One contrast, ready for its statistics.

    Attributes
    ----------
    contrast, experiment
        What is asked in the sheet's own names, and as arrays with a column for each of its samples.
    all_groups
        The sheet's levels of the condition, and then those crossed with an interaction's.
    features
        Every input feature in input order: annotation, `baseMean`, `log2FoldChange` and, if any
        feature is detected in one group only, `detected_only_in`.
    tested
        The position in `features` of each row of the experiment.
    filtered
        The values of the other features, in input order and not normalised.
    totals
        Each sample's sum over all input features.
    log_ratio
        Whether `log2FoldChange` is a log ratio, and not a difference on the table's scale.
    normalization
        What was done: the option of that name, with `auto` settled.
    suspects
        The ids of the samples that look `swapped`, `outlying` or `shallow`.
    notes
        Sentences on what was done to the input, for the log, the summary and the report.
    """

    contrast: Contrast
    experiment: Experiment
    all_groups: list[str]
    features: pd.DataFrame
    tested: Ints
    filtered: Floats
    totals: Floats
    log_ratio: bool
    normalization: Normalization
    suspects: dict[str, list[str]]
    notes: list[str]
    gene_sets: GeneSets | None = None

    @property
    def samples(self) -> list[str]:
        """The id of each column of the experiment."""
        return self.contrast.samples


def load_study(counts: Source | None, samples: Source | None, options: Options) -> Study:
    """Read, check, filter and normalise the samples of one contrast.

    `counts` is None when the sheet names one file per sample. `options` must be resolved.
    """

    def select(sheet: Sheet) -> tuple[Contrast, Selection]:
        contrast = choose_contrast(sheet, options)
        return contrast, selection(contrast, sheet)

    sheet, contrast, table = read_inputs(counts, samples, options, select)
    if fewest := cells_needed(sheet, table, options):
        return load_study(counts, samples, replace(options, min_cells=fewest))
    table, options, done, factors = _on_common_scale(check_libraries(table, options), options)
    remaining = replace(options, normalization="none") if done else options
    # A gap in a group that is not compared must neither filter a feature nor be filled from it.
    whole = np.array(table.samples, object)[~np.isnan(table.values).any(axis=0)]
    contrast = among(contrast, set(whole))
    if not (used := np.isin(table.samples, contrast.samples)).all():
        table = replace(table, samples=contrast.samples, values=table.values[:, used])
        factors = None if factors is None else factors[used]
    sheet_notes = contrast_notes(contrast, sheet, options)
    if options.subject not in (None, INDEPENDENT):
        contrast, table, factors = _by_subject(contrast, table, factors, options)
    refuse_untestable(contrast, sheet.name)
    try:
        experiment, tested, notes = build_experiment(
            table.values, table.ids, contrast.design(), remaining, factors
        )
    except EmptySampleError as error:
        raise InputError(
            f"{table.source}: sample {contrast.samples[error.position]!r} is empty in every "
            "feature that passes the filter."
        ) from error
    except InputError as error:
        raise InputError(f"{table.source}: {error}") from error
    if options.subject is None and not options.sum_by:
        refuse_clusters(sheet, contrast, experiment)

    features = pd.DataFrame(
        _annotation(table, options), index=pd.Index(table.ids, name="feature", dtype=object)
    )
    log_ratio, remarks = _add_effects(features, table, experiment)
    if options.lfc_threshold and log_ratio and options.data_type != "counts":
        # Under `transform`, a feature with one zero would go untested.
        advice = "give log2(value + 1)" if (table.values == 0).any() else "set transform to log2"
        raise InputError(f"{table.source}: `lfc_threshold` needs counts or logarithms; {advice}.")
    if any(only_in := detected_only_in(table.values, contrast)):
        features[ONLY_IN] = only_in
        notes += presence_notes(table.ids, only_in)
    totals = np.add.reduce(table.values, axis=0, where=~np.isnan(table.values))
    suspects = find_suspects(Survey(experiment, log_ratio), contrast.samples, totals)
    return Study(
        contrast=contrast,
        experiment=experiment,
        all_groups=_all_groups(sheet, options),
        features=features,
        tested=tested,
        filtered=np.delete(table.values, tested, axis=0),
        totals=totals,
        log_ratio=log_ratio,
        normalization=options.normalization or "none",
        suspects=suspects,
        notes=[
            *sheet_notes,
            *model_notes(contrast),
            *table.notes,
            *notes,
            *remarks,
            *suspect_notes(suspects),
        ],
    )


def treatment_of(samples: Source, options: Options, counts: Source | None = None) -> str:
    """The contrast's treatment level. Checks the design, and reads at most the table's header."""
    contrast = with_sheet(counts, samples, options, lambda sheet: choose_contrast(sheet, options))
    return contrast.treatment


def _all_groups(sheet: Sheet, options: Options) -> list[str]:
    levels = sheet.levels(options.condition)
    arms = sheet.levels(options.interaction) if options.interaction else []
    return [*levels, *(f"{level}, {arm}" for level in levels for arm in arms)]


def _by_subject(
    contrast: Contrast, table: Table, factors: Floats | None, options: Options
) -> tuple[Contrast, Table, Floats | None]:
    found, counts = pooling(contrast), options.data_type == "counts"
    values, factors = pooled_values(table.values, factors, found, counts=counts)
    table = replace(table, samples=found.contrast.samples, values=values)
    if len(table.samples) < len(contrast.samples):
        table = table.noting(
            f"The {len(contrast.samples):,} samples are {'summed' if counts else 'averaged'} into "
            f"{len(table.samples):,}, one for each subject and group."
        )
    return found.contrast, table, factors


def _on_common_scale(table: Table, options: Options) -> tuple[Table, Options, bool, Floats | None]:
    """The table as it is tested; the options with `normalization` settled; whether that is done
    already; and the size factors if controls set them."""
    logs = False
    if options.data_type != "counts":
        table, logs = on_tested_scale(table, options)
    if table.controls is not None:
        table, factors = on_controls(table, options)
        return table, options, True, factors
    if options.data_type == "counts":
        return table, options, False, None
    table, normalization = normalize(table, logs, options.normalization or "auto")
    return table, replace(options, normalization=normalization), logs, None


def _annotation(table: Table, options: Options) -> dict[str, Texts]:
    """The text columns, under titles that no other column of the results has."""
    own = [name_of(spec) for spec in options.attributes or () if spec not in ATTRIBUTES]
    reserved = {*RESERVED, *ATTRIBUTES, *own, ONLY_IN}
    columns: dict[str, Texts] = {}
    for title, cells in table.annotation:
        title = title or "annotation"
        while title in reserved or title in columns:
            title = f"input_{title}"
        columns[title] = cells
    return columns


def _add_effects(
    features: pd.DataFrame, table: Table, experiment: Experiment
) -> tuple[bool, list[str]]:
    """Add `baseMean` and `log2FoldChange`, and say whether the latter is a log ratio."""
    normalized = np.divide(table.values, experiment.size_factors, order="F")
    if experiment.data_type == "counts":
        effect, notes = log2_ratio, []
    elif is_linear(normalized, experiment.data_type):
        effect = log2_ratio
        notes = [
            f"The values reach {np.nanmax(normalized):,.0f}, so they do not look like logarithms: "
            "log2FoldChange is the log2 ratio of the group means. The statistics use the values "
            "as they are, and usually do better if the table holds log2(value + 1)."
        ]
    else:
        effect = mean_difference
        notes = ["log2FoldChange is the difference of the group means, on the scale of the table."]
    compared = experiment.design.compared
    features["baseMean"] = observed_means(
        normalized if compared.all() else normalized[:, compared]
    )[0]
    features["log2FoldChange"] = effect(normalized, experiment.design)
    return effect is log2_ratio, notes
