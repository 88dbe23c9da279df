"""The report's table in headless Chromium: values, search, and lists to take away."""

import numpy as np
import openpyxl
import pandas as pd
import pytest
from browsing import FRAMES, column, copied, listed, opened, point_at, said, shown_values, written
from dcut.report.wording import short_names, with_code, without_paths
from openpyxl.utils.escape import unescape
from playwright.sync_api import expect
from reporting import findings_of
from running import small_study

ODD = ["=1+1", "2-Mar", "001", "a b", "_x0041_ <é>"]


@pytest.fixture(scope="module")
def paired(tmp_path_factory):
    """Versioned ids, symbols, pairs, and five ids that a spreadsheet would change."""
    counts, samples = small_study(600)
    ids = [*ODD, *(f"ENSG{number:011}.{number % 9 + 1}" for number in range(5, 600))]
    counts = counts.set_axis(ids).assign(symbol=[f"Sym{number}" for number in range(600)])
    samples = samples.assign(donor=list("abcdef" * 2))
    findings = findings_of(counts, samples, block="donor", fdr=0.2)
    return counts, findings, written(findings, tmp_path_factory.mktemp("table"))


def test_a_row_a_dot_and_a_heat_map_line_open_the_values_and_back_closes_them(browser, paired):
    counts, findings, path = paired
    table, factors = findings.table, pd.Series(findings.summary["size_factors"])

    def check(feature):
        name, values = shown_values(tab)
        assert name == f"{counts.loc[feature, 'symbol']} ({feature})"
        expected = counts.loc[feature, factors.index] / factors
        assert values == pytest.approx(expected.to_dict(), rel=0.006)
        assert tab.locator("#strip circle").count() == 2 * tab.locator("#strip .pair").count() == 12
        tab.go_back()
        tab.locator("#feature").wait_for(state="hidden")
        assert tab.url == path.as_uri()

    with opened(browser, path) as tab:
        filtered = table[table["call"] == "filtered"]["baseMean"].idxmax()
        for feature in (filtered, table["score"].idxmax()):
            tab.fill("#search", feature)
            tab.click("#rows tbody tr")
            check(feature)
        tab.mouse.click(*point_at(tab, tab.locator("[data-plot=volcano] .ring")))
        check(feature)
        spot = point_at(tab, tab.locator("[data-plot=heatmap]"))
        symbol = tab.text_content("#tip").split("\n")[0]
        tab.mouse.click(*spot)
        check(counts.index[counts["symbol"] == symbol][0])

        tab.click("#rows tbody tr")
        shown_values(tab)
        ends = "lines => lines.map(line => ['y1', 'y2'].map(end => +line.getAttribute(end)))"
        heights = np.array(tab.locator("#strip .pair").evaluate_all(ends))
        ratios = (counts.loc[feature, factors.index] / factors).to_numpy(float).reshape(2, 6).T
        assert np.corrcoef(heights.ravel(), np.log1p(ratios).ravel())[0, 1] < -0.9999
        tab.keyboard.press("Escape")
        tab.wait_for_function("() => history.state === null")


def test_the_search_loses_no_name_silently(browser, paired):
    counts, findings, path = paired
    ids = counts.index
    with opened(browser, path) as tab:
        bare, other = ids[10].split(".")[0], f"{ids[11].split('.')[0]}.77"
        tab.fill("#search", f"""c("{bare}", '{other}', “sym12”, a b; Nope1 {ids[13]} Sym2.5)""")
        assert set(column(tab)) == {*ids[10:14], "a b"}
        assert said(tab, "#missing") == "Not found (2): Nope1, Sym2.5"
        assert said(tab, "#versions").endswith(f"(1): {other}")

        tab.fill("#search", "Sym12")
        assert column(tab, "symbol") == ["Sym12"] and "(10): Sym12" in said(tab, "#partial")
        assert copied(tab, "#copy-names")[0] == "Sym12"
        tab.click("#widen")
        assert column(tab, "symbol")[0] == "Sym12" and listed(tab) == 11
        assert not said(tab, "#found")
        tab.fill("#search", "ym12")
        assert "exactly this name" in said(tab, "#found")

        up, down = (findings.table.index[findings.table["call"] == x][-1] for x in ("up", "down"))
        tab.select_option("#filter", "up")
        tab.fill("#search", f"{up} {down}")
        assert column(tab) == [up] and down in said(tab, "#hidden")
        tab.emulate_media(media="print")
        assert said(tab, "#showing").startswith(f"Filter: up · Search: {up} {down}")
        tab.emulate_media(media="screen")
        tab.click("#unhide")
        assert set(column(tab)) == {up, down}


