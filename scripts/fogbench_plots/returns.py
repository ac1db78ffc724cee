"""Return against budget, from a study's summary.json: a panel for each domain and budget unit."""

from pathlib import Path
from typing import Any

from matplotlib.axes import Axes

from . import style

Cell = dict[str, Any]

BUDGET_AXES = {"seconds": "Wall time per decision",
               "simulations": "Simulations per decision",
               "steps": "Model steps per decision"}


def line_name(cell: Cell) -> str:
    threads = f", {cell['threads']} threads" if cell["threads"] > 1 else ""
    return f"{cell['solver_label']}{threads}"


def return_series(axes: Axes, look: int, name: str, cells: list[Cell], x_key: str,
                  **overrides: Any) -> None:
    x, y, low, high = ([cell[key] for cell in cells]
                       for key in (x_key, "mean", "ci95_low", "ci95_high"))
    style.series(axes, look, name, x, y, (low, high), **overrides)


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
    if any(cell["episodes"] < cell["planned_episodes"] for cell in cells):
        parts.append("Unfinished")
    return ". ".join(filter(None, parts)) + "."


def draw(summary: dict[str, Any], folder: Path) -> None:
    cells = summary["cells"]
    looks = list(style.grouped(cells, line_name))
    groups = style.grouped(cells, lambda cell: (cell["domain_label"], cell["budget_unit"]))
    figure, panels = style.panels(len(groups))
    for axes, ((domain, unit), group) in zip(panels, groups.items()):
        for name, line in style.grouped(group, line_name).items():
            line.sort(key=lambda cell: cell["budget_amount"])
            return_series(axes, looks.index(name), name, line, "budget_amount")
        style.log_axis(axes, (cell["budget_amount"] for cell in group),
                       style.duration_text if unit == "seconds" else style.count_text, most=6)
        axes.set(title=style.plain(domain), xlabel=BUDGET_AXES[unit], ylabel="Discounted return")
    style.save(figure, folder, "return-vs-budget", caption(summary))
