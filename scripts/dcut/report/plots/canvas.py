"""What all plots share. Each is one Matplotlib figure, saved for the page and as a PDF."""

import io
import logging
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

import matplotlib.style
import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullLocator
from matplotlib.transforms import Bbox

from dcut.runtime.arrays import Floats

UP, DOWN, UNCALLED, INK, WARNING = "#c8480f", "#1763a8", "#8d97a5", "#1c2430", "#d0021b"
GROUPS = (
    *("#1b9e77", "#7b52ab", "#e69f00", "#56b4e9", "#8c510a", "#e7559a", "#1f3f8f", "#a6c32f"),
    *("#4d4d4d", "#f4a6a0", "#00564d", "#c5b0e5", "#9e1f4f", "#8fdccb", "#d9c58b", "#aab2bd"),
)
PERMUTED = "#f0d48a"
LINES = ("#e69f00", "#56b4e9", "#009e73", "#cc79a7", "#0072b2", "#d55e00", "#8c6d31", "#7b52ab")
WIDTH, HEIGHT = 5.2, 4.1  # inches
FONT_SIZE, TITLE_LETTERS = 9.5, 14  # points; and the letters in an inch at that size
MARGIN = 0.08  # inches around all that is drawn
LEGEND_LETTERS, KEY_LETTERS = 72, 4  # about the room in one line, and what a key takes of it
SPARE_LETTERS = 14  # with more, the names at both axes would leave no room for a plot
VECTOR_POINTS = 500  # larger clouds are saved as images, which open quickly

LABEL: dict[str, Any] = {
    "textcoords": "offset points",
    "fontsize": 7.5,
    "color": INK,
    "bbox": {"facecolor": "white", "alpha": 0.7, "linewidth": 0, "pad": 0},
}
STYLE = {
    "text.parse_math": False,  # a $ in a name is a dollar sign
    "font.size": FONT_SIZE,
    "font.sans-serif": ["DejaVu Sans", "Helvetica", "Arial"],
    "svg.fonttype": "none",
    "svg.hashsalt": "dcut",
    "pdf.fonttype": 42,  # text that an editor can change
    "axes.titley": 1.0,  # no plot has a title, whose place would be searched for in each drawing
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": "#5a6574",
    "axes.formatter.useoffset": False,
    "axes.unicode_minus": False,  # it would make each PDF embed its font twice
    "legend.frameon": False,
    "legend.fontsize": 8.5,
    "legend.handletextpad": 0.4,
    "legend.handlelength": 1.4,
    "legend.columnspacing": 1.1,
    "legend.borderaxespad": 0.0,
    "xtick.labelsize": 8.5,
    "ytick.labelsize": 8.5,
}


class Sheet(Figure):
    """A figure that a notebook shows even if pyplot has not been imported."""

    def _repr_png_(self) -> bytes:
        buffer = io.BytesIO()
        with styled():
            self.savefig(buffer, format="png")
        return buffer.getvalue()