def test_all_matching_rows_can_be_taken_away_in_their_exact_order(browser, paired, tmp_path):
    _, findings, path = paired
    with opened(browser, path) as tab:
        links = [a.get_attribute("href") for a in tab.locator("a:not([href^='#'])").all()]
        assert links == ["../index.html", "results.xlsx", "results.tsv", "normalized.tsv"]
        tab.get_by_role("button", name="baseMean").click()
        with tab.expect_download() as download:
            tab.click("#download")
        download.value.save_as(tmp_path / "rows.xlsx")
        rows = pd.read_excel(tmp_path / "rows.xlsx", engine="openpyxl", dtype={"feature": str})
        rows = rows.set_index("feature").rename(index=unescape)  # as Excel does
        assert (
            set(rows.index) == set(findings.table.index)
            and rows["baseMean"].is_monotonic_increasing
        )
        for name in ("baseMean", "log2FoldChange", "padj", "score", "call", "symbol"):
            np.testing.assert_array_equal(rows[name], findings.table.loc[rows.index, name])
        cells = openpyxl.load_workbook(tmp_path / "rows.xlsx").active["A"]
        assert {cell.data_type for cell in cells} == {"s"}

        tab.select_option("#filter", "called")
        lines = copied(tab, "#copy-rows")[0].split("\n")
        assert len(lines) == 1 + findings.called > 21 and lines[0].startswith("feature\tsymbol")
        tab.select_option("#filter", "")
        tab.fill("#search", "=1+1, 2-Mar, 001")
        plain, html = copied(tab, "#copy-ids")
        assert set(plain.split("\n")) == {"'=1+1", "2-Mar", "001"}
        assert html.count("mso-number-format") == 3 and ">=1+1<" in html
        tab.fill("#search", "")
        tab.focus("#search")
        tab.keyboard.press("Control+v")
        assert set(column(tab)) == set(ODD[:3])


def test_a_window_leaves_the_page_and_the_focus_where_they_were(browser, paired):
    with opened(browser, paired[2]) as tab:
        tab.click("nav a[href='#samples']")
        button = tab.locator("#rows td button").nth(8)
        for target in (button, tab.locator("#rows td:nth-child(3)").nth(8)):
            spot, scrolled = point_at(tab, target), tab.evaluate("scrollY")
            tab.mouse.click(*spot)
            shown_values(tab)
            tab.keyboard.press("Escape")
            tab.wait_for_function("() => history.state === null")
            tab.evaluate(FRAMES)
            assert tab.evaluate("scrollY") == scrolled
            expect(button).to_be_focused()
            button.blur()

        spot = point_at(tab, button)
        tab.mouse.click(*spot)
        shown_values(tab)
        tab.mouse.down(click_count=2)  # the rest of a double click, now on the backdrop
        tab.mouse.up(click_count=2)
        assert tab.locator("#feature").is_visible()
        tab.mouse.click(*spot)
        tab.wait_for_function("() => history.state === null")
        button.dblclick()
        assert button.text_content() in shown_values(tab)[0]
        tab.go_back()
        tab.locator("#feature").wait_for(state="hidden")


def test_pasted_lists_add_up_and_outlast_a_look_at_one_feature(browser, paired):
    counts, findings, path = paired
    ids, best = list(counts.index[100:130]), findings.table["score"].idxmax()
    with opened(browser, path) as tab:
        tab.fill("#search", " ".join(ids[15:]))
        copied(tab, "#copy-ids")
        tab.fill("#search", best)
        spot = point_at(tab, tab.locator("[data-plot=volcano] .ring"))
        scrolled = tab.evaluate("scrollY")
        tab.fill("#search", ", ".join(ids[:15]))
        tab.keyboard.press("Control+v")
        assert listed(tab) == 30 and not said(tab, "#found") and best not in ids

        query = tab.input_value("#search")
        tab.click("#next")
        last = column(tab)[-1]
        tab.locator("#rows tbody tr").last.click()
        tab.click("#locate")
        assert tab.input_value("#search") == query and last in said(tab, ".located")
        tab.evaluate(f"scrollTo(0, {scrolled})")
        tab.mouse.click(*spot)
        tab.click("#locate")
        assert listed(tab) == 31 and best in said(tab, ".located")


def test_the_methods_can_be_copied_and_a_caption_judges_no_sample(browser, paired):
    with opened(browser, paired[2]) as tab:
        paragraph, *references = copied(tab, "#copy-methods")[0].split("\n\n")
        assert paragraph == said(tab, "#paragraph")
        assert references == tab.locator("#references li").all_inner_texts() != []
        lowest = paired[1].diagnostics.samples.correlations.min()
        caption = said(tab, "figure:has([data-plot=correlation]) figcaption")
        assert f"from {lowest:.3g} to" in caption and "unlike" not in caption


def test_no_number_is_cut_on_a_phone_or_on_paper(browser, paired):
    overflow = "table => table.scrollWidth - table.parentNode.clientWidth"
    with opened(browser, paired[2], 390) as tab:
        assert tab.get_by_role("button", name="padj", exact=True).is_visible()
        assert tab.locator("#rows").evaluate(overflow) <= 0
        tab.set_viewport_size({"width": 718, "height": 1000})  # A4 within its margins
        tab.emulate_media(media="print")
        assert tab.locator("#rows").evaluate(overflow) <= 0


def test_files_go_by_their_names_and_options_are_code():
    paths = ["/home/me/a/quant.sf", "/home/me/b/quant.sf", "/data/me/samples.tsv"]
    assert list(map(short_names(paths).get, paths)) == ["a/quant.sf", "b/quant.sf", "samples.tsv"]
    summary = {"tx2gene": "/home/me/map.tsv", "controls": None, "inputs": dict.fromkeys(paths, "0")}
    shown = without_paths({**summary, "notes": [f"{paths[2]} and /home/me/map.tsv differ."]})
    assert shown["notes"] == ["samples.tsv and map.tsv differ."] and "/me/" not in str(shown)
    assert str(with_code("Set `fdr: 0.1` <b>")) == "Set <code>fdr: 0.1</code> &lt;b&gt;"
