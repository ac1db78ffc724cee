"""Return against budget, from a study's summary.json: a panel for each domain and budget unit."""

import itertools
import math
from pathlib import Path
from typing import Any

import numpy
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from . import style

Cell = dict[str, Any]

BUDGET_AXES = {"seconds": "Wall time per decision",
               "simulations": "Simulations per decision",
               "steps": "Model steps per decision"}
LEFT_OUT = " Not every cell may have found room: see the table."


def line_name(cell: Cell) -> str:
    threads = f", {cell['threads']} threads" if cell["threads"] > 1 else ""
    return f"{cell['solver_label']}{threads}"


def return_series(axes: Axes, look: int, name: str, cells: list[Cell], x_key: str,
                  **overrides: Any) -> None:
    x, y, low, high = ([cell[key] for cell in cells]
                       for key in (x_key, "mean", "ci95_low", "ci95_high"))
    style.series(axes, look, name, x, y, (low, high), **overrides)


def fold_empty_stretch(axes: Axes, cells: list[Cell]) -> None:
    """Breaks the y axis if a baseline lies so far off that the other lines could not be read."""
    spans = sorted((cell["ci95_low"], cell["ci95_high"]) for cell in cells
                   if cell["ci95_low"] is not None)
    if len(spans) < max(2, len(cells)):
        return
    tops = list(itertools.accumulate((high for _, high in spans), max))
    start, end = max(zip(tops, (low for low, _ in spans[1:])), key=lambda gap: gap[1] - gap[0])
    bottom, top = spans[0][0], tops[-1]
    used = top - bottom - (end - start)
    if not 0 < used < 0.4 * (top - bottom):
        return
    # A line that climbs through the stretch would be bent by the break.
    for line in style.grouped(cells, line_name).values():
        if len({cell["mean"] <= start for cell in line}) > 1:
            return

    margin = 0.07 * used
    shown = [(bottom - margin, start + margin), (end - margin, top + margin)]
    values = [limit for part in shown for limit in part]
    cut = values[2] - values[1] - margin
    places = values[:2] + [value - cut for value in values[2:]]
    axes.set_yscale("function", functions=(lambda y: numpy.interp(y, values, places),
                                           lambda y: numpy.interp(y, places, values)))
    step = numpy.diff(MaxNLocator(7, steps=[1, 2, 5, 10]).tick_values(0, used))[0]
    ticks = [numpy.arange(math.ceil(low / step), high / step) * step for low, high in shown]
    # The far part needs a number on it, however narrow it is.
    axes.set_yticks([tick for part, limits in zip(ticks, shown)
                     for tick in (part if len(part) else [float(f"{sum(limits) / 2:.3g}")])])
    axes.set_ylim(values[0], values[-1])
    for edge in values[1:3]:
        axes.plot([0], [edge], transform=axes.get_yaxis_transform(), marker=[(-2, -1), (2, 1)],
                  markersize=8, color="black", markeredgewidth=0.8, clip_on=False)


def draw_marks(axes: Axes, marks: dict[str, float]) -> None:
    for name, level in marks.items():
        axes.axhline(level, color=style.GREY, linestyle=":", linewidth=0.8, zorder=0)
        axes.annotate(style.plain(f"{name}: {level:g}"), (1, level), (3, 0), fontsize=6.5,
                      xycoords=axes.get_yaxis_transform(), textcoords="offset points",
                      va="center", color=style.GREY)


def caption(summary: dict[str, Any]) -> str:
    cells = summary["cells"]
    fewest, most = (pick(cell["episodes"] for cell in cells) for pick in (min, max))
    episodes = f"{fewest}" if fewest == most else f"{fewest} to {most}"
    cpus = sorted({model for cell in cells for model in cell["cpu_models"]})
    parts = [f"Means of {episodes} episodes on the same worlds, with 95% intervals",
             " and ".join(cpus)]
    if failed := sum(cell["failed"] for cell in cells):
        parts.append(f"{failed} episodes failed: see the table")
    if any(cell["oversubscribed"] for cell in cells):
        parts.append("Oversubscribed: more threads than CPUs")
    if any(cell.get("unlike_cpus") for cell in cells):
        parts.append("Time budgets were spent on unlike CPUs")
    if any(cell["episodes"] < cell["planned_episodes"] for cell in cells):
        parts.append("Unfinished")
    return ". ".join(filter(None, parts)) + "."


def draw(summary: dict[str, Any], folder: Path) -> None:
    cells = summary["cells"]
    looks = list(style.grouped(cells, line_name))
    groups = style.grouped(cells, lambda cell: (cell["domain_label"], cell["budget_unit"]))
    figure, panels = style.panels(min(len(groups), style.MOST_PANELS))
    if any(cell.get("marks") for cell in cells):  # Their names stand beside the panels.
        figure.set_figwidth(1.5 * figure.get_figwidth())
    for axes, ((domain, unit), group) in zip(panels, groups.items()):
        for name, line in list(style.grouped(group, line_name).items())[:style.MOST_LINES]:
            line.sort(key=lambda cell: cell["budget_amount"])
            return_series(axes, looks.index(name), name, line, "budget_amount")
        if marks := group[0].get("marks"):
            draw_marks(axes, marks)
        else:
            fold_empty_stretch(axes, group)
        style.log_axis(axes, (cell["budget_amount"] for cell in group),
                       style.duration_text if unit == "seconds" else style.count_text, most=6)
        axes.set(title=style.plain(domain), xlabel=BUDGET_AXES[unit], ylabel="Discounted return")
    crowded = len(groups) > len(panels) or len(looks) > style.MOST_LINES
    style.save(figure, folder, "return-vs-budget", caption(summary) + LEFT_OUT * crowded)
