"""fogbench replay, and the traces that it and the studies write."""

import json
import shutil

from harness import BUILD, ROOT, CliTest, Json, rows_in

STUDY = "eval rocksample random pomcp:memory=4 --belief particles:count=64 --horizon 6 --out out"


class Replay(CliTest):
    program = "fogbench-faulty"

    def trace(self, name: str = "steps.jsonl") -> list[Json]:
        return [json.loads(line) for line in (self.folder / name).read_text().splitlines()]

    def test_a_counted_episode_repeats_step_for_step(self) -> None:
        self.call(f"{STUDY} --budget 64sims --episodes 3 --seed 5 --trace steps.jsonl")
        text = self.call("replay out --solver pomcp:memory=4 --episode 2 --trace one.jsonl")[0]
        steps = [step for step in self.trace() if (step["cell"], step["episode"]) == (1, 2)]
        self.assertEqual(self.trace("one.jsonl"), steps)
        self.assertAlmostEqual(sum(step["reward"] * 0.95 ** step["step"] for step in steps),
                               rows_in(self.folder / "out")[5]["discounted_return"])
        for part in (f"> {steps[0]['action_name']} ", "visits", "as recorded"):
            self.assertIn(part, text)
        shown = self.result("replay out --cell 1 --episode 2")["steps"]
        self.assertGreaterEqual(shown[0]["picture"].count("\n"), 7)

        self.assert_refused("replay out", "2 cells fit", "--cell 1 is pomcp:memory=4")
        self.assert_refused("replay out --cell 0 --episode 3", "no episode 3")
        self.assert_refused("replay out --cell 0 --trace steps.jsonl", "use --follow")
        self.assert_refused("replay out --cell 0 --follow one.jsonl", "lacks episode 0")

    def test_a_timed_episode_says_so_and_can_follow_its_trace(self) -> None:
        self.call(f"{STUDY} --budget 100us --episodes 2 --trace steps.jsonl")
        self.assertIn("A time budget cannot repeat", self.call("replay out --cell 1")[0])
        followed = self.result("replay out --cell 1 --episode best --follow steps.jsonl")
        self.assertEqual((followed["matches"], followed["notes"]), (True, []))
        self.assertEqual(followed["discounted_return"],
                         max(row["discounted_return"] for row in rows_in(self.folder / "out")[2:]))

    def test_the_folder_brings_its_plugin_and_its_model_file(self) -> None:
        self.program = "fogbench"  # Its twin loads no plug-ins.
        self.call("export tiger --out tiger.pomdp")
        self.call("eval tiger.pomdp flat-search --budget 8sims --episodes 1 --horizon 3 --out out",
                  "--plugin", str(BUILD / "examples/example.so"))
        self.folder /= "out"
        self.assertTrue(self.result("replay .")["matches"])

    def test_an_old_folder_replays_and_names_what_has_changed(self) -> None:
        shutil.copytree(ROOT / "tests/bench/results-v1", self.folder / "out")
        rows = self.folder / "out/episodes-1-of-2.jsonl"
        rows.write_text(rows.read_text().replace("-70.75", "-70"))
        for run in self.folder.glob("out/runs/*.json"):
            run.write_text(run.read_text().replace("GNU", "Older"))
        text = self.call("replay out --solver random")[0]
        self.assertIn("This is another build", text)
        self.assertIn("This is not the recorded episode, which had -70 in 3 steps", text)

    def test_a_failure_comes_again_after_the_steps_that_led_to_it(self) -> None:
        self.call("eval tiger faulty:chance=0.1 --budget 1sims --horizon 9 --episodes 9 --out out")
        text, errors = self.call("replay out --episode worst --trace steps.jsonl", status=1)
        self.assertIn("on purpose", errors)
        self.assertEqual(text.count("\nStep "), len(self.trace()))

    def test_a_resumed_study_traces_each_episode_once(self) -> None:
        words = f"{STUDY} --budget 8sims --jobs 1 --trace steps.jsonl"
        self.call(f"{words} --episodes 2")
        whole = self.trace()
        # As a kill leaves it: the last episode is partly traced, and has no row.
        rows, trace = self.folder / "out/episodes-1-of-1.jsonl", self.folder / "steps.jsonl"
        rows.write_text("".join(rows.read_text().splitlines(keepends=True)[:-1]))
        trace.write_text(trace.read_text()[:-30])
        self.call(f"{words} --episodes 2")
        self.assertEqual(self.trace(), whole)
        self.assert_refused(f"{STUDY} --budget 8sims --episodes 2 --trace {rows}", "in the way")
