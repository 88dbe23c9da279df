"""Normalised values, chosen features, labels and colours."""

import sys
from dataclasses import replace

import dcut
import numpy as np
import pandas as pd
import pypdfium2
import pytest
from dcut.diagnostics.whole_study import whole_study
from dcut.report.plots.colours import PALETTE, group_colours
from dcut.saving import table_text
from dcut.workflow.plan import plan_run
from matplotlib.transforms import Bbox
from running import execute, flags, read_results, small_study, write_study

VOOM = {"reference": "control", "method": "voom"}


def named_study():
    counts, samples = small_study()
    counts = counts.set_axis([f"ENSG{at:011}.2" for at in range(len(counts))])
    counts.iloc[0] = 0
    return counts.assign(symbol=[f"Sym{at}" for at in range(len(counts))]), samples


@pytest.fixture(scope="module")
def result():
    return dcut.analyze(*named_study(), **VOOM)


def unfiltered(result):
    return result.table[result.table["call"] != "filtered"]


def labels(figure):
    return [text.get_text() for text in figure.axes[0].texts]


def test_normalized_values_are_logarithms_unless_they_were_already(result):
    counts, samples = named_study()
    factors = pd.Series(result.summary["size_factors"])
    expected = np.log2(counts.loc[unfiltered(result).index, factors.index] / factors + 5)
    pd.testing.assert_frame_equal(
        result.normalized, expected, check_like=True, check_names=False, check_index_type=False
    )
    assert list(result.normalized.index) == list(expected.index)
    assert result.corrected.equals(result.normalized)
    logs = dcut.analyze(expected, samples, **VOOM, data_type="continuous", normalization="none")
    np.testing.assert_array_equal(logs.normalized[expected.columns], expected)


def test_the_file_of_values_keeps_ids_and_seven_digits(tmp_path, monkeypatch):
    monkeypatch.setattr(table_text, "VALUES_AT_ONCE", 2)
    ids = pd.Index(['a"b', "c\td", "1,2],[3"], name="feature")
    table = pd.DataFrame({"x\ty": [1e-9 / 3, -2.5, 0], "feature2": [1 / 3, 1e9 / 7, 4]}, ids)
    table_text.write_values(table, tmp_path / "values")
    read = pd.read_table(tmp_path / "values", index_col=0)
    pd.testing.assert_frame_equal(read, table, rtol=1e-7, atol=0)


@pytest.mark.parametrize("question", ["difference", "slope", "interaction", "any"])
def test_corrected_values_lose_the_nuisance_and_keep_the_groups(question):
    random, samples = np.random.default_rng(0), small_study()[1]
    samples = samples.assign(batch=list("aaabbcabbccc"), age=random.uniform(20, 70, 12))
    options, kept = {"block": "batch", "covariates": "age"}, samples["condition"] == "treated"
    if question == "slope":
        samples["condition"] = kept = random.uniform(0, 3, 12)
        options["test"] = "slope"
    if question == "any":
        samples["condition"] = ["control", "low", "high"] * 4
        options["test"], kept = "any", [0, 3, 1] * 4
    if question == "interaction":  # each block lies in one group
        samples = samples.assign(batch=list("aabbccddeeff"), time=["early", "late"] * 6)
        options = {"subject": "batch", "interaction": "time", "interaction_reference": "early"}
        kept = kept * (1 + (samples["time"] == "late"))
    batches = pd.get_dummies(samples["batch"], dtype=float)
    nuisance = batches.assign(age=samples["age"] / 30)
    if question == "interaction":
        nuisance = batches - batches.groupby(samples["condition"]).transform("mean")
    clean = 8 + np.outer(random.normal(size=60), kept) + random.normal(0, 1e-3, (60, 12))
    added = random.normal(size=(60, nuisance.shape[1])) @ (nuisance - nuisance.mean()).T.to_numpy()
    values = pd.DataFrame(clean + added, [f"g{at}" for at in range(60)], samples.index)
    options |= {"data_type": "continuous", "normalization": "none", **VOOM}
    corrected = dcut.analyze(values, samples, **options).corrected
    np.testing.assert_allclose(corrected[samples.index], clean, atol=0.02)


def test_plots_take_ids_and_symbols(result, caplog):
    rows = unfiltered(result).iloc[[30, 5, 17]]
    symbols = list(rows["symbol"])
    names = [rows.index[0], symbols[1].upper(), rows.index[2].removesuffix(".2"), symbols[0]]
    assert labels(result.plot("volcano", label=names)) == symbols
    figure = result.plot("volcano_p", label=names)
    expected = np.column_stack([rows["log2FoldChange"], -np.log10(rows["pvalue"])])
    leaders = figure.axes[0].collections[-1].get_segments()
    np.testing.assert_allclose([line[0] for line in leaders], expected)

    heat, values = result.plot("heatmap", label=names).axes[0], result.normalized.loc[rows.index]
    assert [text.get_text() for text in heat.get_yticklabels()] == symbols
    scores = values.sub(values.mean(axis=1), axis=0).div(values.std(axis=1, ddof=0), axis=0)
    np.testing.assert_allclose(heat.images[0].get_array(), scores, atol=1e-9)
    *panels, empty = result.plot("values", label=[*names, "Sym0"]).axes
    assert [axes.get_title().split()[0] for axes in panels] == symbols
    np.testing.assert_allclose([x.collections[1].get_offsets()[:, 1] for x in panels], values)
    assert empty.get_title() == "Sym0\nfiltered"
    np.testing.assert_allclose(empty.collections[1].get_offsets()[:, 1], np.log2(5))
    assert len(result.plot("values").axes) == 6

    assert labels(result.plot("volcano", label=f"Sym0, {symbols[0]}")) == symbols[:1]
    assert "were filtered" in caplog.text
    for name, label, reason in [
        ("values", "Nope", "no feature's id or symbol: 'Nope'"),
        ("heatmap", "Sym0", "were filtered"),
        ("pca", "Sym0", "is for the plots"),
        ("volcano", result.table.index, "a plot holds 200"),
    ]:
        with pytest.raises(dcut.InputError, match=reason):
            result.plot(name, label=label)


