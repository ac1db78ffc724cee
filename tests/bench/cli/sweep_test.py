"""fogbench sweep: which jobs it makes, and what it reports. No time is held to a limit."""

from harness import CliTest


class SweepTest(CliTest):
    def test_times_each_solver_that_fits_and_ranks_the_slowest_first(self) -> None:
        jobs = self.result("sweep lightdark --budget 1ms --only planner,filter")["jobs"]
        self.assertEqual({job["name"].split()[0] for job in jobs},
                         {"adaops", "pft-dpw", "pomcpow", "random", "unguided", "particles"})
        ratios = [job["against_plain"] for job in jobs if job["against_plain"]]
        self.assertEqual(len(ratios), 5)
        self.assertEqual(ratios, sorted(ratios))
        for job in jobs:
            self.assertLess(job["large"]["seconds"], job["large"]["wall_seconds"])
            self.assertGreater(job["large"]["megabytes"], 1)
        self.assertEqual(list(self.folder.iterdir()), [])

    def test_takes_a_model_file_by_a_relative_path(self) -> None:
        self.call("export tiger --out mine.pomdp")
        output, _ = self.call("sweep mine.pomdp --only filter")
        self.assertRegex(output, r"particles on \S*mine.pomdp +9973, 99730 ")

    def test_refuses_what_it_cannot_time(self) -> None:
        self.assert_refused("sweep --only planers", "planner")
        self.assert_refused("sweep tiger --budget 10sims", "must be a time")
        self.assert_refused("sweep tiger --only report", "nothing to time")
        self.assert_refused("sweep tigre", "tiger")
