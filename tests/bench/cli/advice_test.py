"""The solver `advised` in solve, eval, studies and reports."""

from harness import CliTest, outcomes_in

ROCKS = "rocksample:variant=rs-ak10"


class AdviceTest(CliTest):
    def test_a_saved_policy_plays_as_the_one_solved_on_the_spot(self) -> None:
        self.call(f"solve {ROCKS} advised --budget 600steps --out rocks.policy")
        agents = "advised:budget=600steps advised:file=rocks.policy"
        solved, saved = self.result(f"eval {ROCKS} {agents} --budget 1sims --episodes 20")["cells"]
        self.assertEqual(solved["mean"], saved["mean"])
        self.assertGreater(saved["measures"]["suggestions"]["mean"], 0)
        twin = "rocksample:variant=rs-j,size=8,layout=0:0/1:6/5:1/6:7"
        self.assert_refused(f"eval {twin} advised:file=rocks.policy --budget 1sims --episodes 1",
                            "another model of this size")

    def test_the_policy_with_the_ask_action_is_saved_too(self) -> None:
        agent = "advised:agent=asking,limit=1,types=0/5,budget=300steps"
        self.call(f"solve tiger {agent} --out ask.policy")
        solved, saved = self.result(f"eval tiger {agent} {agent},ask_file=ask.policy "
                                    "--budget 1sims --episodes 5 --horizon 10")["cells"]
        self.assertEqual(solved["mean"], saved["mean"])
        self.assert_refused(f"eval tiger {agent},ask_cost=2,ask_file=ask.policy "
                            "--budget 1sims --episodes 1", "differs in its rewards")

    def test_chains_of_trials_repeat_on_any_jobs_and_are_drawn(self) -> None:
        words = (f"eval {ROCKS} advised:agent=learning,trials=4,switches=2:0,budget=300steps "
                 "--budget 1sims --episodes 6")
        self.call(f"{words} --jobs 2 --out two")
        del self.environment["FOGBENCH_PYTHON"]
        self.call(f"{words} --jobs 1 --out one")
        self.assertEqual(outcomes_in(self.folder / "one"), outcomes_in(self.folder / "two"))
        self.assert_plots(self.folder / "one", "trust-vs-trial")

    def test_an_agent_that_asks_needs_the_exact_belief(self) -> None:
        self.assert_refused("eval tiger advised:agent=asking,budget=50steps --belief particles "
                            "--budget 1sims --episodes 1", "needs the belief exact")
