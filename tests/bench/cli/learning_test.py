"""Training networks, playing their files, and refusing a bad one."""

import signal
import struct
import unittest
import zlib

from harness import BUILD, ROOT, CliTest

HAS_TORCH = (BUILD / "fogbench-torch.so").exists()
NEEDS_TORCH = unittest.skipUnless(HAS_TORCH, "this build is without FOGBENCH_TORCH")
STORED = ROOT / "tests/bench/learnt"
FIXTURE = (STORED / "betazero-v1.weights").read_bytes()
PLAY = "betazero:file=w --budget 1sims --episodes 200"
BRIEFLY = "learn betazero:episodes=8,simulations=8,width=8,checkpoint=0 tiger --out w"


def sealed(body: bytes) -> bytes:
    return body + b"%08x" % zlib.crc32(body)


def with_first_number(name: bytes, number: float) -> bytes:
    start = FIXTURE.index(b"\n", FIXTURE.index(name + b" ")) + 1
    return sealed(FIXTURE[:start] + struct.pack("<f", number) + FIXTURE[start + 4:-8])


class Files(CliTest):
    def setUp(self) -> None:
        super().setUp()
        self.file = self.folder / "w"
        self.file.write_bytes(FIXTURE)

    def test_damage_is_named(self) -> None:
        for data, cause in ((b"", "not a fogbench weights file"),
                            (b"PK\x03\x04 a zip of pickles\n", "not a fogbench weights file"),
                            (FIXTURE[:1000], "checksum"),
                            (FIXTURE.replace(b"\n", b"\r\n"), "checksum"),
                            (FIXTURE[:999] + b"four" + FIXTURE[1003:], "checksum"),
                            (FIXTURE.replace(b"weights 1", b"weights 2", 1), 'version "2"'),
                            (sealed(b"fogbench-weights 1 other\n"), 'is for "other"'),
                            (sealed(b"fogbench-weights 1 betazero\n"), "is missing"),
                            (sealed(b"fogbench-weights 1 betazero\nx 99999999999\n"), "length"),
                            (with_first_number(b"width", 1e9), "out of range"),
                            (with_first_number(b"summary", 7), "describes no network"),
                            (with_first_number(b"value_scale", float("nan")), "finite")):
            with self.subTest(cause):
                self.file.write_bytes(data)
                self.assert_refused(f"eval lightdark {PLAY}", cause)
        self.file.unlink()
        self.assert_refused(f"eval lightdark {PLAY}", "w cannot be read")

    def test_another_domain_is_refused(self) -> None:
        self.assert_refused(f"eval rocksample {PLAY}", "differ in size")
        self.assert_refused(f"eval lightdark:variant=ld-10 {PLAY}", "transfer=yes")

        graph = f"gammazero:file={STORED}/gammazero-v1.weights --budget 1sims --episodes 1"
        self.assert_refused(f"eval blocks-world {graph}", "trained on another domain")
        self.assert_refused(f"eval tiger {graph}", "relational facts")
        self.assert_refused("eval lightdark ppo:file=w --budget 1sims --episodes 1", "not for ppo")

    def test_a_solver_needs_its_file(self) -> None:
        for solver in ("betazero", "gammazero", "ppo"):
            self.assert_refused(f"plan rocksample {solver} --budget 1sims", f"{solver}:file=FILE")

    def test_a_layout_must_be_fixed(self) -> None:
        self.assert_refused("learn ppo rocksample:layout=random --out w", "layout_seed")
        self.assert_refused("learn betazero rocksample:layout=random --out w", "layout_seed")

    @unittest.skipIf(HAS_TORCH, "this build has LibTorch")
    def test_a_build_without_libtorch_says_so(self) -> None:
        self.assert_refused(f"eval lightdark {PLAY}", "scripts/run --torch")
        self.assert_refused(BRIEFLY, "scripts/run --torch")
        self.assertEqual(self.file.read_bytes(), FIXTURE)

    @NEEDS_TORCH
    def test_the_first_format_plays_with_its_training_cost(self) -> None:
        cell = self.result(f"eval lightdark {PLAY} --out results")["cells"][0]
        self.assertGreater(cell["mean"], 2.5)  # Stopping at once earns -5.6, and never stopping 0.
        self.assertGreater(cell["measures"]["training_cpu_seconds"]["mean"], 1)
        self.assertIn("training", (self.folder / "results/report.html").read_text())
        self.file.write_bytes(with_first_number(b"value_scale", 1))
        self.assert_refused(f"eval lightdark {PLAY} --out results", "checksum")

    @NEEDS_TORCH
    def test_the_first_formats_of_the_other_methods_play(self) -> None:
        # Walking east earns 4.9 on this field, and the T-maze's best is 2.13.
        for domain, method, least in (("rocksample:size=15,variant=rs-j", "gammazero", 9),
                                      ("tmaze", "ppo", 2)):
            cell, = self.result(f"eval {domain} {method}:file={STORED}/{method}-v1.weights",
                                *"--budget 1sims --episodes 20".split())["cells"]
            self.assertGreater(cell["mean"], least)