@dataclass
class Plot:
    """A figure, and what the page shows under the pointer.

    Attributes
    ----------
    points
        (x, y) of the ranked features, or of the items that `texts` describes.
    grid
        For cells that fill the axes: the names of the `rows` and `columns`, any `values`, and the
        `ranks` of the rows if they are features.
    legend
        Its keys and their texts. It stands above the axes, in as many columns as fit.
    labels
        (x, y, text) to write beside points, as far as there is room, in order of importance.
    """

    axes: Axes
    points: Floats | None = None
    texts: list[str] | None = None
    grid: dict[str, Any] | None = None
    legend: list[tuple[Artist, str]] = field(default_factory=list)
    labels: list[tuple[float, float, str]] = field(default_factory=list)

    @property
    def figure(self) -> Figure:
        """The whole figure."""
        assert isinstance(self.axes.figure, Figure)
        return self.axes.figure

    def finish(self) -> None:
        """Lay the figure out, once for all formats, and write the legend and the labels."""
        self._lay_out()
        self._fix_titles()
        spots = self.axes.transData.transform(np.reshape([at[:2] for at in self.labels], (-1, 2)))
        taken = [Bbox([spot - 2, spot + 2]) for spot in spots]
        frame = self.axes.bbox.padded(-4, 4)
        texts = told_apart([text for _, _, text in self.labels])
        for (x, y, _), text in zip(self.labels, texts, strict=True):
            label = self.axes.annotate(text, (x, y), (0, 0), **LABEL)
            for right, above in ((1, 1), (-1, 1), (1, -1), (-1, -1)):
                label.set_position((4 * right, 3 * above))
                label.set(ha="left" if right > 0 else "right", va="bottom" if above > 0 else "top")
                box = label.get_window_extent()
                if frame.count_contains(box.get_points()) == 2 and not box.count_overlaps(taken):
                    taken.append(box)
                    break
            else:
                label.remove()

    def _lay_out(self) -> None:
        """Shrink the axes by what surrounds them. Matplotlib's engines measure that repeatedly."""
        figure, axes = self.figure, self.axes
        inner, outer = axes.bbox.frozen(), axes.get_tightbbox(for_layout_only=True)
        assert outer is not None
        room = figure.bbox.padded(-MARGIN * figure.dpi)
        left, bottom, right, top = np.add(room.extents, inner.extents) - outer.extents
        right = min(right, room.x1 - MARGIN * figure.dpi)  # for a tick at the very end
        top -= self._add_legend(left, room)
        box = Bbox.from_extents(left, bottom, right, top)
        axes.set_position(box.transformed(figure.transFigure.inverted()))

    def _fix_titles(self) -> None:
        """Else each format would measure all tick labels again, to place the axes' titles."""
        for axes in (self.axes, *self.axes.child_axes):
            for axis in (axes.xaxis, axes.yaxis):
                axis.get_tightbbox()
                spot = axis.label.get_transform().transform(axis.label.get_position())
                axis.set_label_coords(*axes.transAxes.inverted().transform(spot))

    def _add_legend(self, left: float, room: Bbox) -> float:
        """At the top of `room`, from `left` if it can be. Gives the height that it takes."""
        if not self.legend:
            return 0
        handles, texts = zip(*self.legend, strict=True)
        widths = np.array([len(text) + KEY_LETTERS for text in texts])
        for rows in range(1, len(texts) + 1):
            columns = -(-len(texts) // rows)
            letters = sum(column.max() for column in np.array_split(widths, columns))
            if letters <= LEGEND_LETTERS or columns == 1:
                legend = self.axes.legend(handles, texts, loc="upper left", ncols=columns)
                if (box := legend.get_window_extent()).width <= room.width:
                    break
        corner = max(min(left, room.x1 - box.width), room.x0), room.y1
        to_figure = self.figure.transFigure
        legend.set_bbox_to_anchor(tuple(to_figure.inverted().transform(corner)), to_figure)
        return box.height

    def places(self, points: Floats) -> Floats:
        """Data coordinates (2 × points) as thousandths of the figure, from its top left."""
        to_figure = self.axes.transData + self.figure.transFigure.inverted()
        x, y = to_figure.transform(points.T).T
        return np.array([1000 * x, 1000 * (1 - y)]).round()

    def svg(self) -> bytes:
        """The figure for the page."""
        buffer = io.BytesIO()
        self.figure.savefig(buffer, format="svg", dpi=160, metadata={"Date": None})
        return buffer.getvalue()


@contextmanager
def styled() -> Iterator[None]:
    """Draw and save within this, so that the user's own Matplotlib settings have no effect."""
    logging.getLogger("fontTools").setLevel(logging.ERROR)
    with matplotlib.style.context(["default", STYLE]), warnings.catch_warnings():
        # The page's text is set by the browser, which has more scripts than Matplotlib's font.
        warnings.filterwarnings("ignore", r"Glyph \d+ .*missing from font")
        yield


def new_axes(x: str = "", y: str = "", height: float = HEIGHT) -> Axes:
    """The axes of a new figure, with these titles."""
    figure = FigureCanvasAgg(Sheet(figsize=(WIDTH, height))).figure  # which measures the text
    axes = figure.add_subplot(xlabel=x, ylabel=y)
    for title, room in ((axes.xaxis.label, WIDTH - 1), (axes.yaxis.label, height - 1.2)):
        if (letters := max(map(len, title.get_text().split("\n")))) > TITLE_LETTERS * room:
            title.set_fontsize(FONT_SIZE * TITLE_LETTERS * room / letters)
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))
    return axes


def dots(axes: Axes, points: Floats, colour: str, size: float, **style: Any) -> Artist:
    """A cloud of points (2 × points)."""
    style = {"marker": "o", "mew": 0, "rasterized": points.shape[1] > VECTOR_POINTS, **style}
    return axes.plot(*points, linestyle="", color=colour, markersize=size, **style)[0]


def whole_numbers(axes: Axes) -> None:
    """The y axis counts things."""
    axes.locator_params("y", integer=True)
    axes.yaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:,.0f}"))


def logarithmic(axes: Axes, which: str, *, narrow: bool) -> None:
    """Make the axis `x` or `y` logarithmic; a narrow one has labels between the powers of 10."""
    axes.set(**{f"{which}scale": "log"})
    axis = getattr(axes, f"{which}axis")
    axis.set_major_formatter(FuncFormatter(lambda value, _: compact(value)))
    axis.set_major_locator(LogLocator(subs=(1, 2, 5) if narrow else (1,)))
    axis.set_minor_locator(NullLocator())


def compact(value: float) -> str:
    """1500000 as 1.5M."""
    for size, suffix in ((1e9, "G"), (1e6, "M"), (1e3, "k")):
        if abs(value) >= size:
            return f"{value / size:g}{suffix}"
    return f"{value:g}"


def short(text: str, most: int = 22) -> str:
    """A user's text as one printable line, cut in the middle if it is long."""
    line = "".join(letter if letter.isprintable() else " " for letter in text)
    head = (most - 1) // 2
    return line if len(line) <= most else f"{line[:head]}…{line[head + 1 - most :]}"


def told_apart(texts: Sequence[str], most: int = 22) -> list[str]:
    """Each text `short`, with more room if different ones would otherwise look the same."""
    cut = [short(text, most) for text in texts]
    if len(set(cut)) == len(set(texts)):
        return cut
    return [short(text, most + SPARE_LETTERS) for text in texts]


def name_ticks(axes: Axes, which: str, names: Sequence[str]) -> None:
    """Write a name at each whole number of the axis `x` or `y`."""
    turned = {"rotation": 90, "ha": "right", "va": "center", "rotation_mode": "anchor"}
    style = {"fontsize": 8 if len(names) <= 20 else 7, **(turned if which == "x" else {})}
    axis = getattr(axes, f"{which}axis")
    axis.set_ticks(range(len(names)), told_apart(names), **style)
    axis.set_tick_params(length=0)
