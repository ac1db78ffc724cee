"""inspect, export and solve, and model files as domains."""

import json
import signal

from harness import CliTest


class TabularTest(CliTest):
    def setUp(self) -> None:
        super().setUp()
        self.call("export tiger --out Tiger.POMDP")
        self.model = self.folder / "Tiger.POMDP"

    def edit_model(self, old: str, new: str) -> None:
        self.assertIn(old, self.model.read_text())
        self.model.write_text(self.model.read_text().replace(old, new, 1))

    def test_an_exported_domain_has_the_same_bounds(self) -> None:
        for domain in ("tiger", "Tiger.POMDP"):
            result = self.result(f"inspect {domain}")
            sizes = [result[key] for key in ("states", "actions", "observations", "discount")]
            self.assertEqual(sizes, [2, 3, 2, 0.95])
            for name, value in {"mdp": 200, "qmdp": 189, "fib": 87.17949, "blind": -20}.items():
                self.assertAlmostEqual(result["bounds"][name], value, 4)

    def test_a_saved_policy_plays_like_the_one_solved_on_the_spot(self) -> None:
        for name in ("new/tiger.policy", "tiger.ALPHA"):
            result = self.result(f"solve Tiger.POMDP sarsop --out {name}")
            self.assertLess(result["lower"], 19.3714)
            self.assertLess(19.3713, result["upper"])
            self.assertEqual(result["stop_reason"], "precision")
        self.assertTrue((self.folder / "tiger.ALPHA").read_text()[0].isdigit())
        cells = self.result("eval Tiger.POMDP sarsop sarsop:file=new/tiger.policy "
                            "sarsop:file=tiger.ALPHA --budget 1sims --episodes 20")["cells"]
        self.assertEqual([cell["failed"] for cell in cells], [0, 0, 0])
        self.assertEqual(len({cell["mean"] for cell in cells}), 1)

    def test_an_online_planner_takes_a_file_a_bound_and_the_exact_belief(self) -> None:
        result = self.result("plan Tiger.POMDP pomcp:leaf=fib --belief exact --budget 4096sims")
        self.assertEqual(result["action"], "listen")

    def test_the_bounds_are_drawn_over_time(self) -> None:
        del self.environment["FOGBENCH_PYTHON"]
        self.model.rename(self.folder / "$\\frac$<a>.pomdp")
        result = self.result("solve $\\frac$<a>.pomdp sarsop --plot plots")
        self.assert_plots(self.folder / "plots", "bounds")
        history = json.loads((self.folder / "plots/bounds.json").read_text())["history"]
        self.assertAlmostEqual(history[0]["lower"], -20)
        self.assertEqual(history[-1]["upper"], result["upper"])

    def test_an_interrupted_solve_keeps_its_policy(self) -> None:
        process = self.start("solve tag sarsop --budget 10min --out tag.policy --json")
        assert process.stderr is not None
        self.assertIn("vectors", process.stderr.readline())
        process.send_signal(signal.SIGINT)
        self.assertEqual(json.loads(process.communicate()[0])["stop_reason"], "interrupted")
        self.call("plan tag sarsop:file=tag.policy --budget 1sims")

    def test_discount_one_refuses_only_infinite_sums(self) -> None:
        self.edit_model("discount: 0.95", "discount: 1")
        result = self.result("inspect Tiger.POMDP")
        self.assertEqual((result["states"], result["bounds"]["mdp"]), (2, None))
        cell, = self.result("eval Tiger.POMDP pomcp --budget 64sims --horizon 3 --episodes 4 "
                            "--belief exact")["cells"]
        self.assertEqual(cell["mean"], cell["undiscounted_mean"])
        self.assert_refused("solve Tiger.POMDP qmdp", "discount below 1")
        self.assert_refused("eval Tiger.POMDP sarsop --budget 1ms", "discount below 1")

    def test_bad_usage_and_bad_files_are_refused(self) -> None:
        before = self.model.read_text()
        self.assert_refused("solve Tiger.POMDP qmdp --out ./Tiger.POMDP", "the model itself")
        self.assertEqual(self.model.read_text(), before)
        self.assert_refused("solve tiger qmdp --out .", "ordinary file")
        self.assert_refused("solve tiger pomcp", "offline solvers are", "sarsop")
        self.assert_refused("inspect missing.pomdp", "cannot read missing.pomdp")
        self.assert_refused("eval tiger sarsop:file=Tiger.POMDP --budget 1ms", "Tiger.POMDP:1:")
        self.assert_refused("inspect rocksample:size=25,rocks=25", "more than 262144 states")
        self.edit_model("T: 0 : 0 : 0 1.0", "T: 0 : 0 : 0 0.5")
        self.assert_refused("inspect Tiger.POMDP", "Tiger.POMDP:7:", '"listen"', "sums to 0.5")
