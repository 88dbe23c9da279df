"""Plots as PDF files, with their font embedded."""

import string
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory

from fontTools import subset
from matplotlib.font_manager import findfont
from matplotlib.text import Text

from dcut.report.plots.canvas import Plot


def save_pdfs(plots: Mapping[Path, Plot]) -> None:
    """Call within `canvas.styled`, and last: the figures are left without their font.

    Matplotlib cuts the font down for each file, which takes longer than the drawing. So it is given
    one that has been cut down already, to the letters of all the plots.
    """
    texts = [text for plot in plots.values() for text in plot.figure.findobj(Text)]
    letters = string.printable + "".join(text.get_text() for text in texts)
    options = subset.Options(notdef_outline=True, legacy_kern=True, glyph_names=True)
    options.drop_tables += ["GSUB", "GPOS", "GDEF", "MATH", "FFTM"]
    cutter = subset.Subsetter(options)
    cutter.populate(text=letters)
    with TemporaryDirectory() as folder:
        small = Path(folder, "font.ttf")
        with subset.load_font(findfont("DejaVu Sans"), options) as font:
            cutter.subset(font)
            font.save(small)
        for text in texts:
            text.get_fontproperties().set_file(small)
        for path, plot in plots.items():
            plot.figure.savefig(path, format="pdf", dpi=300, metadata={"CreationDate": None})
