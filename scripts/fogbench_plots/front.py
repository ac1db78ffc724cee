"""A front, for each pair of objectives, and with two the best utility against the weight."""

from itertools import combinations
from pathlib import Path
from typing import Any

from matplotlib.axes import Axes

from . import style


def draw_utilities(axes: Axes, front: list[list[float]], first_name: str) -> None:
    for first, second in front:
        axes.plot([0, 1], [second, first], color="grey", linewidth=0.5, scaley=False)
    weights = [step / 1000 for step in range(1001)]
    best = [max(weight * first + (1 - weight) * second for first, second in front)
            for weight in weights]
    style.series(axes, 1, "best utility", weights, best, marker="")
    margin = 0.05 * (max(best) - min(best)) or 1
    axes.set_ylim(min(best) - margin, max(best) + margin)
    axes.set_xlabel(style.plain(f"weight of {first_name}"))
    axes.set_ylabel("weighted return")


def draw(data: dict[str, Any], folder: Path) -> None:
    names, front = data["objectives"], data["front"]
    pairs = list(combinations(range(len(names)), 2))
    figure, panels = style.panels(max(len(pairs), 2), 2 if len(names) == 2 else 3)
    for axes, (across, up) in zip(panels, pairs):
        style.series(axes, 0, "value vectors", [value[across] for value in front],
                     [value[up] for value in front], linestyle="")
        axes.set_xlabel(style.plain(names[across]))
        axes.set_ylabel(style.plain(names[up]))
    if len(names) == 2:
        draw_utilities(panels[1], front, names[0])

    figure.suptitle(style.plain(f"{data['solver']} on {data['domain']}", 90))
    style.save(figure, folder, "front",
               f"Discount {data['discount']:g}. Hypervolume {data['hypervolume']:.6g} from "
               f"{data['hypervolume_from']}. Expected utility {data['expected_utility']:.6g}.")
