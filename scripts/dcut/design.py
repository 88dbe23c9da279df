"""The linear model of one comparison: nuisance columns, tested columns, exchangeable samples."""

from dataclasses import dataclass, fields, replace
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from dcut.errors import InputError
from dcut.runtime.arrays import Bools, Floats, Ints

Labelling = Bools | Floats
"""A tested column, the true one or a permuted one. It is True and False unless `Design.adjusts`.

Where `Design.joint`, it is samples × several columns."""

ALIASED = 1e-7  # a column of which other columns leave less than this share adds nothing to them
ROWS_AT_ONCE = 4096  # spares a whole copy of the table


@dataclass(frozen=True, kw_only=True, eq=False)
class Design:
    """value ~ nuisance + `tested`, with one entry or row per sample in every field.

    Attributes
    ----------
    blocks, factor, covariates
        The nuisance: two factors, numbered from 0, and samples × columns to adjust for.
    tested
        The column whose coefficient is tested, or several that are tested jointly: the true
        labelling.
    strata
        Samples of one stratum may be exchanged. Those that only help to estimate variances are in
        none, −1.
    groups, cells
        The reference's samples are group 0 and the treatment's 1. Replicates share a cell: twice
        the number of their level, plus that of their arm in an interaction.
    """

    blocks: Ints
    factor: Ints
    covariates: Floats
    tested: Labelling
    strata: Ints
    groups: Ints
    cells: Ints

    @classmethod
    def of(
        cls,
        groups: ArrayLike,
        blocks: ArrayLike | None = None,
        covariates: ArrayLike | None = None,
        arm: ArrayLike | None = None,
        *,
        levels: ArrayLike | None = None,
        numbers: Floats | None = None,
    ) -> "Design":
        """Group 1 against group 0, where `groups` may be True for the treatment.

        With an `arm`, that difference where it is True is tested against that where it is not.
        With `numbers`, their slope is tested, and the groups are the low and the high ones. Give
        `levels` where a group has samples of several.
        """
        group = np.asarray(groups, np.int64)
        block, compared = _numbered(0 * group if blocks is None else blocks), group < 2
        arms = np.ones(len(group), bool) if arm is None else np.asarray(arm, bool)
        main_effect = [] if arms.all() else [group == 1]
        given = [] if covariates is None else [covariates]
        # Where each block lies in one group, as subjects do, its arms are exchanged instead.
        nested = not np.intersect1d(block[group == 0], block[group == 1]).size
        return cls(
            blocks=block,
            factor=_numbered(2 * np.where(compared, 0, group) + arms),
            covariates=np.column_stack([np.empty((len(group), 0)), *main_effect, *given]),
            tested=(group == 1) & arms if numbers is None else numbers,
            strata=np.where(compared, 2 * block + (group if nested and main_effect else ~arms), -1),
            groups=group,
            cells=2 * (group if levels is None else _numbered(levels)) + arms,
        )

    @classmethod
    def among(
        cls, levels: Ints, reference: int, blocks: ArrayLike | None, covariates: Floats, arms: Ints
    ) -> "Design":
        """Do the `levels` differ at all; or, if there are several `arms`, their profiles?

        Both are numbered from 0. Each tested column sets a level against the `reference`, and
        with arms that difference in one of them against the same in arm 0.
        """
        others = np.delete(np.eye(levels.max() + 1, dtype=bool)[levels], reference, axis=1)
        block, tested = _numbered(0 * levels if blocks is None else blocks), others
        if arms.any():
            tested = np.hstack(
                [others & (arms == arm)[:, None] for arm in range(1, arms.max() + 1)]
            )
            covariates = np.hstack([others, covariates])
        strata = _numbered(block * len(arms) + arms)
        if len(set(zip(strata, levels, strict=True))) == strata.max() + 1:
            strata = block  # each lies in one level, so its arms are exchanged instead
        return cls(
            blocks=block,
            factor=arms,
            covariates=covariates,
            tested=tested,
            strata=strata,
            groups=(levels != reference).astype(np.int64),
            cells=2 * (arms * (levels.max() + 1) + levels),
        )

    def apart(self) -> list["Design"]:
        """One design for each tested column, with the other ones among the nuisance."""
        if not self.joint:
            return [self]
        rests = (np.delete(self.tested, at, axis=1) for at in range(self.tested.shape[1]))
        return [
            replace(self, tested=column, covariates=np.hstack([self.covariates, rest]))
            for column, rest in zip(self.tested.T, rests, strict=True)
        ]

    def take(self, samples: Bools | Ints) -> "Design":
        """The design of these samples alone."""
        parts = {field.name: getattr(self, field.name)[samples] for field in fields(self)}
        for factor in ("blocks", "factor"):
            parts[factor] = _numbered(parts[factor])
        return Design(**parts)

    @property
    def joint(self) -> bool:
        """Whether the tested columns are tested together, and so without a direction."""
        return self.tested.ndim == 2

    @property
    def labels(self) -> Bools:
        """True for the samples of the treatment group."""
        return np.asarray(self.groups == 1)

    @property
    def has_two_groups(self) -> bool:
        """Whether the compared samples are of just two levels."""
        return len(np.unique(self.cells[self.compared] // 2)) == 2

    @property
    def exchanged(self) -> Bools:
        """What a permutation moves within the strata: the groups, or else an interaction's arms."""
        mixed = np.intersect1d(*(self.strata[self.groups == group] for group in (0, 1)))
        return self.labels if len(mixed) else self.cells % 2 == 1

    @property
    def compared(self) -> Bools:
        """True for the samples that may be exchanged."""
        return self.strata >= 0

    @property
    def smallest_group(self) -> int:
        """The fewest samples in a cell; for a slope 1 over the largest leverage, as in edgeR."""
        if self.tested.dtype != bool:
            centred = self.tested - self.tested.mean()
            return round(1 / float(1 / len(centred) + (centred**2).max() / (centred @ centred)))
        return int(np.unique(self.cells, return_counts=True)[1].min())

    @property
    def absorbed(self) -> Ints:
        """Sets of samples with a mean of their own, which a fit takes out at no cost."""
        return self._factors[0]

    @property
    def columns(self) -> Floats:
        """Samples × the nuisance columns beyond `absorbed`, standardised; none is redundant."""
        return self._nuisance[0]

    @property
    def basis(self) -> Floats:
        """Orthonormal columns for what `columns` add to `absorbed`."""
        return self._nuisance[1]

    @cached_property
    def adjusts(self) -> bool:
        """Whether the compared samples have more to them than two groups in blocks."""
        own = self if self.compared.all() else self.take(self.compared)
        return bool(own.columns.size) or self.tested.dtype != bool or self.joint

    @cached_property
    def estimating(self) -> Bools:
        """The samples that the effect is estimated from: the compared ones, if they suffice."""
        own = self.take(self.compared)
        return self.compared | (own.spare < 1 or not own.can_test(own.tested))

    @property
    def dimensions(self) -> int:
        """The degrees of freedom that the nuisance leaves: the residual ones, and the tested."""
        return int(len(self.groups) - self.absorbed.max() - 1 - self.columns.shape[1])

    @property
    def spare(self) -> int:
        """Samples less coefficients."""
        return self.dimensions - (self.tested.shape[1] if self.joint else 1)

    def residual_df(self) -> int:
        """The `spare` degrees of freedom, of which there must be one."""
        if (df := self.spare) < 1:
            raise InputError(
                f"{len(self.groups)} samples leave no replicates to estimate a variance from, in "
                f"a model with {len(self.groups) - df} coefficients."
            )
        return df

    def without_nuisance(self, values: Floats | Bools) -> Floats:
        """The least-squares residuals of a row, or rows; exactly 0 if constant in every block."""
        rows = np.asarray(values, np.float64).reshape(-1, len(self.groups))
        result = np.empty(rows.shape)
        for start in range(0, len(rows), ROWS_AT_ONCE):
            part = self._centred(rows[start : start + ROWS_AT_ONCE])
            if self.basis.size:
                part -= part @ self.basis @ self.basis.T
            result[start : start + ROWS_AT_ONCE] = part
        return result.reshape(values.shape)

    def residuals(self, values: Floats) -> Floats:
        """Those of the whole model, for rows of values."""
        rows, tested = (
            self.without_nuisance(values),
            np.atleast_2d(self.without_nuisance(self.tested.T)),
        )
        rows -= rows @ np.linalg.pinv(tested) @ tested
        return rows

    def can_test(self, labelling: Labelling) -> bool:
        """Whether the nuisance leaves anything of this column, or of any mix of these columns."""
        left = np.atleast_2d(self.without_nuisance(labelling.T))
        return bool(np.linalg.svd(left, compute_uv=False)[-1] > ALIASED * np.linalg.norm(labelling))

    def matrix(self, labelling: Labelling) -> Floats:
        """The whole model matrix, of full rank: an intercept first and the labelling last."""
        indicators = _indicators(self.absorbed)
        return np.column_stack([np.ones(len(labelling)), indicators, self.columns, labelling])

    @cached_property
    def _factors(self) -> tuple[Ints, Ints]:
        """The one with more levels first."""
        both = self.blocks, self.factor
        return both if self.blocks.max() >= self.factor.max() else both[::-1]

    @cached_property
    def _nuisance(self) -> tuple[Floats, Floats]:
        candidates = np.column_stack([_indicators(self._factors[1]), self.covariates])
        kept, basis = [], candidates[:, :0]
        for column in candidates.T[np.ptp(candidates, axis=0) > 0]:
            column = (column - column.mean()) / column.std()
            rest = self._centred(column[None])[0]
            for _ in range(2):  # Gram–Schmidt is accurate the second time
                rest -= basis @ (rest @ basis)
            if np.linalg.norm(rest) > ALIASED * np.linalg.norm(column):
                kept.append(column)
                basis = np.column_stack([basis, rest / np.linalg.norm(rest)])
        return np.column_stack([candidates[:, :0], *kept]), basis

    @cached_property
    def _runs(self) -> tuple[Ints, Ints, Ints]:
        """The samples in the order of `absorbed`, and the start and size of each set."""
        sizes = np.bincount(self.absorbed)
        return np.argsort(self.absorbed, kind="stable"), np.cumsum(sizes) - sizes, sizes

    def _centred(self, rows: Floats) -> Floats:
        order, starts, sizes = self._runs
        part = rows - rows.take(order[starts][self.absorbed], axis=1)
        means = np.add.reduceat(part.take(order, axis=1), starts, axis=1) / sizes
        part -= means.take(self.absorbed, axis=1)
        return np.asarray(part)


def _indicators(factor: Ints) -> Bools:
    return np.asarray(factor[:, None] == np.arange(1, factor.max() + 1))


def _numbered(values: ArrayLike) -> Ints:
    return np.unique(np.asarray(values), return_inverse=True)[1].astype(np.int64)
