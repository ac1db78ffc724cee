"""The look that all plots share: sized for a paper, and readable without colour."""

import math
import sys
import textwrap
from pathlib import Path
from typing import Any, Callable, Hashable, Iterable, Optional, Sequence, TypeVar

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import NullLocator

Item = TypeVar("Item")
Key = TypeVar("Key", bound=Hashable)
Values = Sequence[Optional[float]]

# Okabe and Ito's palette for colour-blind readers, less the yellow that fades on white.
COLOURS = ["#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000"]
MARKERS = "osD^vPX*"
DASHES = ["-", "--", "-.", ":"]
GREY = "#666666"
PANEL_INCHES = (3.4, 2.6)  # One column of a two-column page.
MOST_PANELS = 24
MOST_LINES = len(COLOURS) * len(DASHES)  # In a panel.

matplotlib.rcParams.update({
    "font.size": 8,
    "axes.titlesize": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "axes.axisbelow": True,
    "figure.constrained_layout.hspace": 0.06,
    "figure.constrained_layout.wspace": 0.06,
    "grid.color": "#e6e6e6",
    "grid.linewidth": 0.5,
    "legend.frameon": False,
    "lines.linewidth": 1.2,
    "lines.markersize": 3.5,
    "pdf.fonttype": 42,  # Publishers refuse Type 3 fonts.
    "savefig.dpi": 200,
    "svg.hashsalt": "fogbench",
    "text.usetex": False,
})


def plain(text: str, width: int = 48) -> str:
    """A user's text, wrapped, in a form that Matplotlib shows as it is."""
    shown = "".join(letter if letter.isprintable() else " " for letter in text)
    return textwrap.fill(shown, width, max_lines=4, placeholder="…").replace("$", r"\$")


def shortened(text: str, width: int = 36) -> str:
    """Without its middle, since names tend to differ at their ends."""
    half = width // 2
    return text if len(text) <= width else f"{text[:half - 1]}…{text[-half:]}"


def grouped(items: Iterable[Item], key: Callable[[Item], Key]) -> dict[Key, list[Item]]:
    """The items by key, in the order of first appearance."""
    groups: dict[Key, list[Item]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return groups


def panels(count: int, columns: int = 2) -> tuple[Figure, list[Axes]]:
    columns = min(columns, count)
    rows = math.ceil(count / columns)
    figure = Figure((PANEL_INCHES[0] * columns, PANEL_INCHES[1] * rows), constrained_layout=True)
    return figure, [figure.add_subplot(rows, columns, index + 1) for index in range(count)]


def series(axes: Axes, index: int, label: str, x: Values, y: Values,
           band: Optional[tuple[Values, Values]] = None, **overrides: Any) -> None:
    """Draws a line in the index-th look, with a band from low to high. None leaves a gap."""
    def numbers(values: Values) -> list[float]:
        return [math.nan if value is None else value for value in values]

    look = {"color": COLOURS[index % len(COLOURS)],
            "marker": MARKERS[index % len(MARKERS)],
            "linestyle": DASHES[index // len(COLOURS) % len(DASHES)], **overrides}
    axes.plot(numbers(x), numbers(y), label=plain(label), **look)
    if band is None:
        return
    low, high = map(numbers, band)
    if len(x) > 1 and look["linestyle"] != "none":
        axes.fill_between(numbers(x), low, high, color=look["color"], alpha=0.13, linewidth=0)
    else:
        axes.vlines(numbers(x), low, high, color=look["color"], linewidth=1)


def spaced(ticks: Iterable[float], most: int) -> list[float]:
    """Those that have room on a logarithmic axis."""
    values = sorted(set(ticks))
    least_gap = (values[-1] / values[0]) ** (1 / (most + 1))
    kept = values[:1]
    for value in values[1:]:
        if value / kept[-1] >= least_gap:
            kept.append(value)
    return kept


def log_axis(axes: Axes, ticks: Iterable[float], text: Callable[[float], str] = "{:g}".format,
             most: int = 8) -> None:
    """Makes the x axis logarithmic, marked at the measured values that have room."""
    kept = spaced(ticks, most)
    axes.set_xscale("log")
    axes.set_xticks(kept, [text(value) for value in kept])
    axes.xaxis.set_minor_locator(NullLocator())


def count_text(count: float) -> str:
    """Such as 256, 65.5k or 1M."""
    for size, prefix in ((1e9, "G"), (1e6, "M"), (1e3, "k")):
        if count >= size:
            return f"{count / size:.3g}{prefix}"
    return f"{count:g}"


def duration_text(seconds: float) -> str:
    for size, unit in ((1, "s"), (1e-3, "ms")):
        if seconds >= size:
            return f"{seconds / size:g} {unit}"
    return f"{seconds / 1e-6:g} µs"


def legend_columns(labels: list[str], inches: float) -> int:
    """As few rows as fit the width, evenly filled."""
    widths = [0.55 + 0.06 * max(map(len, label.split("\n"))) for label in labels]
    for rows in range(1, len(labels)):
        columns = [max(widths[first:first + rows]) for first in range(0, len(labels), rows)]
        if sum(columns) <= inches:
            return len(columns)
    return 1


def save(figure: Figure, folder: Path, name: str, note: str = "") -> None:
    """Puts one legend and the note under the panels, and writes NAME.svg, .pdf and .png."""
    # Measurements come before the guides, which are black or grey.
    drawn = sorted((line for axes in figure.axes for line in axes.get_lines()),
                   key=lambda line: line.get_color() not in COLOURS)
    lines = {line.get_label(): line for line in drawn if not line.get_label().startswith("_child")}
    width, height = figure.get_size_inches()
    bottom = 0.0
    if lines:
        columns = legend_columns(list(lines), width)
        # Labels are set afterwards, since a legend drops those that start with an underscore.
        legend = figure.legend(lines.values(), ["-"] * len(lines), loc="upper center",
                               bbox_to_anchor=(0.5, 0), ncol=columns)
        for text, label in zip(legend.get_texts(), lines):
            text.set_text(label)
        rows = math.ceil(len(lines) / columns) + sum(label.count("\n") for label in lines)
        bottom = -(0.15 + 0.17 * rows) / height
    if note:
        figure.text(0.5, bottom, plain(note, int(19 * width)), ha="center", va="top", fontsize=6.5,
                    color=GREY)
    # Without dates, the same numbers give the same files.
    for suffix, metadata in (("svg", {"Date": None}), ("pdf", {"CreationDate": None}), ("png", {})):
        figure.savefig(folder / f"{name}.{suffix}", bbox_inches="tight", metadata=metadata)
    print(f"plot: {folder / name}.png, .pdf and .svg", file=sys.stderr)
