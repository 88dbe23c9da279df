"""report.html in headless Chromium, its PDFs, and Snakemake's report."""

import base64
import io
import re
import zipfile
from dataclasses import replace
from xml.etree import ElementTree

import dcut
import numpy as np
import pandas as pd
import pypdfium2
import pytest
from browsing import column, listed, opened, point_at, said, shown_values, written
from dcut.report import listing
from dcut.report.citations import WORKS
from dcut.report.plots.canvas import DOWN, UP
from dcut.saving.outputs import FIGURE_FOLDER, FIGURES, RESULTS
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import to_rgb
from PIL import Image
from playwright.sync_api import expect
from reporting import findings_of
from running import QUICK, dcut_run, read_results, small_study, snakemake_log, write_study

GENES = ["</script><b>x", "$\\foo{$ a", "<img src=x>", "&amp; {{ 1 }}", "基因\x01é"]
SAMPLE, LEVEL, BLOCK = "<i>$x_$</i>", "_<u>$a^$", "<s>$b_$"


def source_of(path):
    return " ".join(path.read_text("utf-8").split())


@pytest.fixture(scope="module")
def marked_up(tmp_path_factory):
    """A study with markup in every name, the oddest ids on its strongest genes."""
    counts, samples = small_study(600)
    samples = samples.replace("treated", LEVEL).assign(batch=[BLOCK, "plain"] * 6)
    changed = (samples["condition"] == LEVEL)[counts.columns].to_numpy()
    random = np.random.default_rng(0)
    folds = np.array([[900], [300], [100], [0.01], [0.003]])
    extra = pd.DataFrame(random.poisson(2000 * folds**changed), GENES, counts.columns)
    renamed = {samples.index[0]: SAMPLE}
    counts = pd.concat([counts, extra]).rename(columns=renamed).assign(**{"<em>": "<q>&lt;"})
    findings = findings_of(counts, samples.rename(index=renamed), block="batch", permutations=20)
    findings.summary["notes"].append("<mark>a note")
    return findings, written(findings, tmp_path_factory.mktemp("page"), pdfs=True)


def test_markup_stays_text_in_the_page_its_hovers_and_its_plots(browser, marked_up):
    with opened(browser, marked_up[1]) as tab:
        assert tab.locator("script").count() == 6
        assert not tab.locator(
            "u, s, em, q, mark, td *:not(br, span, a, button), img[src=x]"
        ).count()
        assert set(GENES) <= set(column(tab)) and column(tab, "<em>")[0] == "<q>&lt;"
        assert LEVEL in tab.inner_text("h1") and "<mark>a note" in tab.inner_text("#answer")
        for gene in GENES:
            tab.fill("#search", gene)
            assert column(tab) == [gene]
            point_at(tab, tab.locator("[data-plot=ma] .ring").first)
            assert tab.text_content("#tip").split("\n")[0] == gene
        point_at(tab, tab.locator("[data-plot=libraries]"), 0.17)
        assert tab.text_content("#tip").startswith(f"{SAMPLE}\ncontrol, {BLOCK}\n")
        assert not tab.locator("#tip *").count()
        source = tab.get_attribute("[data-plot=heatmap] img", "src").split(",")[1]
    texts = {node.text for node in ElementTree.fromstring(base64.b64decode(source)).iter()}
    assert {*GENES[:4], "基因 é", SAMPLE, LEVEL} <= texts


def test_the_pdfs_are_one_page_each_with_names_as_text(marked_up):
    texts = {}
    for name in FIGURES:
        with pypdfium2.PdfDocument(marked_up[1].with_name(f"{name}.pdf")) as document:
            (sheet,) = document
            texts[name] = sheet.get_textpage().get_text_bounded()
    assert all(word in texts["heatmap"] for word in (*GENES[:4], SAMPLE, LEVEL))
    assert marked_up[1].with_name("pca_without_blocks.pdf").exists()
    assert BLOCK in texts["pca"] and LEVEL in texts["volcano"]
    assert f"up ({marked_up[0].summary['counts']['up']})" in texts["ma"]


