"""Fronts from solve, and weighted returns from eval."""

from harness import CliTest


class ObjectivesTest(CliTest):
    def test_the_front_is_printed_and_drawn(self) -> None:
        del self.environment["FOGBENCH_PYTHON"]
        result = self.result("solve mo-tiger ols --plot front")
        self.assertEqual([len(value) for value in result["front"]], [2] * 5)
        self.assertAlmostEqual(result["expected_utility"], 15.9723, 4)
        self.assert_plots(self.folder / "front", "front")
        self.assertIn("49.7304", self.call("solve mo-tiger ols")[0])

    def test_a_search_saves_its_front_and_measures_from_the_domains_point(self) -> None:
        result = self.result("solve deep-sea-treasure hypervolume --budget 100000sims --out f.csv")
        self.assertEqual((result["hypervolume"], result["reference"]), (1155, [0, -25]))
        lines = (self.folder / "f.csv").read_text().splitlines()
        self.assertEqual(lines[:2], ["treasure,time", "124.0000,-19.0000"])

    def test_a_saved_policy_earns_each_objectives_return(self) -> None:
        domain = "deep-sea-treasure:variant=convex,discount=0.99"
        lower = self.result(f"solve {domain} ols --out sea.policy")["lower"]
        played = self.result(f"eval {domain} ols:file=sea.policy --budget 1sims --episodes 2")
        cell = played["cells"][0]
        self.assertAlmostEqual(cell["mean"], lower, 4)
        self.assertAlmostEqual(cell["measures"]["treasure_return"]["mean"], 14 * 0.99**6, 4)
