"""Paired differences with their intervals, from a study's summary.json: a panel for each domain."""

from pathlib import Path
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from . import style

Pair = dict[str, Any]

MOST_PAIRS = 60
INCHES_FOR_A_PAIR = 0.17


def pair_name(pair: Pair) -> str:
    solver, against = (style.shortened(pair[key]) for key in ("solver", "against"))
    return style.plain(f"{solver} − {against}, {pair['budget']}{'!' * pair['unlike_cpus']}", 200)


def draw_pairs(axes: Axes, pairs: list[Pair]) -> None:
    axes.axvline(0, color="black", linewidth=0.8)
    for place, pair in enumerate(pairs):
        colour = style.COLOURS[0] if pair["differs"] else style.GREY
        axes.hlines(place, pair["ci95_low"], pair["ci95_high"], color=colour)
        axes.plot(pair["mean"], place, "o", color=colour,
                  markerfacecolor=colour if pair["differs"] else "white")
    axes.set_yticks(range(len(pairs)), [pair_name(pair) for pair in pairs])
    axes.set_ylim(len(pairs) - 0.4, -0.6)


def draw(summary: dict[str, Any], folder: Path) -> None:
    pairs = [pair for pair in summary["comparisons"] if pair["ci95_low"] is not None]
    if not pairs:
        return
    groups = style.grouped(pairs[:MOST_PAIRS], lambda pair: pair["domain_label"])
    heights = [INCHES_FOR_A_PAIR * (len(group) + 0.2) for group in groups.values()]
    width = style.PANEL_INCHES[0] + 0.06 * max(len(pair_name(pair)) for pair in pairs[:MOST_PAIRS])
    figure = Figure((width, sum(heights) + 0.55 * len(heights) + 0.2), constrained_layout=True)
    figure.set_constrained_layout_pads(hspace=0)
    grid = figure.add_gridspec(len(groups), height_ratios=heights)
    for index, (domain, group) in enumerate(groups.items()):
        axes = figure.add_subplot(grid[index])
        draw_pairs(axes, group)
        axes.set_title(style.plain(domain))
    axes.set_xlabel("Difference in discounted return on the same worlds")
    note = (f"95% intervals, corrected for {summary['corrected_for']} comparisons. "
            "A hollow mark is not shown to differ from 0.")
    if len(pairs) > MOST_PAIRS:
        note += f" These are the first {MOST_PAIRS} of {len(pairs)}."
    if any(pair["unlike_cpus"] for pair in pairs):
        note += " A budget marked ! was spent on unlike CPUs."
    style.save(figure, folder, "differences", note)
