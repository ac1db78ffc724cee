"""fogbench filter, and fogbench-micro's listing."""

import subprocess
import unittest

from harness import BUILD, CliTest


class FilterTest(CliTest):
    def test_checksum_follows_the_seed_and_not_the_threads(self) -> None:
        command = "filter linear-gaussian --particles 9000 --steps 4"
        sums = {self.result(f"{command} --threads {count}")["checksum"] for count in (1, 2, 3, 16)}
        self.assertEqual(len(sums), 1)
        self.assertNotIn(self.result(f"{command} --seed 1")["checksum"], sums)

    def test_follows_episodes_on_every_domain(self) -> None:
        for domain in self.result("list")["domains"]:
            result = self.result(f"filter {domain['name']} --particles 50 --filters 3 --steps 100")
            self.assertGreater(result["ns_per_particle"], 0)
            self.assertEqual(result["mean_particles"], 50)

    def test_gives_the_error_against_kalman(self) -> None:
        result = self.result("filter linear-gaussian --particles 1e4 --steps 20 --kalman")
        self.assertLess(result["kalman_error"], 0.03)

    def test_refuses_what_it_cannot_do(self) -> None:
        self.assert_refused("filter tag --particles 0", "--particles")
        self.assert_refused("filter tag --particles 1e8 --filters 1e6", "memory")
        self.assert_refused("filter tag --kalman", "linear-gaussian")
        self.assert_refused("filter tag --belief particles:resampler=x", "systematic")
        self.assert_refused("filter linear-gaussian --belief particles:weights=rejection",
                            "continuous")


@unittest.skipUnless((BUILD / "fogbench-micro").exists(), "this build is without FOGBENCH_MICRO")
class MicroTest(CliTest):
    def test_every_domain_and_solver_has_benchmarks(self) -> None:
        names = subprocess.run([BUILD / "fogbench-micro", "--benchmark_list_tests"], text=True,
                               capture_output=True, check=True).stdout
        listed = self.result("list")
        for domain in listed["domains"]:
            self.assertIn(f"step/{domain['name']}/lanes", names)
            self.assertIn(f"rollout/{domain['name']}/legal/plain", names)
        need_a_file = {"betazero", "gammazero", "ppo", "relational"}
        for solver in {solver["name"] for solver in listed["solvers"]} - need_a_file:
            self.assertRegex(names, f"solver/[^/]+/{solver}/")
