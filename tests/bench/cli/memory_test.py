"""analyze, learn and solve memoryless, and the controllers that they save."""

import json
import shutil
import signal

from harness import ROOT, CliTest, Json

QUICK = "memory:runs=3,policies=10,iterations=300,step=0.2"


def values_by(method: str, result: Json) -> dict[str, float]:
    return {entry["name"]: round(entry[method]["value"], 9)
            for entry in result["evaluation"]["values"]}


class MemoryTest(CliTest):
    def setUp(self) -> None:
        super().setUp()
        # The four gridworld episodes are those of notexponential.com/821.
        for name in ("gridworld.jsonl", "tmaze-v1.json"):
            shutil.copy(ROOT / "tests/bench/markov" / name, self.folder)

    def edit(self, name: str, old: str, new: str) -> None:
        text = (self.folder / name).read_text()
        self.assertIn(old, text)
        (self.folder / "edited").write_text(text.replace(old, new, 1))

    def test_a_version_1_controller_still_opens_and_plays(self) -> None:
        cell, = self.result("eval tmaze memory:file=tmaze-v1.json --budget 1sims --episodes 8 "
                            "--belief exact")["cells"]
        self.assertAlmostEqual(cell["mean"], 4 * 0.9**6, 6)
        result = self.result("analyze tmaze --policy tmaze-v1.json --first emit")
        self.assertAlmostEqual(result["value"], 4 * 0.9**6, 12)

    def test_a_damaged_or_mismatched_controller_is_refused(self) -> None:
        for old, new, cause in (
                ('"version": 1', '"version": 2', "format version 2"),
                ('"format"', '"kind"', "not a saved controller"),
                ("  ]\n}\n", "", "ends too soon"),
                ('"memory": 2,', '"memory": 2', "edited:7: this is not JSON"),
                ('"states": 15', '"states": 17', "17 states, and this one has 15"),
                ('"west"', '"back"', "other actions"),
                ("[1, 0,", "[0.5, 0,", "row 11: its chances sum to 0.5"),
                ("[1, 0,", "[2, -1,", "none negative"),
                ('"group": 0', '"grupo": 0', 'row 1: unknown key "grupo"'),
                ('"observation": 3', '"observation": 2', "row 11: an earlier row"),
                ('"observation": 3', '"observation": 0', 'no row has "group": 2')):
            self.edit("tmaze-v1.json", old, new)
            self.assert_refused("plan tmaze memory:file=edited --budget 1sims", cause)
        self.assert_refused("analyze tmaze:discount=0.5 --policy tmaze-v1.json", "its discount")
        self.assert_refused("plan tmaze memory:file=tmaze-v1.json,memory=4 --budget 1sims", "not 4")
        self.assert_refused("eval tiger memory:file=tmaze-v1.json --budget 1sims", "4 actions")
        self.assert_refused("eval tmaze memoryless:file=tmaze-v1.json --budget 1sims",
                            "memory:file=")

    def test_what_is_saved_earns_its_value_in_eval(self) -> None:
        learnt = self.result(f"learn {QUICK} parity-check --out new/bit.json")
        self.assertAlmostEqual(learnt["value"], 0.81)
        cell, = self.result(f"eval parity-check {learnt['plays_as']} --budget 1sims "
                            "--episodes 20")["cells"]
        self.assertAlmostEqual(cell["mean"], 0.81, 6)

        solved = self.result("solve seesaw memoryless:starts=2,first=emit --out mixed.json")
        self.assertAlmostEqual(solved["played_value"], 2.491833, 6)
        self.assertLess(solved["lower"], solved["upper"])
        cell, = self.result("eval seesaw memoryless:file=mixed.json --budget 1sims --episodes 300 "
                            "--horizon 80")["cells"]
        self.assertAlmostEqual(cell["mean"], solved["lower"], delta=4 * cell["stderr"])

    def test_interrupted_learning_keeps_its_best(self) -> None:
        process = self.start("learn memory:runs=1e5 tmaze --budget 10min --out kept.json --json")
        assert process.stderr is not None
        self.assertIn("best value", process.stderr.readline())
        process.send_signal(signal.SIGINT)
        learnt = json.loads(process.communicate()[0])
        self.assertEqual(learnt["stop_reason"], "interrupted")
        self.assertAlmostEqual(self.result("analyze tmaze --policy kept.json")["value"],
                               learnt["value"])

    def test_hidden_state_is_found_where_the_discrepancy_cancels(self) -> None:
        result = self.result("analyze parity-check")
        self.assertAlmostEqual(result["discrepancy"], 0, 15)
        self.assertIn("memory", result["witness"])
        (self.folder / "mdp.pomdp").write_text(
            "discount: 0.9 values: reward states: 2 actions: 2 observations: 2 T: 0 identity "
            "T: 1 uniform O: * identity R: * : 1 : * : * 1")
        self.assertFalse(self.result("analyze mdp.pomdp")["hides_state"])

    def test_the_gridworld_episodes_give_the_worked_values(self) -> None:
        result = self.result("analyze --trace gridworld.jsonl --td-lambda 0 --td-step 0.5")
        for method in ("first_visit", "every_visit"):
            self.assertEqual(values_by(method, result), dict(A=-10, B=8, C=4, D=10, E=-2))
        for method in ("model_based", "td"):
            self.assertEqual(values_by(method, result), dict(A=-10, B=3, C=4, D=10, E=3))
        entries = result["evaluation"]["values"]
        self.assertEqual([entry["online_td"] for entry in entries], [-5, -1, 1.5625, 8.75, 1.75])
        self.assertEqual([entry["first_visit"]["stderr"] for entry in entries], [None, 0, 5, 0, 10])

    def test_a_bad_line_of_a_trace_is_named(self) -> None:
        self.edit("gridworld.jsonl", '"reward": -10', '"reward": ten')
        self.assert_refused("analyze --trace edited", "edited:12:")
        self.assert_refused("analyze --trace gridworld.jsonl --over observations",
                            "gridworld.jsonl:1:", "no observation")

    def test_every_plot_is_drawn(self) -> None:
        del self.environment["FOGBENCH_PYTHON"]
        result = self.result("analyze seesaw --first emit --memory 2 --runs 2 --budget 400steps "
                             "--episodes 256 --plot plots")
        for name in ("discrepancy", "value-vs-p", "value-vs-memory", "error-vs-episodes"):
            self.assert_plots(self.folder / "plots", name)
        self.assertAlmostEqual(result["mixture"]["gain"]["best"]["p"], 1 / 3, 6)
        self.assertLess(result["memoryless"]["value"], result["memory"][0]["best"])
        self.assertLess(result["memory"][0]["best"], result["belief"]["upper"] + 1e-6)

    def test_bad_usage_is_refused(self) -> None:
        self.assert_refused("analyze", "either a DOMAIN or --trace")
        self.assert_refused("analyze tiger --first emit", "depends on the action")
        self.assert_refused("analyze tiger --lambdas 0,2", "from 0 to 1")
        self.assert_refused("analyze tiger --td-step 0.1", "--td-step needs --trace")
        self.assert_refused("analyze tmaze:discount=1", "discount below 1")
        self.assert_refused("analyze lightdark", "no tabular form")
        self.assert_refused("analyze tmaze:length=10000 --memory 64", "the limit is")
        self.assert_refused("learn recall tiger --out x", "memory")
        self.assert_refused("learn memory vdptag --out x", "cannot run on this domain")
        self.assert_refused("learn memory tiger", "--out is required")
