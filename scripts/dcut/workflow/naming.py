"""The names of the contrasts' folders: one question's results never replace another's."""

import hashlib
import json
import re
from pathlib import Path

from dcut.errors import InputError
from dcut.options import Options, sides
from dcut.saving.outputs import STUDY_FILES
from dcut.saving.ownership import is_own
from dcut.workflow.folders import PREVIOUS

NAME = r"\w[\w.+-]*"
TESTS = {"slope": "slope_of", "any": "any_change_in"}
LONGEST_NAME = 60  # characters; four bytes each still fit a file system's 255
UNNAMED = "#"  # with a number; no name can start so


def checked_name(name: str) -> str:
    """A name that the user gave."""
    if not re.fullmatch(NAME, name) or len(name) > LONGEST_NAME:
        raise InputError(
            f"The contrast name {name!r} cannot be a folder: use up to {LONGEST_NAME} letters, "
            "digits and _ . + -, starting with a letter or digit."
        )
    if name.casefold() in (*STUDY_FILES, PREVIOUS):
        raise InputError(f"The contrast name {name!r} is that of a file or folder of the results.")
    return name


def default_name(options: Options, samples: str, counts: str | None, out: Path) -> str:
    """Such as `B_vs_A`, with a subset `B_vs_A.day-1+2`, or an interaction `B_vs_A.sex-vs-f`.

    If those two, or weights, do not read back from the name, it ends in a hash of them.
    """
    weights = options.weights or {}
    treatment, reference = sides(options) or (options.treatment, options.reference)
    if treatment is None:
        from dcut.preparation.study import treatment_of

        treatment = treatment_of(samples, options, counts)
    levels = {"treatment": treatment, "reference": str(reference)}
    name = re.sub(r"^\W", "_", "_vs_".join(map(_shortened, levels.values())))
    if options.test != "difference":
        name, levels = f"{TESTS[options.test]}_{_shortened(options.condition)}", {}
    subset = options.subset or {}
    parts = [(column, "-", sorted(set(subset[column]))) for column in sorted(subset)]
    if options.interaction:
        parts.append((options.interaction, "-vs-", [options.interaction_reference or "rest"]))
    name += "".join(f".{column}{link}{'+'.join(chosen)}" for column, link, chosen in parts)
    words = [word for column, _, chosen in parts for word in (column, *chosen)]
    vague = not all(re.fullmatch(r"\w+", word) for word in words) or len(weights) > 2
    if len(name) > LONGEST_NAME or vague:
        digest = hashlib.sha256(json.dumps([levels, parts, *weights.items()]).encode()).hexdigest()[
            :8
        ]
        name = f"{_plain(name)[: LONGEST_NAME - len(digest) - 1]}.{digest}"
    _refuse_other_question(out / name, options.condition, levels)
    return name


def level_name(name: str, column: str, level: str) -> str:
    """The name that the user gave, for one level of `split_by`; as `default_name` adds a subset."""
    name = f"{name}.{column}-{level}"
    if len(name) <= LONGEST_NAME and re.fullmatch(r"\w+", column + level):
        return name
    digest = hashlib.sha256(name.encode()).hexdigest()[:8]
    return f"{_plain(name)[: LONGEST_NAME - len(digest) - 1]}.{digest}"


def by_name(contrasts: list[tuple[str, Options]]) -> dict[str, Options]:
    """The contrasts, if each has a folder of its own."""
    folded = [name.casefold() for name, _ in contrasts]  # as on macOS's file system
    for name, _ in contrasts:
        if folded.count(name.casefold()) > 1:
            raise InputError(
                f"Two contrasts are named {name!r}; leave one out, or give each its own "
                "`name` in the `contrasts` of a config file."
            )
    return dict(contrasts)


def _refuse_other_question(folder: Path, condition: str, levels: dict[str, str]) -> None:
    """The name holds neither the column, nor every letter of the levels."""
    for place in (folder, folder / PREVIOUS):
        if is_own(place, "summary.json"):
            old = json.loads((place / "summary.json").read_text("utf-8"))
            if old["condition"].casefold() != condition.casefold() or any(
                old[key] != level.strip() and _shortened(old[key]) == _shortened(level)
                for key, level in levels.items()
            ):
                raise InputError(
                    f"{folder} holds another comparison, of {old['treatment']!r} with "
                    f"{old['reference']!r} in column {old['condition']!r}; choose another `out`, "
                    f"or give this contrast a `name` ({folder.name} replaces that one)."
                )


def _plain(text: str) -> str:
    return re.sub(r"[^\w.+-]+", "_", text)


def _shortened(level: str) -> str:
    return _plain(level)[: LONGEST_NAME // 2 - 2]
