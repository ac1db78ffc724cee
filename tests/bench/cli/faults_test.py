"""A solver that goes wrong costs its own episode, and shows in the results."""

from harness import CliTest, rows_in

ONE_STEP = "--budget 1sims --horizon 1 --episodes 12"


class Faults(CliTest):
    program = "fogbench-faulty"

    def test_the_same_episodes_fail_however_they_fail(self) -> None:
        causes = {"throw": "on purpose", "crash": "crashed", "exit": "exited", "killed": "killed",
                  "illegal": "illegal action", "hang": "--timeout"}
        solvers = " ".join(f"faulty:fault={fault}" for fault in causes)
        summary = self.result(f"eval tiger {solvers} {ONE_STEP} --timeout 3 --jobs 12 --out out")
        rows = rows_in(self.folder / "out")
        failed = [row["episode"] for row in rows[:12] if row["failed"]]
        self.assertTrue(0 < len(failed) < 12)
        for cell, cause in zip(summary["cells"], causes.values()):
            own = [row for row in rows if row["cell"] == cell["id"]]
            self.assertEqual([row["episode"] for row in own], list(range(12)))
            self.assertEqual([row["episode"] for row in own if row["failed"]], failed)
            self.assertIn(cause, cell["first_error"])
            # Listening costs 1, and the worst that one step can do is meet the tiger.
            self.assertEqual((cell["failed"], cell["completed_mean"]), (len(failed), -1))
            self.assertAlmostEqual(cell["mean"], (-100 * len(failed) - (12 - len(failed))) / 12)

    def test_the_table_shows_failures_as_text(self) -> None:
        table, _ = self.call(f"eval tiger faulty {ONE_STEP}")
        self.assertIn(r"thrown \x1b[31mon purpose", table)

    def test_a_long_episode_of_short_steps_is_no_hang(self) -> None:
        cell, = self.result("eval tiger faulty:fault=slow,chance=1 --budget 1sims --episodes 1 "
                            "--horizon 40 --timeout 3")["cells"]
        self.assertEqual(cell["failed"], 0)

    def test_what_a_solver_prints_stays_out_of_the_json(self) -> None:
        cell, = self.result(f"eval tiger faulty:fault=print {ONE_STEP}")["cells"]
        self.assertEqual(cell["mean"], -1)

    def test_a_cell_with_no_good_episode_exits_1(self) -> None:
        _, errors = self.call(f"eval tiger faulty:chance=1 {ONE_STEP}", status=1)
        self.assertIn("every episode", errors)

    def test_a_crash_in_set_up_names_the_cell(self) -> None:
        _, errors = self.call(f"eval tiger random faulty:fault=set-up {ONE_STEP}", status=1)
        self.assertIn("cannot set up faulty:fault=set-up on tiger", errors)
