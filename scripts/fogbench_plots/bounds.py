"""An offline solver's bounds on the optimal value over time, and the gap between them."""

from pathlib import Path
from typing import Any

from . import style


def draw(data: dict[str, Any], folder: Path) -> None:
    history = data["history"]
    seconds = [point["seconds"] for point in history]
    look: dict[str, Any] = {"drawstyle": "steps-post", "marker": "o" if len(history) == 1 else ""}
    figure, (values, gaps) = style.panels(2)
    for index, (side, dashes) in enumerate((("upper", "--"), ("lower", "-"))):
        style.series(values, index, f"{side} bound", seconds, [point[side] for point in history],
                     linestyle=dashes, **look)
    values.set_ylabel("value of the start belief")

    widths = [point["upper"] - point["lower"] for point in history]
    style.series(gaps, 2, "gap", seconds, widths, linestyle="-.", **look)
    gaps.set_ylabel("upper less lower bound")
    if min(widths) > 0:
        gaps.set_yscale("log")

    for axes in (values, gaps):
        axes.set_xscale("log")
        axes.set_xlabel("seconds, loading included")
    figure.suptitle(style.plain(f"{data['solver']} on {data['domain']}", 90))
    style.save(figure, folder, "bounds",
               f"Threads: {data['threads']}. Stopped by: {data['stop_reason']}.")
