"""The example plug-in is loaded however it is named, and one that does not fit is refused."""

import json
import shutil

from harness import BUILD, CliTest, rows_in

EVAL = "eval docking flat-search --budget 64sims --belief particles:count=256 --out out"
STAMP = b"fogbench stamp, built for:"
VERSION_OFFSET, LANES_OFFSET = 32, 92


class Plugins(CliTest):
    def setUp(self) -> None:
        super().setUp()
        self.plugin = self.folder / "mine.so"
        shutil.copy(BUILD / "examples/example.so", self.plugin)

    def overwrite_stamp(self, offset: int, new: bytes) -> None:
        content = self.plugin.read_bytes()
        start = content.index(STAMP) + offset
        self.plugin.write_bytes(content[:start] + new + content[start + len(new):])

    def test_a_study_names_it_from_its_own_folder(self) -> None:
        (self.folder / "paper").mkdir()
        (self.folder / "paper/study.toml").write_text("""
            plugins = "../mine.so"
            domains = ["docking", "docking-lanes"]
            solvers = ["flat-search:depth=40", "random"]
            belief = "particles:count=256"
            budgets = "512sims"
            episodes = 40""")
        cells = self.result("run paper/study.toml --out out --plugin mine.so")["cells"]
        plain, plain_random, lanes, lanes_random = (cell["mean"] for cell in cells)
        self.assertGreater(min(plain, lanes), plain_random + 10)
        self.assertAlmostEqual(plain_random, lanes_random, 3)
        record, = json.loads((self.folder / "out/manifest.json").read_text())["plugins"]
        self.assertEqual((record["domains"], record["solvers"]),
                         (["docking", "docking-lanes"], ["flat-search"]))

    def test_resuming_finds_it_but_a_report_does_not_need_it(self) -> None:
        self.call(f"{EVAL} --episodes 2 --plugin mine.so")
        self.call(f"{EVAL} --episodes 3")
        self.plugin.rename(self.folder / "moved.so")
        self.call("report out")
        self.assert_refused(f"{EVAL} --episodes 4", "mine.so", "--plugin")
        self.call(f"{EVAL} --episodes 4 --plugin moved.so")
        self.call(f"{EVAL} --episodes 5")
        self.assertEqual([row["episode"] for row in rows_in(self.folder / "out")], list(range(5)))

    def test_rows_from_a_rebuilt_plugin_are_not_pooled_silently(self) -> None:
        self.assertNotIn("builds", self.call(f"{EVAL} --episodes 2 --plugin mine.so")[0])
        self.plugin.write_bytes(self.plugin.read_bytes() + b"\0")
        table, errors = self.call(f"{EVAL} --episodes 3")
        self.assertIn("has changed", errors)
        self.assertIn("2 different builds", table)

    def test_one_for_another_version_is_refused(self) -> None:
        self.overwrite_stamp(VERSION_OFFSET, b"0.0.7\0")
        self.assert_refused("list --plugin mine.so", "mine.so was built for fogbench 0.0.7, and")

    def test_one_for_another_simd_target_is_refused(self) -> None:
        self.overwrite_stamp(LANES_OFFSET, b"\x40")
        self.assert_refused("list --plugin mine.so", "built for a SIMD target of 64 lanes")

    def test_other_files_are_refused(self) -> None:
        (self.folder / "mine.cpp").write_text("int main() {}")
        self.assert_refused("list --plugin mine.cpp", "not a fogbench plug-in")
        self.assert_refused("list --plugin none.so", "none.so", "No such file")

    def test_a_name_in_use_is_refused(self) -> None:
        (self.folder / "other.so").write_bytes(self.plugin.read_bytes() + b"\0")
        self.assert_refused("list --plugin mine.so --plugin other.so", "'docking'", "already")
