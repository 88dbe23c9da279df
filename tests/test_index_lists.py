"""The index's search, and the lists behind its numbers."""

import numpy as np
import pandas as pd
import pytest
from browsing import copied, opened, said
from dcut.diagnostics.overlap import joint_table
from dcut.diagnostics.whole_study import WholeStudy
from dcut.report.index import write_index
from dcut.report.joint_listing import list_joint
from reporting import findings_of
from running import small_study

CALLS = {"a": ["up", "down"], "b": ["up", "down"], "any": ["changed"]}


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    """Three contrasts with random results, each of which lacks some features."""
    random, ids = np.random.default_rng(0), ["<i>=x", *(f"g{number}" for number in range(1, 900))]
    tables = {}
    for name, calls in CALLS.items():
        columns = {"log2FoldChange": random.normal(size=900), "padj": random.uniform(size=900)}
        columns["call"] = random.choice([*calls, "none", "filtered"], 900)
        tables[name] = pd.DataFrame(columns, ids).drop(ids[len(tables) + 1 :: 50])
    joint = joint_table(pd.DataFrame({"symbol": [f"S{at}" for at in range(900)]}, ids), tables)
    findings = findings_of(*small_study(), method="voom")
    page = tmp_path_factory.mktemp("index") / "index.html"
    samples = WholeStudy(findings.diagnostics.samples, [])
    write_index(page, dict.fromkeys(tables, findings.summary), samples, joint)
    return tables, joint, page


def test_every_number_of_the_overlap_opens_its_list(browser, study):
    tables, joint, page = study

    def having(name, *calls):
        return set(tables[name].index[tables[name]["call"].isin(calls or CALLS[name])])

    same = having("a", "up") & having("b", "up") | having("a", "down") & having("b", "down")
    expected = {
        ("0", "all"): having("a"),
        ("0 1", "all"): having("a") & having("b"),
        ("1 0", "same"): same,
        ("0 1", "opposite"): having("a") & having("b") - same,
        ("0 2", "all"): having("a") & having("any"),
        ("2", "only"): having("any") - having("a") - having("b"),
        ("0 1", "only"): having("a") & having("b") - having("any"),
    }
    with opened(browser, page, 390) as tab:
        assert not tab.locator(
            "[data-contrasts='0 2']:is([data-kind=same], [data-kind=opposite])"
        ).count()
        for (members, kind), features in expected.items():
            button = tab.locator(f"[data-contrasts='{members}'][data-kind={kind}]")
            assert int(button.inner_text().split()[0]) == len(features)
            button.click()
            assert sorted(copied(tab, "#copy-ids")[0].split("\n")) == sorted(features)
            assert tab.locator("#cut").is_visible() == (len(features) > 200)
            tab.keyboard.press("Escape")
        button.dblclick()
        with tab.expect_download() as download:
            tab.click("#download")
        rows = pd.read_excel(download.value.path(), index_col=0, engine="openpyxl")
        assert len(rows) == len(features) and rows.shape[1] == 7
        wanted = joint.loc[rows.index, rows.columns]
        pd.testing.assert_frame_equal(rows, wanted, check_dtype=False, check_names=False)
        assert rows[["a.padj", "b.padj"]].max(axis=1).is_monotonic_increasing


def test_the_search_shows_a_feature_in_all_contrasts(browser, study):
    tables, _, page = study
    with opened(browser, page) as tab:
        tab.fill("#search", "s0, g1, nope")
        assert tab.locator("#across tbody th").all_inner_texts() == ["S0 (<i>=x)", "S1 (g1)"]
        cells = np.reshape(tab.locator("#across td").all_inner_texts(), (2, 3, 4))
        for (name, table), (contrast, *numbers, call) in zip(tables.items(), cells[0], strict=True):
            assert (contrast, call) == (name, table["call"].iloc[0])
            np.testing.assert_allclose(np.array(numbers, float), list(table.iloc[0, :2]), 0.006)
        assert list(cells[1, 0]) == ["a", "", "", "absent"]
        assert said(tab, "#found") == "Not found (1): nope"
        tab.fill("#search", "g")
        assert "first 20 of 899 matches" in said(tab, "#found")


def test_calls_stay_when_room_is_short(study):
    _, joint, _ = study
    called = (joint["called_in"] != "").sum()
    roomy, tight = (list_joint(joint, list(CALLS), room) for room in (10**6, 20_000))
    assert roomy.held == roomy.numbered == 900 > tight.held == called > tight.numbered > 0
    assert sum(map(len, tight.texts)) < 20_000
