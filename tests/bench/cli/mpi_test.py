"""A study under a real mpirun, with all its ranks on this machine."""

import json
import os
import shutil
import signal
import subprocess
from typing import Any

from harness import BUILD, CliTest, outcomes_in, rows_in

STUDY = """
domains = ["tiger", { domain = "rocksample", episodes = 2 }]
solvers = ["pomcp", "faulty:fault=crash,chance=0.05", "faulty:fault=slow,chance=0.05"]
belief = "particles:count=64"
budgets = "64sims"
episodes = 30
horizon = 3
"""
RUN = "run study.toml --out out"


class WithoutMpi(CliTest):
    def test_ranks_are_refused_unless_they_are_shards(self) -> None:
        shutil.copy(BUILD / "fogbench-faulty", self.folder)
        self.program = str(self.folder / "fogbench-faulty")
        (self.folder / "study.toml").write_text(STUDY)
        self.environment["OMPI_COMM_WORLD_SIZE"] = "2"
        self.assert_refused(RUN, "built without MPI", "--shard")
        self.call(f"{RUN} --shard 1/2")


class Mpi(CliTest):
    program = "fogbench-faulty"

    def setUp(self) -> None:
        if not (BUILD / "fogbench-mpi").exists() or not shutil.which("mpirun"):
            self.assertNotIn("FOGBENCH_NEEDS_MPI", os.environ, "this build or machine has no MPI")
            self.skipTest("needs Open MPI, from 'scripts/setup mpi'")
        super().setUp()
        self.out = self.folder / "out"
        (self.folder / "study.toml").write_text(STUDY)

    def mpirun(self, *ranks: tuple[int, str], **options: Any) -> "subprocess.Popen[str]":
        """Starts so many ranks with each command. They talk through memory and loopback alone."""
        words = ["mpirun", "--oversubscribe", "--bind-to", "none", "--mca", "pml", "ob1",
                 "--mca", "btl", "self,vader", "--mca", "oob_tcp_if_include", "lo"]
        if os.geteuid() == 0:
            words.append("--allow-run-as-root")
        for count, command in ranks:
            words += ["-n", str(count), str(BUILD / self.program), *command.split(), ":"]
        return self.spawn(words[:-1], **options)

    def finish(self, process: "subprocess.Popen[str]", status: int = 0) -> tuple[str, str]:
        output, errors = process.communicate()
        self.assertEqual(process.returncode, status, errors)
        return output, errors

    def assert_as_one_process(self) -> None:
        self.call("run study.toml --out whole --jobs 8")
        self.assertEqual(outcomes_in(self.out), outcomes_in(self.folder / "whole"))

    def test_ranks_give_the_rows_of_one_process_and_one_table(self) -> None:
        # Only rank 0's folder is used, so the machines need share no disk.
        output, _ = self.finish(self.mpirun((1, f"{RUN} --json"), (2, f"{RUN}-elsewhere --json")))
        self.assertEqual([cell["episodes"] for cell in json.loads(output)["cells"]],
                         [30] * 3 + [2] * 3)
        self.assertFalse((self.folder / "out-elsewhere").exists())
        self.assert_as_one_process()

        rows = rows_in(self.out)
        self.assertTrue(any(row["failed"] for row in rows))
        runs = [json.loads(file.read_text()) for file in self.out.glob("runs/*.json")]
        rank = {run["id"]: run["rank"] for run in runs}
        self.assertEqual({(row["episode"] % 3, rank[row["run"]]) for row in rows[:90]},
                         {(0, "0/3"), (1, "1/3"), (2, "2/3")})

    def test_ranks_that_share_a_cpu_say_so(self) -> None:
        cpu = min(os.sched_getaffinity(0))
        self.finish(self.mpirun((2, RUN), preexec_fn=lambda: os.sched_setaffinity(0, {cpu})))
        self.assertTrue(all(row["oversubscribed"] for row in rows_in(self.out)))

    def test_it_resumes_with_other_ranks_after_a_stop(self) -> None:
        slower = STUDY.replace("slow,chance=0.05", "slow,chance=0.2")
        (self.folder / "study.toml").write_text(slower)
        process = self.mpirun((2, RUN))
        self.wait_until(lambda: any(file.stat().st_size for file in self.out.glob("*.jsonl")))
        process.send_signal(signal.SIGINT)
        process.communicate()
        self.finish(self.mpirun((3, RUN)))
        self.assert_as_one_process()

    def test_ranks_with_unlike_studies_are_refused(self) -> None:
        _, errors = self.finish(self.mpirun((1, RUN), (1, f"{RUN} --seed 5")), status=2)
        self.assertRegex(errors, "rank 1, on .*, has another study .* the seed was 0 and is now 5")
        self.assertFalse(self.out.exists())