def test_search_sorting_filters_and_paging(browser, marked_up):
    findings, path = marked_up
    table = findings.table
    with opened(browser, path) as tab:
        best = table.assign(size=-table["score"].abs()).sort_values(["padj", "size"]).index
        assert column(tab) == list(best[:20]) and listed(tab) == len(table)
        tab.click("#next")
        assert column(tab) == list(best[20:40])

        filtered = table.index[table["call"] == "filtered"][0]
        tab.fill("#search", filtered.upper())
        assert (column(tab), column(tab, "call"), column(tab, "padj")) == (
            [filtered],
            ["filtered"],
            [""],
        )
        tab.fill("#search", f"{best[50]}, absent {best[30]}")
        assert column(tab) == [best[30], best[50]]
        tab.fill("#search", "absent")
        assert tab.inner_text("#position") == "no match"
        tab.fill("#search", "")

        scores = table["score"].dropna().sort_values()
        for expected in (scores, scores[::-1], table.loc[best, "score"]):
            tab.get_by_role("button", name=re.compile("^score")).click()
            np.testing.assert_allclose(np.array(column(tab, "score"), float), expected[:20], 0.005)

        tab.select_option("#filter", "down")
        assert listed(tab) == (table["call"] == "down").sum()
        shared = findings.summary["diagnostics"]["plain_tools"]
        for link in tab.locator("#tools a").all():
            link.click()
            words = link.get_attribute("data-filter").split()
            tool, missed = words[-1 if words[0] == "missed" else 0], words[0] == "missed"
            assert listed(tab) == shared[tool]["only_dcut" if missed else "only_tool"]
            assert all((float(p) >= 0.05) == missed for p in column(tab, f"padj_{tool.lower()}"))
            assert all((call != "none") == missed for call in column(tab, "call"))
        assert tab.locator("#tools a").count() >= 2


@pytest.mark.parametrize("width", [1200, 360])
def test_a_name_is_shown_where_its_point_is_drawn(browser, marked_up, width):
    findings, path = marked_up
    with opened(browser, path, width, device_scale_factor=2) as tab:
        for gene, colour in ((GENES[0], UP), (GENES[4], DOWN)):
            tab.fill("#search", gene)
            for plot in ("volcano", "ma", "boundary"):
                x, y = point_at(tab, tab.locator(f"[data-plot={plot}] .ring").first)
                shot = tab.screenshot(clip={"x": x - 1, "y": y - 1, "width": 2, "height": 2})
                pixels = np.array(Image.open(io.BytesIO(shot)).convert("RGB")).reshape(-1, 3) / 255
                assert np.abs(pixels - to_rgb(colour)).max(axis=1).min() < 0.25
        tab.fill("#search", GENES[1])
        spot = point_at(tab, tab.locator("[data-plot=ma] .ring").first)
        tab.locator("#search").evaluate("input => input.value = ''")
        tab.mouse.click(*spot)
        assert shown_values(tab)[0] == GENES[1] and LEVEL in tab.inner_text("#levels")
        tab.click("#locate")
        assert tab.input_value("#search") == GENES[1]
        assert column(tab) == [GENES[1]]

        point_at(tab, tab.locator("[data-plot=correlation]"), 0.6, 0.3)
        first, second, value = tab.text_content("#tip").split("\n")
        samples = findings.diagnostics.samples
        expected = samples.correlations[tuple(map(samples.roster.names.index, (first, second)))]
        assert first != second and value == f"Pearson's r: {expected:.3g}"


def test_without_scripts_the_top_rows_and_the_plots_remain(browser, marked_up):
    tab = browser.new_page(java_script_enabled=False)
    tab.goto(marked_up[1].as_uri())
    assert set(GENES) <= set(column(tab)) and tab.locator("img").count() == len(FIGURES) + 1
    expect(tab.locator("#inert")).to_be_visible()
    tab.close()


def gappy(values, labels):
    difference = np.log1p(values[:, labels]).mean(axis=1) - np.log1p(values[:, ~labels]).mean(
        axis=1
    )
    return np.where(np.arange(len(values)) < 7, np.nan, difference)


def backwards(values, labels):
    return -gappy(values, labels)


