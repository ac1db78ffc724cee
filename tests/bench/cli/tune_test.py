"""fogbench tune, from the command line to the study that it writes."""

from harness import CliTest

SMALL = "--belief particles:count=64 --horizon 5 --candidates 4 --decisions 600"


class Tune(CliTest):
    program = "fogbench-faulty"

    def test_solvers_get_equal_compute_and_the_study_runs(self) -> None:
        self.call("export tiger --out t.pomdp")
        words = f"tune t.pomdp pomcp:memory=1 despot:memory=1 random --budget 32sims {SMALL}"
        pomcp, despot, random = self.result(words, "--out", "paper/tuned.toml")["tuned"]
        self.assertEqual((pomcp["decisions"], despot["decisions"]), (600, 600))
        self.assertEqual([len(heat["means"]) for heat in pomcp["rounds"]], [4, 2, 2])
        self.assertEqual((random["solver"], random["ranges"]), ("random", {}))
        again = self.result(words, "--jobs", "1")["tuned"][0]
        self.assertEqual(again["rounds"], pomcp["rounds"])

        study = self.folder / "paper/tuned.toml"
        study.write_text(study.read_text().replace("episodes = 1000", "episodes = 2"))
        cells = self.result("run paper/tuned.toml --out out")["cells"]
        self.assertEqual([(cell["solver"], cell["solver_label"]) for cell in cells],
                         [(tuned["solver"], tuned["given"]) for tuned in (pomcp, despot, random)])

    def test_the_worlds_are_not_an_evaluations(self) -> None:
        setting = "tiger random --budget 1sims --horizon 5"
        tuned = self.result(f"tune {setting} --range policy=legal,legal --candidates 1 "
                            "--decisions 400")["tuned"][0]
        self.assertEqual(tuned["gain"]["mean"], 0)  # Both met the same worlds.
        episodes = tuned["rounds"][0]["episodes"]
        cell = self.result(f"eval {setting} --episodes {episodes}")["cells"][0]
        self.assertNotAlmostEqual(tuned["given_mean"], cell["mean"], 3)

    def test_a_failing_candidate_loses(self) -> None:
        tuned = self.result(f"tune tiger faulty --budget 1sims --range chance=0,1 {SMALL}")["tuned"]
        self.assertEqual(tuned[0]["solver"], "faulty:chance=0")
        self.assertGreater(tuned[0]["gain"]["ci95_low"], 0)
        self.assertIn("on purpose", tuned[0]["first_error"])

    def test_bad_input_is_refused_before_any_work(self) -> None:
        tune = "tune tiger pomcp:memory=1 --budget 1s"
        self.assert_refused(f"{tune} --decisions 10", "need --decisions")
        self.assert_refused(f"{tune} --range memory=1..9", "no solver has an option 'memory'")
        self.assert_refused(f"{tune} --range depth=0..9", "depth must be an integer from 1")
        self.assert_refused(f"{tune} --range depth=9..1", "LOW..HIGH")
        (self.folder / "study.toml").write_text("# Mine\n")
        self.assert_refused(f"{tune} --out study.toml", "study.toml is in the way")
