"""What 'fogbench analyze' found: a figure for each part that its results have."""

from pathlib import Path
from typing import Any

from . import style

Json = dict[str, Any]

MOST_VIEWS = 30
METHODS = {"first_visit": "direct, first visit", "every_visit": "direct, every visit",
           "td": "TD({:g})", "model_based": "model-based"}


def draw_discrepancy(data: Json, folder: Path) -> None:
    common = sorted(data["views"], key=lambda view: -view["visits"])[:MOST_VIEWS]
    views = [view for view in common if view["visits"] > 0]
    places = range(len(views))
    figure, (axes,) = style.panels(1)
    figure.set_size_inches(4.5, 1.2 + 0.16 * len(views))
    axes.hlines(places, [view["v"][0] for view in views], [view["v"][1] for view in views],
                color=style.GREY, linewidth=0.8)
    for side, lam in enumerate(data["lambdas"]):
        style.series(axes, side, f"λ = {lam:g}", [view["v"][side] for view in views], places,
                     linestyle="none", fillstyle="none" if side else "full")
    axes.set_yticks(places, [style.plain(view["name"][:40]) for view in views])
    axes.invert_yaxis()
    axes.set_xlabel("value at the TD(λ) fixed point")
    axes.set_title(style.plain(data["domain"]))
    style.save(figure, folder, "discrepancy",
               f"Discrepancy {data['discrepancy']:.4g}. Policy: {data['policy']}. "
               f"The {len(views)} most visited of {len(data['views'])} views, commonest first.")


def draw_mixture(data: Json, folder: Path) -> None:
    mixture = data["mixture"]
    figure, panels = style.panels(2)
    for index, (key, name) in enumerate((("value", "discounted return"),
                                         ("gain", "reward per step"))):
        axes, best = panels[index], mixture[key]["best"]
        chances, values = zip(*mixture[key]["curve"])
        style.series(axes, index, name, chances, values, marker="", linestyle=style.DASHES[index])
        axes.plot(best["p"], best["value"], "k*", markersize=6, label="maximum")
        axes.set_title(f"best {best['value']:.6g} at p = {best['p']:.4g}")
        axes.set_xlabel(style.plain(f"p, the chance of action {mixture['action']}"))
        axes.set_ylabel(name)
    figure.suptitle(style.plain(data["domain"], 90))
    style.save(figure, folder, "value-vs-p", "Exact values. One p serves every observation.")


def draw_memory(data: Json, folder: Path) -> None:
    rows, belief, memoryless = data["memory"], data["belief"], data["memoryless"]["value"]
    sizes = [row["states"] for row in rows]
    figure, (axes,) = style.panels(1)
    style.series(axes, 0, "best run", [1, *sizes], [memoryless, *(row["best"] for row in rows)])
    for index, (key, name) in enumerate((("polished", "mean"),
                                         ("unpolished", "mean before polishing")), 1):
        means, lows, highs = ([row[key][part] for row in rows] for part in ("mean", "low", "high"))
        if rows:
            style.series(axes, index, name, sizes, means, (lows, highs))
    axes.axhline(belief["lower"], color="black", linestyle="--", label="belief optimum")
    axes.axhspan(belief["lower"], belief["upper"], color="black", alpha=0.1, linewidth=0)
    axes.axhline(memoryless, color=style.GREY, linestyle=":", label="best memoryless")
    style.log_axis(axes, [1, *sizes])
    axes.set_xlabel("memory states")
    axes.set_ylabel("discounted return")
    axes.set_title(style.plain(data["domain"]))
    style.save(figure, folder, "value-vs-memory",
               f"Exact values, {data['first']} form. Bands are 95% intervals over runs, and in "
               "grey the bounds on the optimum.")


def draw_errors(data: Json, folder: Path) -> None:
    evaluation = data["evaluation"]
    points = evaluation["errors"]
    episodes = [point["episodes"] for point in points]
    kinds = {"stderr": "standard error"}
    if "domain" in data:
        kinds = {"error": "error against the closed form", **kinds}
    figure, panels = style.panels(len(kinds))
    for axes, (kind, title) in zip(panels, kinds.items()):
        sizes = [[point[method][kind] for point in points] for method in METHODS]
        for index, name in enumerate(METHODS.values()):
            style.series(axes, index, name.format(evaluation["lambda"]), episodes, sizes[index])
        known = [size for row in sizes for size in row if size is not None]
        if known and min(known) > 0:
            axes.set_yscale("log")
        style.log_axis(axes, episodes, style.count_text, 5)
        axes.set_xlabel("episodes")
        axes.set_ylabel(title)
    figure.suptitle(style.plain(data.get("domain") or data["trace"], 45 * len(kinds)))
    style.save(figure, folder, "error-vs-episodes",
               f"Root mean square over the {evaluation['over']}, weighted by their visits.")


def draw(data: Json, folder: Path) -> None:
    parts = {"views": draw_discrepancy, "mixture": draw_mixture, "memory": draw_memory,
             "evaluation": draw_errors}
    if not any(key in data for key in parts):
        raise KeyError("views")
    for key, draw_part in parts.items():
        if key in data:
            draw_part(data, folder)