def beta_values():
    counts, samples = small_study()
    return (counts / (counts + 100)).assign(symbol=counts.index + "-name"), samples


CASES = {
    "bei2016 with the user's attribute": (
        small_study,
        {"method": "bei2016", "attributes": ["voom", gappy]},
        {"bei", "voom", "tmm", "filter", "ratios"},
        ["user-defined statistic “gappy”", "recalibrated", "does not hold"],
    ),
    "lai2010 on continuous values with names": (
        beta_values,
        {"method": "lai2010", "data_type": "continuous", "attributes": "lai_sam_t", "fdr": 0.2},
        {"lai2008", "lai2010", "sam", "bh"},
        [
            "one test statistic",
            "What limma would call",
            "difference is that of the group means",
            "-name",
            "Values in each sample",
        ],
    ),
    "an attribute with the wrong sign": (
        small_study,
        {"method": "lai2010", "attributes": [backwards], "fdr": 0.3},
        {"lai2010", "bh"},
        ["point in opposite directions", "against the difference"],
    ),
    "four features and no calls": (
        lambda: small_study(4),
        {"seed": 17, "filter": "none", "fdr": 0.001},
        {"storey", "voom", "tmm", "deseq2", "ratios"},
        [
            "None of the 4 tested",
            "plain candidate gives",
            "None of these features",
            "too few",
            "seed 17",
        ],
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_each_kind_of_analysis_says_what_was_done(browser, tmp_path, case):
    study, options, cited, phrases = CASES[case]
    findings = findings_of(*study(), permutations=20, **options)
    with opened(browser, written(findings, tmp_path)) as tab:
        text, paragraph = (
            " ".join(tab.inner_text(part).split()) for part in ("main", "#paragraph")
        )
        assert [phrase for phrase in phrases if phrase not in text] == []
        mentioned = {name for name, work in WORKS.items() if work.mention in paragraph}
        assert mentioned == {name for name, work in WORKS.items() if work.entry in text}
        assert mentioned == {"snakemake", *cited}
        counts = findings.summary["counts"]
        assert tab.locator(".tiles b").all_inner_texts()[:2] == [
            f"{counts[s]}" for s in ("up", "down")
        ]
        if "wrong sign" in case:
            tab.click("#opposed a")
            assert listed(tab) == counts["up"] + counts["down"] == int(tab.inner_text("#opposed a"))
        weights = np.array(tab.locator("#weights .bar").all_inner_texts(), float)
        assert weights.sum() == pytest.approx(
            len(findings.weights) if findings.diagnostics.by_attribute else 0
        )


def enlarged(findings, features, called):
    """As many features as asked for, with random numbers, which compress no better than real."""
    random = np.random.default_rng(0)
    ids = pd.Index(
        [f"cg{number:08}" for number in random.permutation(features) * 31], name="feature"
    )
    numeric = findings.table.select_dtypes("number").columns
    table = pd.DataFrame(random.lognormal(0, 2, (features, len(numeric))), ids, numeric)
    table["call"] = np.where(np.arange(features) < called, "up", "none")
    table["view"] = np.where(np.arange(features) < called, "plain", "none")
    found = replace(
        findings.diagnostics,
        ranked=np.arange(features),
        values=random.lognormal(3, 2, (min(features, 600_000), 12)),
        boundary=replace(
            findings.diagnostics.boundary,
            scores=random.normal(size=features),
            position=random.normal(size=(2, features)),
        ),
        plain={"voom": random.uniform(size=features), "DESeq2": random.uniform(size=features)},
    )
    counts = {"features": features, "tested": features, "filtered": 0, "up": called, "down": 0}
    counts["changed"] = 0
    return replace(
        findings, table=table, summary={**findings.summary, "counts": counts}, diagnostics=found
    )


def test_850000_features_fit_10_mb_and_every_call_can_be_found(browser, marked_up, tmp_path):
    findings = enlarged(marked_up[0], 850_000, 60_000)
    path = written(findings, tmp_path)
    assert 8_000_000 < path.stat().st_size < 10_000_000
    with opened(browser, path) as tab:
        coverage = " ".join(tab.inner_text("#coverage").split())
        assert f"{listed(tab):,} of the 850,000 features: all 60,000 calls" in coverage
        tab.fill("#search", findings.table.index[59_999])
        assert column(tab, "call") == ["up"]
        tab.click("#rows tbody tr")
        expected = findings.diagnostics.values[59_999]
        np.testing.assert_allclose(list(shown_values(tab)[1].values()), expected, rtol=0.006)
        assert "every call among them" in coverage and "six digits" in coverage
        tab.click("#close")
        tab.fill("#search", f"absent {findings.table.index[0]}")
        assert "Not found in this page, but perhaps in results.xlsx" in said(tab, "#missing")


def test_columns_give_way_before_calls_do(marked_up):
    findings = enlarged(marked_up[0], 20_000, 10_000)
    roomy, tight, tiny = (listing.list_features(findings, {}, room) for room in (3e6, 4e5, 1e5))
    assert (len(roomy.rows), roomy.valued, roomy.brief) == (20_000, 20_000, False)
    assert (len(tight.rows), tight.brief) == (10_000, True) and 0 < tight.valued < 10_000
    sizes = [sum(map(len, each.rows.texts + each.values)) for each in (tight, tiny)]
    assert 3e5 < sizes[0] <= 4e5 and 8e4 < sizes[1] <= 1e5
    assert tiny.rows.content["columns"][0]["cells"] == list(findings.table.index[: len(tiny.rows)])


def test_snakemakes_report_collects_every_file(tmp_path):
    counts, samples = small_study()
    first = counts.columns[0]
    counts[first] = np.random.default_rng(0).permutation(counts[first].to_numpy())
    study = {**write_study(tmp_path, counts, samples), **QUICK, "reference": "control"}
    done = dcut_run(**study, out=tmp_path / "o", cores=2)
    folder = tmp_path / "o/treated_vs_control"
    assert read_results(folder)[1]["diagnostics"]["suspect_samples"]["outlying"] == [first]
    assert f"are far from the rest of their group: {first!r}" in done.stderr
    for text in map(source_of, (folder / "report.html", folder.parent / "index.html")):
        assert str(tmp_path) not in text and text.count("rom the rest of their group") == 1
    assert "write_index" not in snakemake_log(folder.parent)
    assert len(list((folder / FIGURE_FOLDER).iterdir())) == len(FIGURES)

    dcut_run("--report", "all.zip", **study, out="o", cwd=tmp_path)
    with zipfile.ZipFile(tmp_path / "o/all.zip") as archive:
        packed = {archive.read(name) for name in archive.namelist()}
    assert [
        name for name in (*RESULTS, "../index.html") if (folder / name).read_bytes() not in packed
    ] == []


def test_the_paragraph_credits_r_only_where_r_ran(marked_up, tmp_path):
    findings, native = marked_up
    versions = {**findings.summary["versions"], "R": "4.5.1", "DESeq2": "1.50.2", "rpy2": "3.5"}
    summary = {**findings.summary, "engine": "r", "versions": versions}
    in_r = written(replace(findings, summary=summary), tmp_path)
    texts = [source_of(native), source_of(in_r)]
    assert ["own implementation of the published" in text for text in texts] == [True, False]
    assert ["computed in R 4.5.1 (DESeq2 1.50.2)" in text for text in texts] == [False, True]


def test_the_paragraph_says_what_the_default_method_weighted_and_assumed(marked_up):
    findings, path = marked_up
    text, details = source_of(path), findings.summary["discovery"]
    weighted = [name for name, weight in details["adjusted"]["weights"].items() if weight]
    said = text.partition("all weight went to ")[2].partition(".")[0]
    assert said.replace(" and ", ", ").split(", ") == weighted
    assert f"π0 = {details[details['chosen']]['pi0']:.3g}" in text
    assert f"charged for up to {details['charge']:.3g}" in text and details["reason"] in text
    assert "“batch” as a blocking factor" in text and "positive counts" not in text


def test_a_design_without_permutations_has_a_report(tmp_path):
    counts, samples = small_study()
    samples = samples.iloc[[0, 1, 2, -3, -2, -1]].assign(batch=list("aabbcc"))
    findings = findings_of(counts, samples, block="batch")
    assert findings.summary["labellings"]["available"] == 0
    text = source_of(written(findings, tmp_path))
    assert "needs 7 permuted labellings" in text and "Discriminant-Cut" not in text


def test_the_paragraph_names_the_size_factors_of_a_sparse_table(tmp_path):
    counts, samples = small_study()
    gaps = np.arange(len(counts))[:, None] % counts.shape[1] == np.arange(counts.shape[1])
    findings = findings_of(counts.mask(gaps, 0), samples, **QUICK)
    assert "2010), taken over the positive counts." in source_of(written(findings, tmp_path))


def test_long_names_that_differ_in_the_middle_can_be_told_apart(tmp_path):
    counts, samples = small_study()
    levels = {"control": "HCT116_p53_DMSO_48h_hypoxia", "treated": "HCT116_p53_Nutlin_48h_hypoxia"}
    ids = {name: f"TCGA-A3-33{at:02}-01A-01R-1541-07" for at, name in enumerate(samples.index)}
    study = counts.rename(columns=ids), samples.rename(index=ids).replace(levels)
    written(findings_of(*study, **QUICK, reference=levels["control"]), tmp_path, pdfs=True)
    for name, words in (("correlation", ids | levels), ("libraries", levels), ("volcano", levels)):
        with pypdfium2.PdfDocument(tmp_path / f"{name}.pdf") as document:
            text = document[0].get_textpage().get_text_bounded()
        assert [word for word in words.values() if word not in text] == []


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"method": "lai2010", "permutations": 5}, "With so few labellings"),
        ({"lfc_threshold": 8}, "no feature clearly by more than the threshold"),
        ({"fdr": 1e-30}, "There are signs of a difference"),
        ({"condition": "unrelated", "reference": "a"}, "about as much as their replicates"),
    ],
)
def test_an_empty_list_leads_with_its_reason(tmp_path, options, reason):
    counts, samples = small_study()
    samples = samples.assign(unrelated=["a", "b"] * 6)
    findings = findings_of(counts, samples, **options)
    text = source_of(written(findings, tmp_path))
    assert not findings.called and reason in text.partition('id="reason"')[2].partition("</p>")[0]


