"""scripts/plot on the output of other programs: Google Benchmark and perf."""

import json
import subprocess
import sys

from harness import ROOT, CliTest

PERF_SCRIPT = """\
       300
\t  1a2b fogbench::Rules<fogbench::Simd<2ul> >::step(int)
\t  1a00 main

       100
\t  1a00 main

"""


class Plot(CliTest):
    def plot(self, kind: str, file: str) -> "subprocess.CompletedProcess[str]":
        return subprocess.run([ROOT / "scripts/plot", kind, file], cwd=self.folder, text=True,
                              capture_output=True)

    def test_microbenchmarks_become_sweeps_and_bars(self) -> None:
        names = [f"resample/systematic/{kind}/particles:{count}/spread:0/real_time"
                 for kind in ("lanes", "plain") for count in (1024, 65536)]
        names.append("step/rocksample:size=11,rocks=11/lanes")
        runs = [{"run_name": name, "items_per_second": 123e6} for name in names]
        (self.folder / "micro.json").write_text(json.dumps({"benchmarks": runs}))
        self.assertEqual(self.plot("micro", "micro.json").returncode, 0)
        for family, labels in (("resample", ["plain loop, spread 0", "Particles", "65.5k"]),
                               ("step", ["rocksample:size=11,rocks=11", "123"])):
            self.assert_plots(self.folder, f"micro-{family}")
            # Matplotlib's SVG keeps each text in a comment beside its outlines.
            drawing = (self.folder / f"micro-{family}.svg").read_text()
            for label in labels:
                self.assertIn(f"<!-- {label} -->", drawing)

    def test_a_domains_marks_are_drawn_by_name(self) -> None:
        study = ('episodes = 3\nbudgets = "1sims"\nsolvers = "random"\n[[domains]]\n'
                 'domain = "tiger"\nmarks = { "Best known" = 19.37, Listening = %s }\n')
        (self.folder / "study.toml").write_text(study % '"low"')
        self.assert_refused("run study.toml --out rows", "study.toml:6", "'Listening'")
        (self.folder / "study.toml").write_text(study % "-20")
        self.call("run study.toml --out rows")
        self.assertEqual(self.plot("returns", "rows/summary.json").returncode, 0)
        drawing = (self.folder / "rows/return-vs-budget.svg").read_text()
        self.assertIn("<!-- Best known: 19.37 -->", drawing)
        self.assertIn("<!-- Listening: -20 -->", drawing)

    def test_samples_become_hot_spots_and_a_flame_graph(self) -> None:
        script = ROOT / "scripts/fold_stacks.py"
        subprocess.run([sys.executable, script, self.folder, "cycles", "$"],
                       input=PERF_SCRIPT, text=True, check=True)
        lines = (self.folder / "hot-spots.txt").read_text().splitlines()
        self.assertEqual([line.split() for line in lines[1:]],
                         [["75.0%", "75.0%", "Rules::step"], ["25.0%", "100.0%", "main"]])
        self.assertEqual(self.plot("flame", "stacks.json").returncode, 0)
        self.assert_plots(self.folder, "flame-graph")

    def test_another_kind_of_file_is_refused(self) -> None:
        (self.folder / "other.json").write_text('{"cells": []}')
        ended = self.plot("micro", "other.json")
        self.assertEqual(ended.returncode, 2)
        self.assertIn("does not hold 'micro' results", ended.stderr)
