"""A training's return and losses against its CPU time, from what `learn --plot` saved."""

from pathlib import Path
from typing import Any

from . import style

CURVES = {"return": "Return while exploring", "value_loss": "Value loss",
          "policy_loss": "Policy loss"}


def draw(data: dict[str, Any], folder: Path) -> None:
    seconds = data["curve_cpu_seconds"]
    figure, panels = style.panels(len(CURVES), len(CURVES))
    for index, (axes, (name, label)) in enumerate(zip(panels, CURVES.items())):
        style.series(axes, index, label, seconds, data[f"curve_{name}"], linestyle="-",
                     marker="o" if len(seconds) == 1 else "")
        axes.set_xlabel("CPU seconds of training")
        axes.set_ylabel(label)
    figure.suptitle(style.plain(f"{data['method']} on {data['domain']}", 90))
    style.save(figure, folder, "learning",
               f"{data['episodes']} episodes, in {data['iterations']} iterations of a point each.")
