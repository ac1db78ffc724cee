"""Return and each measure against an option, from a study's summary.json."""

from pathlib import Path
from typing import Any, Optional

from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from . import returns, style

Json = dict[str, Any]


def scale_axis(axes: Axes, values: list[float]) -> None:
    """Logarithmic if the values grow by ratio rather than by steps."""
    positive = [value for value in values if value > 0]
    middle = values[(len(values) - 1) // 2]
    by_ratio = len(values) > 2 and middle - values[0] < 0.25 * (values[-1] - values[0])
    if by_ratio and len(positive) == len(values):
        style.log_axis(axes, values, style.count_text, most=6)
    elif by_ratio and values[0] == 0:
        axes.set_xscale("symlog", linthresh=positive[0], linscale=0.5)
        ticks = [0, *style.spaced(positive, most=5)]
        axes.set_xticks(ticks, [style.count_text(tick) for tick in ticks])
        axes.set_xlim(-0.3 * positive[0], 1.3 * positive[-1])
    elif all(value == int(value) for value in values):
        axes.xaxis.set_major_locator(MaxNLocator(6, integer=True))


def estimates(line: Json, measure: Optional[str]) -> list[Json]:
    """The line's means and intervals of a measure or, for None, of the return."""
    gap = dict.fromkeys(("mean", "ci95_low", "ci95_high"))
    return [{**(cell if measure is None else cell["measures"].get(measure, gap)), "value": value}
            for cell, value in zip(line["cells"], line["values"])]


def measures_of(lines: list[Json]) -> list[str]:
    return sorted({name for line in lines for cell in line["cells"] for name in cell["measures"]
                   if not name.endswith("]")})


def draw_sweep(sweep: Json, cells: dict[int, Json], folder: Path) -> None:
    lines: list[Json] = [{**line, "cells": [cells[id] for id in line["cells"]]}
                         for line in sweep["lines"]]
    budgets = {line["cells"][0]["budget"] for line in lines}
    for line in lines:
        first = line["cells"][0]
        line["name"] = returns.line_name({**first, "solver_label": line["solver_label"]})
        line["name"] += f", {first['budget']}" if len(budgets) > 1 else ""
    looks = list(style.grouped(lines, lambda line: line["name"]))
    domains = style.grouped(lines, lambda line: line["domain_label"])
    wanted = [(domain, measure) for domain, group in domains.items()
              for measure in (None, *measures_of(group))]

    figure, panels = style.panels(min(len(wanted), style.MOST_PANELS))
    for axes, (domain, measure) in zip(panels, wanted):
        shown = domains[domain][:style.MOST_LINES]
        for line in shown:
            returns.return_series(axes, looks.index(line["name"]), line["name"],
                                  estimates(line, measure), "value")
        scale_axis(axes, sorted({value for line in shown for value in line["values"]}))
        axes.set(title=style.plain(domain), xlabel=style.plain(sweep["option"]),
                 ylabel=style.plain(measure or "Discounted return", 36))
    note = f"Budget {min(budgets)}. " if len(budgets) == 1 else ""
    note += returns.caption({"cells": [cell for line in lines for cell in line["cells"]]})
    if len(wanted) > len(panels) or max(map(len, domains.values())) > style.MOST_LINES:
        note += returns.LEFT_OUT
    style.save(figure, folder, Path(sweep["plot"]).name, note)


def draw(summary: Json, folder: Path) -> None:
    cells = {cell["id"]: cell for cell in summary["cells"]}
    for sweep in summary["sweeps"]:
        draw_sweep(sweep, cells, folder)
