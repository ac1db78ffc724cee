"""What plan and eval measure."""

import os

from harness import CliTest, outcomes_in, rows_in

SEARCH = "eval rocksample pomcp random --budget 64sims --episodes 6 --horizon 12"


def on_one_cpu() -> None:
    os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])


class Eval(CliTest):
    def test_plan_listens_first_and_spends_its_budget(self) -> None:
        plan = self.result("plan tiger pomcp --budget 4096sims --repeat 3 --horizon 2")
        self.assertEqual((plan["action"], plan["simulations"], plan["stop_reason"]),
                         ("listen", 4096, "simulations"))

    def test_random_play_earns_tigers_mean_reward(self) -> None:
        # Listening costs 1, and a door gives 10 or -100 with equal chance.
        cell, = self.result("eval tiger random --budget 1sims --episodes 2000 --horizon 1")["cells"]
        self.assertAlmostEqual(cell["mean"], (-1 - 45 - 45) / 3, delta=4 * cell["stderr"])

    def test_jobs_do_not_change_counted_results_but_the_seed_does(self) -> None:
        cells = self.result(f"{SEARCH} --jobs 1 --out one")["cells"]
        self.assertTrue(all(cell["repeatable"] for cell in cells))
        self.call(f"{SEARCH} --jobs 3 --out three")
        self.call(f"{SEARCH} --seed 1 --out other")
        self.assertEqual(outcomes_in(self.folder / "one"), outcomes_in(self.folder / "three"))
        self.assertNotEqual(outcomes_in(self.folder / "one"), outcomes_in(self.folder / "other"))

    def test_a_solvers_name_and_place_do_not_change_its_worlds(self) -> None:
        self.call("eval tag random random:policy=legal --budget 1ms --episodes 20 --out out")
        returns = [row["discounted_return"] for row in rows_in(self.folder / "out")]
        self.assertEqual(returns[:20], returns[20:])

    def test_a_time_budget_is_not_repeatable(self) -> None:
        cell, = self.result("eval tiger pomcp --budget 100us --episodes 1 --horizon 2")["cells"]
        self.assertEqual((cell["repeatable"], cell["stderr"]), (False, None))

    def test_jobs_keep_to_the_affinity_mask_unless_asked(self) -> None:
        summary = self.result(SEARCH, preexec_fn=on_one_cpu)
        self.assertEqual((summary["host"]["usable_cpus"], summary["notes"]), (1, []))
        summary = self.result(f"{SEARCH} --jobs 2", preexec_fn=on_one_cpu)
        self.assertTrue(summary["cells"][0]["oversubscribed"])
        self.assertIn("Oversubscribed", summary["notes"][0])

    def test_results_outlive_a_missing_matplotlib(self) -> None:
        table, errors = self.call(f"{SEARCH} --out out")
        self.assertIn("Matplotlib", errors)
        self.assertEqual((self.folder / "out/summary.txt").read_text(), table)
        self.assertEqual(len(rows_in(self.folder / "out")), 12)
