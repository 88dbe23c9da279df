"""Which group has which colour. It follows from the sample sheet, so that all pages agree."""

from itertools import chain, cycle

from dcut.diagnostics.sample_checks import Roster

PALETTE = (
    *("#1b9e77", "#7b52ab", "#e69f00", "#56b4e9", "#8c510a", "#e7559a", "#1f3f8f", "#a6c32f"),
    *("#4d4d4d", "#f4a6a0", "#00564d", "#c5b0e5", "#9e1f4f", "#8fdccb", "#d9c58b", "#aab2bd"),
)


def group_colours(roster: Roster) -> list[str]:
    """One for each level. The sheet's groups have their own, as far as the palette reaches."""
    own = dict(zip(roster.all_groups, PALETTE, strict=False))
    taken = {own[level] for level in roster.levels if level in own}
    spare = chain(
        (c for c in (*PALETTE[len(own) :], *own.values()) if c not in taken), cycle(PALETTE)
    )
    return [own.get(level) or next(spare) for level in roster.levels]


def sample_colours(roster: Roster) -> list[str]:
    """That of each sample's group."""
    colours = group_colours(roster)
    return [colours[group] for group in roster.groups]


def other_colours(roster: Roster, count: int) -> list[str]:
    """For the levels of a covariate: those that no group has come first."""
    groups = len(roster.all_groups)
    spare = sorted((*PALETTE[groups:], *PALETTE[:groups]), key=group_colours(roster).__contains__)
    return [spare[at % len(spare)] for at in range(count)]
