"""Options that meet: other groups, interactions and controls on awkward tables."""

import dcut
import numpy as np
import pandas as pd
import pytest


def study(groups, depths=1, **columns):
    random = np.random.default_rng(0)
    ids = [f"s{number:03}" for number in range(len(groups))]
    means = random.lognormal(6, 1, (600, 1)) * random.lognormal(0, 0.2, (600, len(ids))) * depths
    counts = pd.DataFrame(random.poisson(means), [f"g{row:03}" for row in range(600)], ids)
    sheet = {"condition": groups, **columns}
    return counts, pd.DataFrame({name: list(cells) for name, cells in sheet.items()}, ids)


def analyze(counts, sheet, **options):
    return dcut.analyze(counts, sheet, reference="A", treatment="B", cores=1, **options)


@pytest.mark.parametrize(
    ("groups", "silent", "columns", "options"),
    [
        ("AAAABBBB", 8, {}, {"filter": "none"}),
        ("AAABBBCCCC", 6, {"batch": "xxxyyyxxyy"}, {"block": "batch"}),
        (
            "AAABBBAAABBB",
            6,
            {"arm": "mmmmmmwwwwww"},
            {"interaction": "arm", "interaction_reference": "w"},
        ),
    ],
)
def test_depth_is_no_change_in_features_without_reads(groups, silent, columns, options):
    deep = np.array([group == "B" and at < silent for at, group in enumerate(groups)])
    counts, sheet = study(groups, 1 + 2 * deep, **columns)
    counts.iloc[:100, :silent] = 0
    assert set(analyze(counts, sheet, **options).table["call"].iloc[:100]) == {"none"}


def test_another_group_that_the_table_leaves_one_sample_is_not_used():
    counts, sheet = study("AAAABBBBCC")
    result = analyze(counts.drop(columns="s009"), sheet)
    pd.testing.assert_frame_equal(result.table, analyze(counts, sheet.iloc[:8]).table)
    assert any("s008" in note for note in result.summary["notes"])


@pytest.mark.parametrize("missing", ["filter", "mean"])
def test_gaps_in_other_groups_neither_filter_features_nor_fill_the_compared_ones(missing):
    counts, sheet = study("AAAAAABBBBBBCCC")
    logs = np.log2(counts + 1.0)
    logs.iloc[:100, 12:] += 6
    logs.iloc[:100, 6:10] = logs.iloc[200:300, 13] = np.nan
    options = {"data_type": "continuous", "missing": missing}
    table = analyze(logs, sheet, **options).table
    assert (table["call"].iloc[200:300] != "filtered").all()
    assert not table["call"].iloc[:100].isin(["up", "down"]).any()


def test_sparse_intensities_are_not_single_cells():
    counts, sheet = study("A" * 50 + "B" * 50)
    sparse = counts * 1e4
    sparse.iloc[250:] *= np.random.default_rng(1).random((350, 100)) < 0.05
    assert analyze(sparse, sheet, data_type="continuous").summary["counts"]["tested"] == 250


def test_versioned_controls_match_a_table_without_versions(tmp_path):
    counts, sheet = study("AAABBB")
    counts.index = [f"ENSG{row:011}" for row in range(600)]
    factors = []
    for suffix in ("", ".3"):
        (tmp_path / "ids").write_text("".join(f"{name}{suffix}\n" for name in counts.index[:30]))
        factors.append(analyze(counts, sheet, controls=tmp_path / "ids").summary["size_factors"])
    assert factors[0] == factors[1]


def test_a_lone_sample_in_an_interaction_is_noted():
    counts, sheet = study("ABBBAABB", arm="wwwwmmmm")
    notes = analyze(counts, sheet, interaction="arm", interaction_reference="w").summary["notes"]
    assert any("'A' has only one sample in 'w'" in note for note in notes)
