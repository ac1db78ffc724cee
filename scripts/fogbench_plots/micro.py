"""Rates from fogbench-micro's Google Benchmark JSON: a figure for each family of benchmarks.

A name reads family/variant/key:value/..., with "lanes" or "plain" somewhere among the words.
"""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Optional

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from . import style

RATES = {"items_per_second": ("", "Million items per second", 1e6),
         "bytes_per_second": ("-bytes", "Gigabytes per second", 1e9)}
SETTING = re.compile(r"([a-z_]+):(-?[0-9.]+(?:e[-+]?[0-9]+)?)")
# What Google Benchmark adds to a name to say how it was timed.
TIMING = re.compile(r"(real|manual|process)_time|(min_time|min_warmup_time|iterations|repeats):.*")


@dataclass
class Benchmark:
    family: str
    variant: str
    plain: bool
    settings: dict[str, float]
    rate: float
    deviation: Optional[float]


def read_benchmarks(runs: list[dict[str, Any]], counter: str, unit: float) -> list[Benchmark]:
    benchmarks = []
    measured = (run for run in runs if counter in run and not run.get("error_occurred"))
    for name, repeats in style.grouped(measured, lambda run: run["run_name"]).items():
        family, *words = (word for word in name.split("/") if not TIMING.fullmatch(word))
        matches = [SETTING.fullmatch(word) for word in words]
        variant = [word for word, match in zip(words, matches)
                   if not match and word not in ("lanes", "plain")]
        figures = {run.get("aggregate_name"): run[counter] / unit for run in repeats}
        benchmarks.append(Benchmark(
            family, " ".join(variant), "plain" in words,
            {match[1]: float(match[2]) for match in matches if match},
            figures["median" if "median" in figures else None], figures.get("stddev")))
    return benchmarks


def swept_key(group: list[Benchmark]) -> Optional[str]:
    """The first setting that all of them have, and that takes several values."""
    for key in group[0].settings:
        values = {benchmark.settings.get(key) for benchmark in group}
        if None not in values and len(values) > 1:
            return key
    return None


def settings_text(benchmark: Benchmark, without: Optional[str] = None) -> str:
    return ", ".join(f"{key} {style.count_text(value)}"
                     for key, value in benchmark.settings.items() if key != without)


def draw_sweep(axes: Axes, group: list[Benchmark], key: str, looks: list[str]) -> None:
    lines = style.grouped(group, lambda one: (settings_text(one, key), one.plain))
    for (others, plain), line in lines.items():
        if others not in looks:
            looks.append(others)
        line.sort(key=lambda one: one.settings[key])
        band = ([one.rate - (one.deviation or 0) for one in line],
                [one.rate + (one.deviation or 0) for one in line])
        name = ", ".join(filter(None, ["plain loop" if plain else "fogbench", others]))
        look = {"linestyle": "--", "markerfacecolor": "white"} if plain else {}
        style.series(axes, looks.index(others), name, [one.settings[key] for one in line],
                     [one.rate for one in line], band, **look)
    values = [one.settings[key] for one in group]
    if min(values) > 0:
        style.log_axis(axes, values, style.count_text, most=6)
    axes.set_ylim(bottom=0)
    axes.set(xlabel=key.capitalize(), title=style.plain(f"{group[0].family} {group[0].variant}"))


def sweeps_figure(sweeps: list[tuple[str, list[Benchmark]]], label: str) -> Figure:
    figure, panels = style.panels(len(sweeps), columns=2 if len(sweeps) <= 4 else 3)
    looks: list[str] = []
    for axes, (key, group) in zip(panels, sweeps):
        draw_sweep(axes, group, key, looks)
        axes.set_ylabel(label)
    return figure


def bars_figure(group: list[Benchmark], label: str) -> Figure:
    figure = Figure((2 * style.PANEL_INCHES[0], 0.8 + 0.2 * len(group)), constrained_layout=True)
    axes = figure.add_subplot()
    bars = axes.barh(range(len(group)), [one.rate for one in group],
                     xerr=[one.deviation or 0 for one in group],
                     color=["#bbbbbb" if one.plain else style.COLOURS[0] for one in group])
    axes.bar_label(bars, [f"{one.rate:.4g}" for one in group], padding=3, fontsize=7)
    names = ([one.variant, settings_text(one), "(plain loop)" * one.plain] for one in group)
    axes.set_yticks(range(len(group)),
                    [style.plain(" ".join(filter(None, name)), 90) for name in names])
    axes.set(xlabel=label, title=style.plain(group[0].family), ylim=(len(group) - 0.5, -0.5))
    axes.grid(False, axis="y")
    return figure


def draw_family(family: list[Benchmark], label: str, folder: Path, suffix: str) -> None:
    variants = style.grouped(family, lambda one: one.variant).values()
    sweeps = [(key, group) for group in variants if (key := swept_key(group))]
    singles = [one for group in variants if not swept_key(group) for one in group]
    name = "micro-" + re.sub(r"[^\w-]", "_", family[0].family) + suffix
    repeated = any(one.deviation is not None for one in family)
    note = "Medians of the repetitions, ± one standard deviation." if repeated else "Single runs."
    if sweeps:
        style.save(sweeps_figure(sweeps, label), folder, name, note)
    if singles:
        style.save(bars_figure(singles, label), folder, name + "-bars" * bool(sweeps), note)


def draw(report: dict[str, Any], folder: Path) -> None:
    if not any(counter in run for run in report["benchmarks"] for counter in RATES):
        raise ValueError("no benchmark in it has a rate")
    for counter, (suffix, label, unit) in RATES.items():
        benchmarks = read_benchmarks(report["benchmarks"], counter, unit)
        for family in style.grouped(benchmarks, lambda one: one.family).values():
            draw_family(family, label, folder, suffix)
