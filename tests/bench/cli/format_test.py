"""The result format: the stored sample still resumes, and the docs name every key."""

import json
import shutil

from harness import BUILD, ROOT, CliTest, rows_in


class OldFolder(CliTest):
    program = "fogbench-faulty"

    def test_the_sample_can_be_extended(self) -> None:
        out = self.folder / "out"
        shutil.copytree(ROOT / "tests/bench/results-v1", out)
        before = rows_in(out)
        self.call("eval tiger random faulty:chance=0.15 --budget 1ms --horizon 3 --episodes 6 "
                  "--out out")
        after = rows_in(out)
        self.assertEqual([row for row in after if row["episode"] < 5], before)
        self.assertEqual([row["cell"] for row in after if row["episode"] == 5], [0, 1])


class Keys(CliTest):
    def test_each_is_documented(self) -> None:
        (self.folder / "study.toml").write_text("""
            domains = { domain = "docking", sweep.fog = 1 }
            solvers = "random"
            budgets = "1sims"
            episodes = 1""")
        self.call("run study.toml --out out --plugin", str(BUILD / "examples/example.so"))
        out = self.folder / "out"
        manifest = json.loads((out / "manifest.json").read_text())
        run, = (json.loads(file.read_text()) for file in out.glob("runs/*"))
        cell, = manifest["cells"]
        page = (ROOT / "docs/studies.md").read_text().partition("## The result folder")[2]
        for part in (manifest, manifest["build"], manifest["host"], manifest["plugins"][0], cell,
                     cell["resolved"], cell["sweep"], run, *rows_in(out)):
            self.assertEqual([key for key in part if f"`{key}`" not in page], [])
