"""Trust, return and asks over a chain of trials, from a study's summary.json."""

from pathlib import Path
from typing import Any

from matplotlib.axes import Axes

from . import returns, style

Json = dict[str, Any]

AXES = {"trust": "Expected rationality", "return": "Discounted return", "asks": "Asks"}


def over_trials(cell: Json, measure: str) -> list[Json]:
    """The measure's mean and interval in each trial. Its name there is such as trust[12]."""
    found: list[Json] = []
    while (name := f"{measure}[{len(found) + 1}]") in cell["measures"]:
        found.append({**cell["measures"][name], "trial": len(found) + 1})
    return found


def draw_truth(axes: Axes, cells: list[Json]) -> None:
    """The suggester's own rationality, where it changes."""
    courses = {tuple(point["mean"] for point in over_trials(cell, "rationality")) for cell in cells}
    for course in sorted(filter(None, courses)):
        axes.step(range(1, len(course) + 1), course, where="mid", color=style.GREY, linewidth=0.8,
                  linestyle="--", label="True rationality")


def draw(summary: Json, folder: Path) -> None:
    chains = [cell for cell in summary["cells"] if over_trials(cell, "return")]
    if not chains:
        raise ValueError("no cell has several trials")
    looks = list(style.grouped(chains, returns.line_name))
    domains = style.grouped(chains, lambda cell: cell["domain_label"])
    wanted = [(domain, measure, lines) for domain, cells in domains.items() for measure in AXES
              if (lines := [cell for cell in cells if over_trials(cell, measure)])]

    figure, panels = style.panels(min(len(wanted), style.MOST_PANELS))
    for axes, (domain, measure, lines) in zip(panels, wanted):
        for cell in lines[:style.MOST_LINES]:
            name, points = returns.line_name(cell), over_trials(cell, measure)
            returns.return_series(axes, looks.index(name), name, points, "trial",
                                  markevery=max(len(points) // 10, 1))
        if measure == "trust":
            draw_truth(axes, lines)
        axes.set(title=style.plain(domain), xlabel="Trial", ylabel=AXES[measure])
    note = returns.caption({"cells": chains})
    if len(wanted) > len(panels) or max(map(len, domains.values())) > style.MOST_LINES:
        note += returns.LEFT_OUT
    style.save(figure, folder, "trust-vs-trial", note)