def test_the_command_labels_and_a_new_label_needs_no_new_attribute(result, tmp_path):
    files, chosen = write_study(tmp_path, *named_study()), list(unfiltered(result)["symbol"][:2])
    options = {
        **{key: str(path) for key, path in files.items()},
        **VOOM,
        "out": str(tmp_path / "o"),
    }
    command = [sys.executable, "-m", "dcut", "run", *flags(**options), "--label", *chosen]
    done = execute([*command, "Nope,Sym0"])
    assert "symbol: 'Nope'" in done.stderr and "heat map: 'Sym0'" in done.stderr
    folder = tmp_path / "o/treated_vs_control"
    for name in ("volcano", "volcano_p", "heatmap", "values"):
        with pypdfium2.PdfDocument(folder / f"report_figures/{name}.pdf") as document:
            words = document[0].get_textpage().get_text_bounded().split()
        assert {word for word in words if "Sym" in word} - {"Sym0"} == set(chosen)
    assert read_results(folder)[1]["label"] == [*chosen, "Nope", "Sym0"]
    values = pd.read_table(folder / "normalized.tsv", index_col=0)
    pd.testing.assert_frame_equal(values, result.normalized, rtol=2**-23, check_index_type=False)

    old, new = (plan_run({**options, "label": names}, conda=False) for names in (None, chosen))
    assert old.work(folder.name) == new.work(folder.name)
    assert old.discovery(folder.name) != new.discovery(folder.name)


def assert_clear(figure, dots):
    """Every label is away from all dots and other labels, and a line joins it to a dot."""
    axes = figure.axes[0]
    dots, boxes = axes.transData.transform(dots), [text.get_window_extent() for text in axes.texts]
    for box, line in zip(boxes, axes.collections[-1].get_segments(), strict=True):
        start, end = axes.transData.transform(line)
        assert not box.padded(6).count_contains(dots) and box.count_overlaps(boxes) == 1
        assert box.padded(2).contains(*end) and Bbox([start - 0.1, start + 0.1]).count_contains(
            dots
        )


def test_labels_keep_clear_of_other_dots(dataset):
    options = {**VOOM, "reference": "perilesional", "block": "patient"}
    result = dcut.analyze(*dataset("hs_skin_paired"), **options)
    table, figure = unfiltered(result), result.plot("volcano")
    assert labels(figure) == list(table["score"].abs().nlargest(12).index)
    assert_clear(figure, np.column_stack([table["log2FoldChange"], table["score"].abs()]))
    crowded = result.plot("volcano", label=table.index[:120])
    lost = 120 - len(labels(crowded))
    assert [text.get_text() for text in crowded.texts] == [f"no room for {lost} of the 120 names"]


def test_sixty_samples_are_named():
    random, names = np.random.default_rng(0), [f"patient_{at}" for at in range(60)]
    counts = pd.DataFrame(random.poisson(50, (200, 60)), [f"g{at}" for at in range(200)], names)
    sheet = pd.DataFrame({"condition": ["control", "treated"] * 30}, names)
    result = dcut.analyze(counts, sheet, **VOOM)
    figure = result.plot("pca")
    assert sorted(labels(figure)) == sorted(names)
    assert_clear(figure, result.findings.diagnostics.samples.components[0][0].T)
    for name, sides in (("libraries", 1), ("heatmap", 1), ("correlation", 2)):
        figure = result.plot(name)
        assert sorted(labels(figure)) == sorted(sides * names)
        boxes = [text.get_window_extent().padded(-1) for text in figure.axes[0].texts]
        assert all(box.count_overlaps(boxes) == 1 for box in boxes), name


def test_a_group_has_one_colour_in_all_contrasts_and_in_the_index():
    counts, samples = small_study()
    samples = samples.assign(condition=list("aaabbbcccddd"))
    questions = [
        {"reference": "d", "treatment": "b"},
        {"reference": "c", "treatment": "d", "other_groups": "ignore"},
        {"reference": "b", "treatment": "c", "subset": {"condition": ["b", "c"]}},
    ]
    results = [dcut.analyze(counts, samples, method="voom", **each) for each in questions]
    summaries = {at: each.findings.summary for at, each in enumerate(results[:2])}
    rosters = [whole_study(summaries, lambda at: results[at]._study).samples.roster]
    rosters += [each.findings.diagnostics.samples.roster for each in results]
    pairs = {x for each in rosters for x in zip(each.levels, group_colours(each), strict=True)}
    assert pairs == set(zip("abcd", PALETTE, strict=False))
    many = [f"level {at}" for at in range(30)]
    far_apart = replace(rosters[1], levels=[many[0], many[16], many[17]], all_groups=many)
    assert len(set(group_colours(far_apart))) == 3