def test_an_interaction_with_covariates_is_shown_as_one(browser, tmp_path):
    counts, samples = small_study()
    samples = samples.assign(sex=["f", "f", "m", "m", "f", "m"] * 2, age=np.arange(12.0) ** 2 % 7)
    samples["lane"] = list("xyxyyx" * 2)
    options = {"interaction": "sex", "interaction_reference": "m", "covariates": ["age", "lane"]}
    findings = findings_of(counts, samples, **options, fdr=0.9)
    with opened(browser, written(findings, tmp_path)) as tab:
        assert said(tab, "h1") == "treated vs control, in f vs m"
        assert said(tab, ".answer").startswith("The effect of treated against control is")
        assert "~ age + lane + sex + condition + sex:condition" in said(tab, "#model")
        assert "by “age”" in said(tab, "#samples") and "by “lane”" in said(tab, "#samples")
        tab.click("#rows tbody tr")
        names = list(shown_values(tab)[1])
        cells = (samples["condition"] + ", " + samples["sex"])[names]
        levels = ["control, m", "treated, m", "control, f", "treated, f"]
        assert tab.locator("#levels span").all_inner_texts() == levels
        assert list(cells) == list(np.repeat(levels, 3))


def test_every_legend_and_title_lies_within_its_figure():
    counts, samples = small_study()
    levels = {"control": "HCT116_p53_DMSO_48h_hypoxia", "treated": "HCT116_p53_Nutlin_48h_hypoxia"}
    samples = samples.replace(levels).assign(batch=[f"SEQUENCING_RUN_{x}" for x in "ABCDEA" * 2])
    result = dcut.analyze(counts, samples, reference=levels["control"], block="batch", **QUICK)
    for name in (*FIGURES, "pca_without_blocks"):
        figure = result.plot(name)
        drawn = figure.get_tightbbox(FigureCanvasAgg(figure).get_renderer())
        assert figure.bbox_inches.count_contains(drawn.get_points()) == 2, name
