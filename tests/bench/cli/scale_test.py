"""fogbench scale, at sizes too small to say anything about speed."""

from harness import CliTest

SMALL = ("scale tiger --threads 2 --schemes root,tree --repeat 1 --simulations 512 "
         "--particles 1024 --budget 50us --workers 2,4 --worker-simulations 256 --episodes 3 "
         "--horizon 3 --out out")


class Scale(CliTest):
    def test_every_part_is_measured_and_drawn(self) -> None:
        del self.environment["FOGBENCH_PYTHON"]
        results = self.result(f"{SMALL} --pin")
        curves = {(curve["scaling"], curve["family"], curve["name"]): curve["points"]
                  for curve in results["speed"]}
        self.assertEqual([point["size"] for point in curves["strong", "search", "tree"]], [512] * 2)
        self.assertEqual([point["size"] for point in curves["weak", "search", "tree"]], [128, 256])
        for (scaling, family, _), points in curves.items():
            best = max(other[0]["rate"] for key, other in curves.items()
                       if key[:2] == (scaling, family))
            for point in points:
                self.assertAlmostEqual(point["speedup"], point["rate"] / best)
                self.assertAlmostEqual(point["efficiency"] * point["threads"], point["speedup"])
        self.assertEqual([cell["threads"] for cell in results["return"]["cells"]], [1, 2, 2])
        for name in ("strong-scaling", "weak-scaling", "contention", "return-vs-threads",
                     "return-vs-simulated-workers"):
            self.assert_plots(self.folder / "out", name)

    def test_simulated_root_workers_play_as_real_threads_do(self) -> None:
        cells = self.result(f"{SMALL} --only simulated")["simulated"]["cells"]
        means = {cell["solver_label"]: cell["mean"] for cell in cells}
        self.assertEqual(means["root, 2 simulated"], means["root, real"])

    def test_an_estimate_or_a_mistake_writes_nothing(self) -> None:
        estimate = self.result(f"{SMALL} --estimate --only return")
        self.assertGreater(estimate["estimated_seconds"], 0)
        self.assert_refused("scale --only speed", "'speed'", "search")
        self.assert_refused("scale --schemes trees", "'trees'", "root")
        self.assert_refused("scale --threads 1,two", "--threads", "'two'")
        self.assert_refused("scale --budget 100sims", "must be a time")
        self.assert_refused("scale tiger random", "no option 'parallel'")
        self.assert_refused("scale lion --only search", "'lion'", "tiger")
        self.assertEqual(list(self.folder.iterdir()), [])
