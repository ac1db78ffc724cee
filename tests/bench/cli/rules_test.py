"""Learning rules, and giving them to planners."""

import json

from harness import ROOT, CliTest

STORED = ROOT / "bench/studies/rules"
FIELD = "rocksample:size=8,rocks=4"


class Macros(CliTest):
    def means(self, words: str) -> list[float]:
        return [cell["mean"] for cell in self.result(
            f"eval {words} --belief particles:count=512")["cells"]]

    def test_stored_rules_lift_both_planners(self) -> None:
        rules = f"rules={STORED}/rocksample-macros.rules"
        despot = "despot:upper=trivial,scenarios=20"
        means = self.means(f"rocksample:size=15 pomcp:rollout=legal pomcp:{rules} "
                           f"{despot},lower=legal {despot},{rules} --budget 6000steps --episodes 8")
        self.assertGreater(means[1], means[0] + 5)
        self.assertGreater(means[3], means[2] + 2)

    def test_a_trace_teaches_as_a_teacher_does(self) -> None:
        self.call(f"eval {FIELD} random:policy=preferred --budget 1sims --episodes 30 --trace t")
        rules = self.result(f"learn macros:trace=t,conditions=2 {FIELD} --out r")["rules"]
        self.assertTrue(any(rule.startswith("sample :- good(X) >=") for rule in rules), rules)
        self.assertEqual(rules[-1], "east.")
        self.call(f"plan {FIELD} despot:rules=r --budget 10sims")
        self.assert_refused("learn macros:trace=t rocksample --out r", "t:1: ", "another domain")
        (self.folder / "t").write_text(json.dumps(
            {"episode": 1, "state": "B", "action": "east", "reward": 0}))
        self.assert_refused("learn macros:trace=t rocksample --out r", "t:1: ", "as numbers")

    def test_what_does_not_fit_is_refused(self) -> None:
        (self.folder / "r").write_text("east.\nwset.\n")
        self.assert_refused("plan rocksample pomcp:rules=r --budget 1sims", "r:2: ", "wset")
        self.assert_refused("plan tiger despot:rules=r --budget 1sims", "relational facts")
        self.assert_refused("plan rocksample pomcp:rules=r,rollout=east --budget 1sims", "only one")
        self.assert_refused("plan rocksample pomcp:rules=none --budget 1sims", "cannot read none")
        self.assert_refused("learn macros blocks-world --out r", "learn relational")

    def test_edited_rules_do_not_join_old_results(self) -> None:
        words = "eval rocksample pomcp:rules=r --budget 4sims --episodes 1 --out results"
        (self.folder / "r").write_text("east.")
        self.call(words)
        (self.folder / "r").write_text("north.")
        self.assert_refused(words, "checksum")


class Relational(CliTest):
    def test_policies_from_five_blocks_solve_ten(self) -> None:
        for goal in ("stack", "unstack", "on-ab"):
            self.call(f"learn relational:generations=8,policies=100,episodes=8 "
                      f"blocks-world:goal={goal} --out r")
            alone, searched = self.result(
                f"eval blocks-world:blocks=10,goal={goal} relational:file=r "
                "pomcp:policy=r,exploration=1 --budget 128sims --episodes 5 "
                "--belief particles:count=1")["cells"]
            self.assertEqual(alone["mean"], 0)
            self.assertGreater(searched["mean"], -6)

    def test_the_stored_maze_policy_beats_seeking_dots(self) -> None:
        (self.folder / "dots").write_text("to_dot(X).")
        learnt, dots = self.result(
            f"eval pocman relational:file={STORED}/pocman-policy.rules,voters=8 "
            "relational:file=dots,voters=8 --budget 1sims --episodes 40 --horizon 200 "
            "--belief particles:count=128")["cells"]
        self.assertGreater(learnt["undiscounted_mean"], dots["undiscounted_mean"] + 50)
