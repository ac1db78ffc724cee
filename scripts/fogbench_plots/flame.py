"""A flame graph, from the stacks.json of scripts/profile: callees stand on their callers."""

import zlib
from pathlib import Path
from typing import Any, Iterator, NamedTuple

from matplotlib.figure import Figure

from . import style

WIDTH_INCHES = 10
ROW_INCHES = 0.17
LETTERS_ACROSS = 175
NARROWEST_PERCENT = 0.1


class Box(NamedTuple):
    name: str
    depth: int
    left: float
    width: float


def boxes(stacks: list[dict[str, Any]], depth: int, left: float, scale: float) -> Iterator[Box]:
    """The frames at this depth of stacks that share all frames below it, and all above them."""
    deeper = (stack for stack in stacks if len(stack["frames"]) > depth)
    for name, group in sorted(style.grouped(deeper, lambda stack: stack["frames"][depth]).items()):
        width = scale * sum(stack["weight"] for stack in group)
        if width >= NARROWEST_PERCENT:
            yield Box(name, depth, left, width)
            yield from boxes(group, depth + 1, left, scale)
        left += width


def draw(profile: dict[str, Any], folder: Path) -> None:
    stacks = profile["stacks"]
    shown = list(boxes(stacks, 0, 0, 100 / sum(stack["weight"] for stack in stacks)))
    rows = 1 + max(box.depth for box in shown)
    figure = Figure((WIDTH_INCHES, 0.8 + ROW_INCHES * rows), constrained_layout=True)
    axes = figure.add_subplot()
    # Colour only tells neighbours apart; a function keeps its own from one graph to the next.
    colours = [style.COLOURS[zlib.crc32(box.name.encode()) % 6] + "70" for box in shown]
    axes.barh([box.depth for box in shown], [box.width for box in shown], 1,
              [box.left for box in shown], color=colours, edgecolor="white", linewidth=0.5)
    for box in shown:
        room = int(box.width / 100 * LETTERS_ACROSS) - 1
        if room >= 4:
            name = box.name if len(box.name) <= room else box.name[:room - 1] + "…"
            axes.text(box.left + 0.2, box.depth, style.plain(name, room), va="center",
                      fontsize=6.5, family="monospace", in_layout=False)
    axes.set(xlim=(0, 100), ylim=(-0.5, rows - 0.5), yticks=[],
             title=style.plain(profile["title"], 120),
             xlabel=f"Share of {profile['event']} samples (%), in the order of names, not of time")
    axes.grid(False)
    style.save(figure, folder, "flame-graph")
