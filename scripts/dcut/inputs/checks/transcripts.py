"""Estimated counts of transcripts: their genes, and the correction for their lengths."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from dcut.errors import InputError
from dcut.inputs.names import listing
from dcut.inputs.parsing.gene_map import TRANSCRIPT_ID, genes_of
from dcut.inputs.parsing.symbols import SYMBOL
from dcut.inputs.table import Table
from dcut.options import Options
from dcut.runtime.arrays import Floats, Ints

IDS_SEEN = 100
MOST_LOST = 0.5  # share of the reads that may lack a gene

SCALED = (
    "Estimated counts are scaled for the lengths of transcripts (tximport's lengthScaledTPM); for "
    "3′-tagged libraries, set length_scaling to false."
)
UNSCALED = (
    "The files list genes, whose estimated counts are used as they are, as in tximport. To correct "
    "for switches between isoforms, give the files of transcripts and tx2gene."
)
TESTED = "The features are transcripts, not genes; set tx2gene to test genes."


@dataclass(frozen=True)
class Abundance:
    """What a quantifier gives beside its counts, in their shape: TPM and effective lengths."""

    tpm: Floats
    lengths: Floats
    of_genes: bool


def length_scaled(counts: Floats, abundance: Abundance) -> Floats:
    """TPM × the feature's mean length over the samples, scaled to each sample's total count.

    A change of length between samples then no longer passes for a change of expression (Soneson,
    Love & Robinson 2015).
    """
    scaled = abundance.tpm * abundance.lengths.mean(axis=1, keepdims=True)
    totals = scaled.sum(axis=0)
    return np.asarray(scaled * counts.sum(axis=0) / np.where(totals > 0, totals, 1))


def as_tested(table: Table, abundance: Abundance | None, options: Options) -> Table:
    """The table by gene if `tx2gene` is set, and scaled for transcripts' lengths if known."""
    if abundance is not None and abundance.of_genes:
        unused = "The files list genes already, so tx2gene is not used."
        return table.noting(*[unused] * bool(options.tx2gene), *[UNSCALED] * options.length_scaling)
    lengths = abundance if options.length_scaling else None
    if options.tx2gene is not None:
        table = _by_gene(table, lengths, options.tx2gene)
        if abundance is None:
            return table.noting("The input gives no lengths, so none are corrected for.")
    else:
        if lengths is not None:
            table = replace(table, values=length_scaled(table.values, lengths))
        named_so = all(TRANSCRIPT_ID.match(name) for name in table.ids[:IDS_SEEN])
        if options.data_type == "counts" and (named_so or abundance):
            table = table.noting(TESTED)
    return table.noting(SCALED) if lengths else table


def _by_gene(table: Table, abundance: Abundance | None, tx2gene: str) -> Table:
    genes, symbols, origin, notes = genes_of(table, tx2gene)
    known = genes != ""
    lost, reads = table.values[~known].sum(), table.values.sum()
    if lost > MOST_LOST * reads:
        raise InputError(
            f"{lost / reads:.0%} of the reads of {table.source} have no gene in {origin}, such as "
            f"those of {listing(table.ids[~known], 3)}; give tx2gene the annotation that they were "
            "quantified with."
        )
    numbers, ids = pd.factorize(genes[known])
    counts = _sums(table.values[known], numbers)
    if abundance is not None:
        counts = length_scaled(counts, _gene_abundance(abundance, np.flatnonzero(known), numbers))
    summed = f"{known.sum():,} transcripts are summed into {len(ids):,} genes, by {origin}"
    left_out = (
        f"; {lost:,.0f} reads ({lost / (reads or 1):.1%}), of {(~known).sum():,} transcripts, have "
        "no gene there and are left out"
    )
    notes.append(f"{summed}{'' if known.all() else left_out}.")
    first = np.unique(numbers, return_index=True)[1]
    symbols = symbols[known][first]
    return replace(
        table,
        ids=ids,
        values=counts,
        rows=table.rows[known][first],
        annotation=[(SYMBOL, symbols)] if ((symbols != "") & (symbols != ids)).any() else [],
    ).noting(*notes)


def _gene_abundance(abundance: Abundance, rows: Ints, genes: Ints) -> Abundance:
    """A gene's length is the mean of its transcripts', weighted by TPM.

    In a sample without any, it is the geometric mean of the gene's lengths in the other samples.
    """
    tpm = _sums(abundance.tpm[rows], genes)
    weighted = _sums(abundance.tpm[rows] * abundance.lengths[rows], genes)
    seen = weighted > 0
    lengths = np.divide(weighted, tpm, out=np.ones(tpm.shape), where=seen)
    typical = np.exp(np.log(lengths).sum(axis=1) / np.maximum(seen.sum(axis=1), 1))
    return Abundance(tpm, np.where(seen, lengths, typical[:, None]), of_genes=True)


def _sums(values: Floats, groups: Ints) -> Floats:
    return np.column_stack([np.bincount(groups, weights=column) for column in values.T])
