"""index.html and the table of all contrasts."""

import json

import numpy as np
import pandas as pd
import pytest
from browsing import column, opened, point_at, said
from dcut.diagnostics.overlap import joint_table, overlap
from dcut.diagnostics.whole_study import whole_study
from dcut.errors import InputError
from dcut.inputs.decoding.delimited import EXACT_FLOATS
from dcut.preparation.study import load_study
from dcut.saving.outputs import INDEX, JOINT_TABLES, SIGNATURE
from dcut.validation import parse_options
from dcut.workflow import folders
from reporting import findings_of
from running import QUICK, dcut_run, read_results, small_study, snakemake_log, write_study


def three_groups():
    counts, samples = small_study()
    return counts, samples.assign(condition=["a"] * 4 + ["<b>"] * 4 + ["c"] * 4)


def test_the_index_joins_the_contrasts_and_is_never_stale(browser, tmp_path):
    counts, samples = three_groups()
    out, config = tmp_path / "o", tmp_path / "my.yaml"
    run = {**write_study(tmp_path, counts, samples), "reference": "a", "out": out, "fdr": 0.3}
    run["attributes"] = "student_t"
    config.write_text("contrasts: [{treatment: <b>, name: b}, {treatment: c, name: c}]")
    assert dcut_run(**run, configfile=config).stdout.endswith(f"{out / INDEX}\n")
    tables = {name: read_results(out / name)[0] for name in "bc"}
    joint = pd.read_csv(out / JOINT_TABLES[0], sep="\t", index_col=0, **EXACT_FLOATS)
    for name, table in tables.items():
        for key in ("log2FoldChange", "padj", "call"):
            np.testing.assert_array_equal(joint[f"{name}.{key}"], table[key])
    called = [set(table.index[table["call"].isin(["up", "down"])]) for table in tables.values()]
    assert set(joint.index[joint["called_in"] == "b c"]) == called[0] & called[1] and called[1]

    with opened(browser, out / INDEX, 390) as tab:
        assert said(tab, "h1") == "2 contrasts in 12 samples"
        links = tab.locator("main a:not([href^='#'])").all()
        assert len(links) == 4 and all((out / a.get_attribute("href")).is_file() for a in links)
        ups = [str((table["call"] == "up").sum()) for table in tables.values()]
        assert tab.locator("#contrasts .up").all_inner_texts() == ups
        assert tab.locator("#shared .own").all_inner_texts() == [str(len(x)) for x in called]
        point_at(tab, tab.locator("[data-plot=libraries]"), 0.55)
        assert tab.text_content("#tip").split("\n")[1] == "<b>"

    tab, feature = browser.new_page(), min(called[1])
    tab.goto((out / INDEX).as_uri())
    tab.fill("#search", feature)
    tab.click("#across a:text-is('c')")
    tab.locator("#rows td button").wait_for()
    assert column(tab) == [feature] and said(tab, "h1") == "c vs a"
    links = tab.locator("a:not([href^='#'])").all()
    assert len(links) == 4 and all((out / "c" / a.get_attribute("href")).is_file() for a in links)
    tab.click("#index")
    tab.wait_for_url((out / INDEX).as_uri())
    tab.close()

    write_study(tmp_path, counts, samples.replace("a", "other"))
    dcut_run(**run, configfile=config, status=2)
    assert not list(out.glob("*.*[lvx]")) and len(list(out.glob("previous/[!.]*"))) == 3

    write_study(tmp_path, counts, samples)
    dcut_run(**run, treatment="c", name="c")
    assert {path.name for path in out.glob("[!.]*")} == {"b", "c", INDEX}
    page = " ".join((out / INDEX).read_text("utf-8").split())
    assert "b/report.html" not in page and "12 samples" in page
    assert "write_index" not in snakemake_log(out) and len(list(out.glob(".dcut/*.indexed"))) == 1


def test_a_page_or_an_input_of_the_users_is_neither_replaced_nor_moved(tmp_path):
    (tmp_path / INDEX).write_text("<h1>My lab</h1>")
    with pytest.raises(InputError, match="which dcut has not written"):
        folders.protect_inputs([], tmp_path, ["c"])
    folders.set_aside(tmp_path, "c")
    assert (tmp_path / INDEX).exists()
    (tmp_path / INDEX).write_text(SIGNATURE)
    folders.protect_inputs([], tmp_path, ["c"])
    with pytest.raises(InputError, match="would overwrite its input"):
        folders.protect_inputs([tmp_path / JOINT_TABLES[0]], tmp_path, ["c"])


def test_the_overlap_counts_what_sets_count():
    random, ids = np.random.default_rng(0), np.array([f"g{number}" for number in range(300)])
    tables = {
        name: pd.DataFrame(
            {
                "log2FoldChange": 1.0,
                "padj": 0.5,
                "call": random.choice(["up", "down", "none"], 250),
            },
            random.permutation(ids)[:250],
        )
        for name in "abc"
    }
    joint = joint_table(pd.DataFrame({"called_in": "mine"}, tables["a"].index), tables)
    assert list(joint.columns[:2]) == ["input_called_in", "called_in"]
    found = overlap(joint, list(tables))
    up, down = ([set(t.index[t["call"] == x]) for t in tables.values()] for x in ("up", "down"))
    for i, j in np.ndindex(3, 3):
        assert found.same[i, j] == len(up[i] & up[j]) + len(down[i] & down[j])
        assert found.opposite[i, j] == len(up[i] & down[j]) + len(down[i] & up[j])
    for members, size in zip(found.sets, found.sizes, strict=True):
        exactly = [[x in u | d for u, d in zip(up, down, strict=True)] == [*members] for x in ids]
        names = " ".join(np.array(list(tables))[members])
        assert size == sum(exactly) == (joint["called_in"] == names).sum()


def joined(counts, samples, **contrasts):
    options = {name: {"reference": "a", **QUICK, **own} for name, own in contrasts.items()}
    summaries = {name: findings_of(counts, samples, **own).summary for name, own in options.items()}
    summaries = json.loads(json.dumps(summaries))
    return whole_study(summaries, lambda x: load_study(counts, samples, parse_options(options[x])))


def test_contrasts_that_ignore_each_other_still_give_one_study():
    counts, samples = three_groups()
    counts, apart = counts[counts.min(axis=1) > 20], {"other_groups": "ignore"}
    shared = joined(counts, samples, c={"treatment": "c"}).samples
    study = joined(
        counts,
        samples,
        c={"treatment": "c", **apart},
        b={"treatment": "<b>", **apart},
        other={"treatment": "c", "data_type": "continuous", **apart},
    )
    assert study.apart == ["other"] and study.samples.roster.levels == ["a", "c", "<b>"]
    assert study.samples.roster.names == shared.roster.names
    np.testing.assert_allclose(study.samples.components[0][0], shared.components[0][0])
    np.testing.assert_allclose(shared.totals, counts[shared.roster.names].sum())


def test_a_group_that_no_contrast_compares_is_checked_too():
    counts, samples = three_groups()
    odd, random = samples.index[5], np.random.default_rng(0)
    counts[odd] = random.poisson(counts[odd] * random.lognormal(0, 1.5, len(counts)))
    assert joined(counts, samples, c={"treatment": "c"}).samples.roster.suspects["outlying"] == [
        odd
    ]
