"""Speedup, efficiency, contention and return against threads, from scale.json."""

from pathlib import Path
from typing import Any

from matplotlib.axes import Axes
from matplotlib.ticker import NullLocator, PercentFormatter

from . import returns, style

Json = dict[str, Any]

COUNTERS = {"failed_swaps": "Failed swaps", "merges": "Merges", "wasted_nodes": "Wasted nodes"}
GUIDE = {"color": style.GREY, "linestyle": ":", "linewidth": 1}


def column(points: list[Json], key: str) -> list[Any]:
    return [point[key] for point in points]


class Plotter:
    def __init__(self, results: Json, folder: Path) -> None:
        self.results = results
        self.folder = folder
        self.names = ["tree", "root", "locked", "leaf"]  # A scheme looks the same in every figure.

    def look(self, name: str) -> int:
        if name not in self.names:
            self.names.append(name)
        return self.names.index(name)

    def machine_note(self) -> str:
        host = self.results["host"]
        placement = "pinned" if self.results["pinned"] else "placed by the system"
        return (f"{host['cpu_model']}, {host['usable_cores']} cores, "
                f"{self.results['build']['simd_target']}; threads {placement}.")

    def title(self, family: str) -> str:
        if family == "search":
            return style.plain(f"{self.results['solver']} on {self.results['domain']}")
        return style.plain(f"Particle filters on {self.results['filter_domain']}")

    def thread_axis(self, axes: Axes, counts: list[int]) -> None:
        style.log_axis(axes, counts)
        axes.set_xlabel("Threads")
        for boundary in self.results["boundaries"]:
            if boundary["threads"] < max(counts):
                axes.axvline(boundary["threads"], color=style.GREY, linewidth=0.6)
                axes.annotate(boundary["beyond"], (boundary["threads"], 0), (2, 3),
                              xycoords=("data", "axes fraction"), textcoords="offset points",
                              rotation=90, ha="left", va="bottom", fontsize=6, color=style.GREY)

    def curve(self, axes: Axes, curve: Json, key: str) -> None:
        points = curve["points"]
        threads = column(points, "threads")
        band = (column(points, f"{key}_low"), column(points, f"{key}_high")
                ) if f"{key}_low" in points[0] else None
        look = self.look(curve["name"])
        style.series(axes, look, curve["name"], threads, column(points, key), band)
        for point in points:
            if point["full_arena"] and point[key] is not None:
                axes.plot(point["threads"], point[key], "kx", markersize=8, label="full arena")
        if key == "speedup" and curve["law"]:
            style.series(axes, look, "", threads, column(points, "fitted"), marker="",
                         linestyle="--", linewidth=0.8)
            axes.plot([], [], "k--", linewidth=0.8, label="fitted law")

    def speed(self, scaling: str, curves: list[Json]) -> None:
        groups = style.grouped(curves, lambda curve: self.title(curve["family"]))
        figure, panels = style.panels(2 * len(groups))
        for speedup, efficiency, (title, group) in zip(panels[::2], panels[1::2], groups.items()):
            counts = column(group[0]["points"], "threads")
            for curve in group:
                self.curve(speedup, curve, "speedup")
                self.curve(efficiency, curve, "efficiency")
            speedup.plot(counts, counts, label="ideal", **GUIDE)
            efficiency.plot(counts, [1] * len(counts), label="ideal", **GUIDE)
            speedup.set(title=title, ylabel="Speedup over the best serial run", yscale="log")
            low, high = speedup.get_ylim()
            steps = (1, 1.25, 1.5, 1.75) if high / low < 5 else (1,)
            ticks = [step * 2 ** power for power in range(-8, 11) for step in steps]
            ticks = [tick for tick in ticks if low <= tick <= high]
            speedup.set_yticks(ticks, [f"{tick:.4g}×" for tick in ticks])
            speedup.yaxis.set_minor_locator(NullLocator())
            efficiency.set(title=title, ylabel="Efficiency (speedup per thread)", ylim=(0, None))
            efficiency.yaxis.set_major_formatter(PercentFormatter(1))
            self.thread_axis(speedup, counts)
            self.thread_axis(efficiency, counts)
        work = "fixed work" if scaling == "strong" else "work in proportion to threads"
        style.save(figure, self.folder, f"{scaling}-scaling",
                   f"{scaling.capitalize()} scaling: {work}. Medians of {self.results['rounds']} "
                   f"interleaved rounds; bands are 95% intervals. {self.machine_note()}")

    def contention(self, curves: list[Json]) -> None:
        figure, panels = style.panels(len(COUNTERS), columns=3)
        figure.set_size_inches(2 * style.PANEL_INCHES[0], 2.2)
        for axes, (key, title) in zip(panels, COUNTERS.items()):
            for curve in curves:
                self.curve(axes, curve, key)
            axes.set(title=title, ylabel="Per 1,000 simulations", ylim=(0, None))
            self.thread_axis(axes, column(curves[0]["points"], "threads"))
        style.save(figure, self.folder, "contention", self.machine_note())

    def return_lines(self, axes: Axes, cells: list[Json], key: str) -> None:
        """Each scheme's line starts from the serial cell, whose level runs across the plot."""
        serial, *parallel = cells
        for scheme, line in style.grouped(parallel, scheme_of).items():
            returns.return_series(axes, self.look(scheme), scheme, [serial, *line], key)
        if serial["mean"] is not None:
            axes.axhline(serial["mean"], label="serial", **GUIDE)
        axes.set(title=self.title("search"), ylabel="Discounted return")

    def return_against_threads(self, summary: Json) -> None:
        cells = summary["cells"]
        figure, (axes,) = style.panels(1)
        self.return_lines(axes, cells, "threads")
        self.thread_axis(axes, column(cells, "threads"))
        axes.set_xlabel(f"Threads, at {style.duration_text(cells[0]['budget_amount'])} a decision")
        style.save(figure, self.folder, "return-vs-threads", returns.caption(summary))

    def return_against_workers(self, summary: Json) -> None:
        cells = [{**cell, "workers": cell["resolved"]["solver"]["options"]["interleave"]}
                 for cell in summary["cells"] if cell["threads"] == 1]
        cells[0]["workers"] = 1
        figure, (axes,) = style.panels(1)
        self.return_lines(axes, cells, "workers")
        real = [cell for cell in summary["cells"] if cell["threads"] > 1]
        for place, cell in enumerate(real, 1):
            # Set a little aside, so that the bars do not hide each other.
            beside = {**cell, "workers": cell["threads"] * 1.08 ** place}
            returns.return_series(axes, self.look(scheme_of(cell)),
                                  f"{scheme_of(cell)}, 2 real threads", [beside], "workers",
                                  linestyle="none", markerfacecolor="white", markersize=4.5)
        style.log_axis(axes, column(cells, "workers"))
        axes.set_xlabel(f"Simulated workers, sharing {cells[0]['budget_amount']:,.0f} simulations")
        style.save(figure, self.folder, "return-vs-simulated-workers",
                   "Simulated: the workers take turns on one thread, which shows search quality, "
                   f"not cache contention. {returns.caption(summary)}")


def scheme_of(cell: Json) -> str:
    return str(cell["resolved"]["solver"]["options"]["parallel"])


def draw(results: Json, folder: Path) -> None:
    plotter = Plotter(results, folder)
    curves = [curve for curve in results["speed"] if curve["name"] != "serial"]
    for scaling, group in style.grouped(curves, lambda curve: curve["scaling"]).items():
        plotter.speed(scaling, group)
    searches = [curve for curve in curves
                if (curve["family"], curve["scaling"]) == ("search", "strong")]
    if searches:
        plotter.contention(searches)
    if "return" in results:
        plotter.return_against_threads(results["return"])
    if "simulated" in results:
        plotter.return_against_workers(results["simulated"])