@NEEDS_TORCH
class Training(CliTest):
    def test_it_learns_tiger(self) -> None:
        self.call("learn betazero:episodes=4,simulations=16,width=16,particles=64,rate=0.01 tiger",
                  "--budget", "1e5sims", "--out", "w")
        cell = self.result("eval tiger betazero:file=w --budget 1sims --episodes 400")["cells"][0]
        self.assertGreater(cell["mean"], 10)  # The best is 19.4, and only listening earns -20.

    def test_a_graph_network_stacks_more_blocks_than_it_was_shown(self) -> None:
        self.call("learn gammazero:teacher=relational:teacher=on,least=blocks:3,width=16,"
                  "particles=2,minibatch=32 blocks-world --budget 1000sims --out w")
        cell, = self.result("eval blocks-world:blocks=9 gammazero:file=w --budget 1sims",
                            "--episodes", "50")["cells"]
        self.assertGreater(cell["mean"], -0.5)  # Random moves earn -18, and the best 0.

    def test_only_an_agent_with_memory_solves_the_t_maze(self) -> None:
        def total(agent: str) -> float:
            self.call(f"learn ppo:agent={agent},width=32,lanes=64,steps=16,rate=0.01 tmaze:length=2"
                      " --budget 1e5steps --out w")
            cell, = self.result("eval tmaze:length=2 ppo:file=w --budget 1sims --episodes 400")[
                "cells"]
            return float(cell["undiscounted_mean"])

        # The right turn pays 4, and a guess 1.95.
        self.assertGreater(total("discrepancy"), 3.8)
        self.assertGreater(total("recurrent"), 3.8)
        self.assertLess(total("memoryless"), 2.4)
        self.assert_refused("learn ppo:agent=recurrent tmaze:length=2 --out w --resume",
                            "agent=memoryless, which cannot change")

    def test_a_counted_budget_repeats_on_two_threads(self) -> None:
        for words in (f"{BRIEFLY} --budget 15000sims",
                      "learn ppo:width=16,lanes=32,steps=8 tiger --out w --budget 9000steps",
                      "learn gammazero:episodes=4,width=8,reuse=2,teacher=random "
                      "rocksample:size=4,rocks=2 --out w --budget 200steps"):
            curves = [self.result(f"{words} --threads 2")["curve_value_loss"] for _ in range(2)]
            self.assertGreater(len(curves[0]), 1)
            self.assertEqual(curves[0], curves[1])

    def test_sizes_out_of_range_are_refused(self) -> None:
        for least, cause in (("size:8", "no more than"), ("variant:rs-j", "integer"),
                             ("sise:3", "sise")):
            self.assert_refused(f"learn gammazero:least={least} rocksample --out w", cause)

    def test_it_resumes_a_checkpoint_and_draws_its_curves(self) -> None:
        for stop, status in ((signal.SIGINT, 0), (signal.SIGKILL, -signal.SIGKILL)):
            (self.folder / "w").unlink(missing_ok=True)
            process = self.start(f"{BRIEFLY} --budget 10min")
            self.wait_until((self.folder / "w").exists)
            process.send_signal(stop)
            process.communicate()
            self.assertEqual(process.returncode, status)
        first = self.result(f"{BRIEFLY} --budget 1sims --resume")
        self.assertGreater(first["iterations"], 1)
        del self.environment["FOGBENCH_PYTHON"]
        second = self.result(f"{BRIEFLY} --budget 1sims --resume --plot curves")
        self.assertEqual(second["curve_return"][:-1], first["curve_return"])
        self.assertGreater(second["training_cpu_seconds"], first["training_cpu_seconds"])
        self.assert_plots(self.folder / "curves", "learning")

    def test_too_short_a_budget_replaces_nothing(self) -> None:
        (self.folder / "w").write_bytes(FIXTURE)
        self.assert_refused(f"{BRIEFLY} --budget 1us", "larger --budget")
        self.assertEqual((self.folder / "w").read_bytes(), FIXTURE)
