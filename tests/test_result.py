"""What a user does with `dcut.analyze` in a notebook."""

import inspect
import json
import pydoc
from dataclasses import fields

import dcut
import pytest
from dcut.options import Options
from dcut.saving.outputs import FIGURES, RESULTS
from dcut.saving.ownership import CHECKSUMS
from matplotlib.figure import Figure
from running import QUICK, assert_same_table, read_results, small_study, write_study


def test_help_and_the_signature_have_every_option():
    parameters = inspect.signature(dcut.analyze).parameters
    text = " ".join(pydoc.render_doc(dcut.analyze).split())
    for field in fields(Options):
        assert parameters[field.name].default == field.default and field.metadata["help"] in text
    assert "analyze" in dir(dcut)
    with pytest.raises(dcut.InputError, match="did you mean `fdr`"):
        dcut.analyze(*small_study(), reference="control", fdrr=0.1)


def test_write_makes_a_contrasts_files_and_spares_all_others(tmp_path):
    counts, samples = small_study()
    files = write_study(tmp_path, counts, samples.assign(batch=["a", "b"] * 6))
    folder = tmp_path / "new/folder"
    dcut.analyze(**files, reference="control", block="batch", **QUICK).write(folder)
    assert (folder / "report_figures/pca_without_blocks.pdf").exists()
    (folder / "mine.txt").touch()

    result = dcut.analyze(**files, reference="control", **QUICK)
    expected = result.table.copy()
    result.table.index = result.table.index[::-1]  # what the user does to it changes no file
    page = result.write(str(folder)).read_text("utf-8")
    present = {str(path.relative_to(folder)) for path in folder.rglob("*") if path.is_file()}
    assert present == {*RESULTS, CHECKSUMS, "mine.txt"}
    table, summary = read_results(folder)
    assert_same_table(table, expected)
    assert summary == json.loads(json.dumps({**result.summary, "diagnostics": result.diagnostics}))
    assert "Snakemake" not in page and str(tmp_path) not in page

    (tmp_path / "new/.dcut/folder").mkdir(parents=True)
    with pytest.raises(dcut.InputError, match="a workflow's results"):
        result.write(folder)
    moved = files["counts"].rename(tmp_path / "results.tsv")
    with pytest.raises(dcut.InputError, match="overwrite the input"):
        dcut.analyze(moved, samples, reference="control", **QUICK).write(tmp_path)


def test_plots_and_the_display():
    counts, samples = small_study()
    result = dcut.analyze(counts.assign(symbol="<b>"), samples, reference="control", **QUICK)
    html, best = result._repr_html_(), result.table["score"].abs().idxmax()
    assert html.count("<tr>") == 11 and html.partition("<td>")[2].startswith(best)
    assert "<td>&lt;b&gt;" in html and "findings" not in vars(result)
    assert repr(result).startswith(f"dcut.Result: {result.summary['counts']['up']} of")

    figure = result.plot("volcano")
    assert isinstance(figure, Figure) and figure._repr_png_().startswith(b"\x89PNG")
    drawn = sorted(x for line in figure.axes[0].lines[1:] for x in line.get_xdata())
    assert drawn == sorted(result.table.query("call != 'filtered'")["log2FoldChange"])
    drawn = sorted(y for line in result.plot("ma").axes[0].lines[:3] for y in line.get_ydata())
    assert drawn == sorted(result.table["log2FoldChangeShrunk"].dropna())
    with pytest.raises(dcut.InputError) as refused:
        result.plot("x")
    assert all(name in str(refused.value) for name in FIGURES)
