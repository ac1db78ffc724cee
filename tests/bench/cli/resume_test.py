"""However a study is stopped, divided or extended, its folder ends up with each episode once."""

import os
import resource
import signal
import subprocess
from typing import Any

from harness import CliTest, outcomes_in

STUDY = """
domains = ["tiger"]
solvers = ["random", "faulty:fault=slow,chance=0.1"]
budgets = ["1sims"]
episodes = 30
horizon = 3
"""
RUN = "run study.toml --out out"


def as_in_a_terminal() -> None:
    os.setpgid(0, 0)
    signal.signal(signal.SIGINT, signal.SIG_DFL)


class Resume(CliTest):
    program = "fogbench-faulty"

    def setUp(self) -> None:
        super().setUp()
        self.out = self.folder / "out"
        self.write(STUDY)

    def write(self, study: str) -> None:
        (self.folder / "study.toml").write_text(study)

    def assert_as_one_run(self) -> None:
        self.call("run study.toml --out whole --jobs 8")
        self.assertEqual(outcomes_in(self.out), outcomes_in(self.folder / "whole"))

    def rows_written(self) -> int:
        return sum(file.read_text().count("\n") for file in self.out.glob("*.jsonl"))

    def start_and_suspend(self, words: str) -> "subprocess.Popen[str]":
        before = self.rows_written()
        process = self.start(f"{words} --jobs 1", preexec_fn=as_in_a_terminal)
        self.wait_until(lambda: self.rows_written() > before)
        os.killpg(process.pid, signal.SIGSTOP)
        # A worker that is being forked could take a stop and a continue in the wrong order.
        os.waitid(os.P_PID, process.pid, os.WSTOPPED | os.WEXITED | os.WNOWAIT)
        return process

    def test_after_signals(self) -> None:
        self.write(STUDY.replace("30", "60"))
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGKILL):
            process = self.start_and_suspend(RUN)
            os.killpg(process.pid, number)
            os.killpg(process.pid, signal.SIGCONT)
            # This returns only once the workers, which share the pipes, have gone too.
            process.communicate()
            self.assertEqual(process.returncode, -number)
        self.assertIn("Unfinished", self.call("report out")[0])
        self.call(f"{RUN} --jobs 8")
        self.assert_as_one_run()

    def test_after_a_full_disk(self) -> None:
        def limit_files() -> None:
            resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))

        _, errors = self.call(RUN, status=1, preexec_fn=limit_files)
        self.assertIn("same command resumes", errors)
        self.assertTrue(0 < len(outcomes_in(self.out)) < 60)
        self.call(RUN)
        self.assert_as_one_run()

    def test_after_a_row_was_cut_short(self) -> None:
        self.call(RUN)
        rows, = self.out.glob("*.jsonl")
        for lost_bytes, whole_rows in ((1, 60), (50, 59)):
            os.truncate(rows, rows.stat().st_size - lost_bytes)
            cells = self.result("report out")["cells"]
            self.assertEqual(sum(cell["episodes"] for cell in cells), whole_rows)
            self.call(RUN)
            self.assertEqual(self.rows_written(), 60)
        self.assert_as_one_run()

    def test_a_row_cut_short_goes_when_the_study_is_divided_anew(self) -> None:
        self.call(f"{RUN} --shard 1/2")
        rows, = self.out.glob("*.jsonl")
        os.truncate(rows, rows.stat().st_size - 50)
        self.call(RUN)
        self.assert_as_one_run()

    def test_more_episodes_and_a_new_solver_extend_it(self) -> None:
        self.write(STUDY.replace(', "faulty:fault=slow,chance=0.1"', "").replace("30", "10"))
        self.call(RUN)
        first_rows = (self.out / "episodes-1-of-1.jsonl").read_text()
        self.write(STUDY)
        self.call(RUN)
        self.assertTrue((self.out / "episodes-1-of-1.jsonl").read_text().startswith(first_rows))
        self.assert_as_one_run()

    def test_a_conflicting_study_is_refused_and_changes_nothing(self) -> None:
        def contents() -> dict[Any, bytes]:
            return {file: file.read_bytes() for file in self.out.rglob("*.*")}

        self.call(RUN)
        before = contents()
        for study, cause in ((STUDY + "seed = 1", "the seed was 0 and is now 1"),
                             (STUDY.replace("horizon = 3", "horizon = 4"), "horizon"),
                             (STUDY.replace("tiger", "tag"), "on tiger"),
                             (STUDY.replace("30", "29"), "only 29")):
            self.write(study)
            self.assert_refused(RUN, "another study", cause)
            self.assertEqual(contents(), before)

    def test_changed_rules_are_refused(self) -> None:
        self.call(RUN)
        manifest = self.out / "manifest.json"
        manifest.write_text(manifest.read_text().replace('"version": 1,', '"version": 0,', 1))
        self.assert_refused(RUN, "version was 0 and is now 1")

    def test_shards_share_a_folder_but_not_a_shard(self) -> None:
        first = self.start_and_suspend(f"{RUN} --shard 1/2")
        self.assert_refused(f"{RUN} --shard 1/2", "already writing shard 1/2")
        self.assert_refused(RUN, "another number of shards")
        self.call(f"{RUN} --shard 2/2")
        os.killpg(first.pid, signal.SIGCONT)
        first.communicate()
        self.assert_as_one_run()
