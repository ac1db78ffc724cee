"""Reports on a stored sample of format version 1, which every later fogbench must still read."""

import base64
import math
import shutil
import statistics

from harness import ROOT, CliTest, rows_in

T_975_WITH_4_DEGREES = 2.776445  # From a table of Student's t.


class Report(CliTest):
    def setUp(self) -> None:
        super().setUp()
        self.out = self.folder / "out"
        shutil.copytree(ROOT / "tests/bench/results-v1", self.out)

    def edit(self, pattern: str, old: str, new: str) -> None:
        file = min(self.out.glob(pattern))
        self.assertIn(old, file.read_text())
        file.write_text(file.read_text().replace(old, new))

    def test_statistics_agree_with_pythons(self) -> None:
        cells = self.result("report out")["cells"]
        self.assertEqual([cell["failed"] > 0 for cell in cells], [False, True])
        for cell in cells:
            rows = [row for row in rows_in(self.out) if row["cell"] == cell["id"]]
            worst = -100 * (1 + 0.95 + 0.95 ** 2)
            returns = [worst if row["failed"] else row["discounted_return"] for row in rows]
            error = statistics.stdev(returns) / math.sqrt(5)
            self.assertAlmostEqual(cell["mean"], statistics.mean(returns), 3)
            self.assertAlmostEqual(cell["stderr"], error, 3)
            self.assertAlmostEqual(min(cell["ci95_high"] - cell["mean"],
                                       cell["mean"] - cell["ci95_low"]),
                                   T_975_WITH_4_DEGREES * error, 3)
            times = [time / 1e9 for row in rows for time in row.get("decision_nanoseconds", [])]
            self.assertAlmostEqual(cell["decision_seconds_mean"] / statistics.mean(times), 1, 5)
            self.assertAlmostEqual(cell["decision_seconds_p99"] / max(times), 1, 5)

    def test_new_rows_still_have_every_field_of_the_sample(self) -> None:
        self.call("eval tiger random --budget 1ms --episodes 1 --out new")
        self.assertLessEqual(set(rows_in(self.out)[0]), set(rows_in(self.folder / "new")[0]))

    def test_labels_stay_text_in_the_plots(self) -> None:
        del self.environment["FOGBENCH_PYTHON"]
        self.edit("manifest.json", '"solver_label": "random"', r'"solver_label": "_$\\bad{$ <b>"')
        self.call("report out --out plots")
        self.assert_plots(self.folder / "plots", "return-vs-budget")
        drawing = (self.folder / "plots/return-vs-budget.svg").read_bytes()
        self.assertIn(b"&lt;b&gt;", drawing)
        self.assertIn(base64.b64encode(drawing), (self.folder / "plots/report.html").read_bytes())

    def test_a_copied_row_counts_once(self) -> None:
        expected = self.result("report out")
        shutil.copy(min(self.out.glob("*.jsonl")), self.out / "episodes-copy.jsonl")
        self.assertEqual(self.result("report out"), expected)

    def test_unlike_cpus_are_not_pooled_silently(self) -> None:
        self.edit("runs/*.json", '"cpu_model": "', '"cpu_model": "Not ')
        self.assertIn("unlike CPUs", self.call("report out")[0])
        for file in ("report.html", "report.md", "report.tex", "tables/returns.tex"):
            self.assertIn("unlike CPUs", (self.out / file).read_text())
        cell = self.result("report out")["cells"][0]
        self.assertTrue(cell["unlike_cpus"])
        self.assertEqual({part["cpu_model"]: part["episodes"] for part in cell["by_cpu"]},
                         {"AMD EPYC": 3, "Not AMD EPYC": 2})

    def test_cpus_of_one_name_are_told_apart_by_their_ids(self) -> None:
        for generation, run in enumerate(sorted(self.out.glob("runs/*.json"))):
            self.edit(f"runs/{run.name}", '"cpu_model"', f'"cpu_id": "{generation}", "cpu_model"')
            self.assertEqual("unlike CPUs" in self.call("report out")[0], generation == 1)

    def test_a_damaged_row_is_named(self) -> None:
        self.edit("*.jsonl", '"episode":2,', '"episode":2')
        self.assert_refused("report out", "episodes-1-of-2.jsonl:2:")

    def test_a_newer_format_is_refused(self) -> None:
        self.edit("manifest.json", '"format_version": 1', '"format_version": 2')
        self.assert_refused("report out", "format version 2")
