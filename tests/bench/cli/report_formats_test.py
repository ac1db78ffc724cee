"""What a report works out from rows with known answers, and how each format shows it."""

import csv
import json
import shutil
import subprocess
import unittest
from html.parser import HTMLParser
from typing import Any, Callable

from harness import CliTest, Json, rows_in

HOSTILE = "=SUM(A1);@x <script>alert(\"1\")</script> a|b [*_`] \\input{x} 9% $&#~^ -- λ 中"


class Page(HTMLParser):
    def __init__(self, text: str) -> None:
        super().__init__()
        self.tags: set[str] = set()
        self.texts: set[str] = set()
        self.addresses: list[str] = []
        self.feed(text)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, Any]]) -> None:
        self.tags.add(tag)
        self.addresses += [value for key, value in attrs if key in ("src", "href")]

    def handle_data(self, data: str) -> None:
        self.texts.add(data)


class Formats(CliTest):
    def play(self, solvers: str, budgets: str = '"4sims"') -> None:
        (self.folder / "study.toml").write_text(
            f'domains = "tiger"\nhorizon = 2\nepisodes = 8\nbelief = "particles:count=64"\n'
            f"budgets = [{budgets}]\nsolvers = [{solvers}]\n")
        self.call("run study.toml --out out")
        self.out = self.folder / "out"

    def rewrite(self, fields: Callable[[Json], Json]) -> None:
        rows = [json.dumps({**row, **fields(row)}) + "\n" for row in rows_in(self.out)]
        min(self.out.glob("*.jsonl")).write_text("".join(rows))

    def play_hostile(self) -> None:
        self.play(f'"pomcp:memory=1", {{ solver = "random", label = {json.dumps(HOSTILE)} }}')
        self.rewrite(lambda row: {"measures": {HOSTILE: 1}})
        self.call("report out --target 0")

    def test_the_budget_to_reach_a_return_is_interpolated_and_never_extrapolated(self) -> None:
        self.play('"random"', '"1000sims", "10sims", "100sims"')
        self.rewrite(lambda row: {"discounted_return": len(row["budget"]) + row["episode"] % 2})
        words = "report out --target 7 --target tiger=2 --target 9"
        between, below, above = self.result(words)["targets"]  # The means are 6.5, 7.5 and 8.5.
        self.assertAlmostEqual(between["budget"], 10 ** 1.5)
        self.assertTrue(10 < between["budget_low"] < between["budget"] < between["budget_high"])
        self.assertEqual((below["budget"], above["budget"]), (10, None))
        for text in ("31.6 sims", "10 sims or less", "over 1k sims"):
            self.assertIn(text, self.call(words)[0])
        self.assert_refused("report out --target tag=1", "no domain 'tag'", "'tiger'")
        self.assert_refused("report out --target high", "such as 18.5")
        self.call("report out")
        self.assertFalse((self.out / "tables/targets.tex").exists())

    def test_a_baseline_makes_the_family_smaller(self) -> None:
        self.play('"random", "pomcp:memory=1", "pomcp:memory=1,batch=1"')
        self.rewrite(lambda row: {"discounted_return": row["episode"] ** 2 - row["cell"]})
        self.assertEqual(self.result("report out")["corrected_for"], 3)
        summary = self.result("report out --baseline random")
        self.assertEqual([(pair["cell"], pair["against"], pair["mean"], pair["differs"])
                          for pair in summary["comparisons"]],
                         [(1, "random", -1, True), (2, "random", -2, True)])
        self.assertEqual(summary["corrected_for"], 2)
        self.assertEqual([cell["among_best"] for cell in summary["cells"]], [True, False, False])
        self.assert_refused("report out --baseline despot", "no solver 'despot'", "'random'")

    def test_measures_are_shown_and_plotted_against_a_swept_option(self) -> None:
        self.play('"random", "pomcp:memory=1,batch=8", "pomcp:batch=1,memory=1", "pomcp:memory=1"')
        self.rewrite(lambda row: {"measures": {"asks": 3, "trust[1]": 1} if row["episode"] < 2
                                  else {}})
        summary = self.result("report out")
        self.assertEqual(summary["cells"][0]["measures"]["asks"]["mean"], 0.75)
        (sweep,) = summary["sweeps"]
        self.assertEqual(sweep["lines"], [{"domain_label": "tiger", "values": [1, 8, 64],
                                           "solver_label": "pomcp:memory=1", "cells": [2, 1, 3]}])
        del self.environment["FOGBENCH_PYTHON"]
        table = self.call("report out")[0]
        self.assertIn("0.75 [", table)
        self.assertNotIn("trust[1]", table)
        self.assertIn("<!-- asks -->", (self.out / "return-vs-solver-batch.svg").read_text())

    def test_names_stay_text(self) -> None:
        self.play_hostile()
        page = Page((self.out / "report.html").read_text())
        self.assertIn(HOSTILE, page.texts)
        self.assertNotIn("script", page.tags)
        self.assertTrue(all(address.startswith(("#", "data:")) for address in page.addresses))

        cells = list(csv.DictReader(self.call("report out --format csv")[0].splitlines()))
        self.assertEqual(cells[1]["solver_label"], "'" + HOSTILE.replace(";", ";'"))
        self.assertEqual(float(cells[1]["mean"]), self.result("report out")["cells"][1]["mean"])

        markdown = self.call("report out --format markdown")[0]
        self.assertIn(r'\<script\>alert("1")\</script\> a\|b \[\*\_\`\] \\input\{x\}', markdown)
        latex = self.call("report out --format latex")[0]
        self.assertIn(r"\textbackslash{}input\{x\} 9\% \$\&\#", latex)

    @unittest.skipUnless(shutil.which("pdflatex"), "pdflatex is not installed")
    def test_the_latex_compiles(self) -> None:
        self.play_hostile()
        ended = subprocess.run(["pdflatex", "-halt-on-error", "-draftmode", "report.tex"],
                               cwd=self.out, capture_output=True, stdin=subprocess.DEVNULL)
        self.assertEqual(ended.returncode, 0, ended.stdout[-2000:])

    def test_a_users_own_file_is_not_written_over(self) -> None:
        self.play('"random"')
        (self.folder / "report.tex").write_text("My paper")
        self.assertIn("report.tex is in the way", self.call("report out --out .")[1])
        self.assertEqual((self.folder / "report.tex").read_text(), "My paper")
