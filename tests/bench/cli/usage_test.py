"""Bad usage exits 2 before any work, with the cause and the valid choices."""

import platform
import shutil
import subprocess

from harness import BUILD, CliTest

EVAL = "eval tiger random --budget 1ms --out out"


class Usage(CliTest):
    def test_each_mistake_is_named(self) -> None:
        for words, *expected in [
            ("", "Usage"),
            ("evil", "'evil'", "eval, "),
            ("eval lion random --budget 1ms --out out", "'lion'", "tiger"),
            ("eval tiger random pomc --budget 1ms --out out", "'pomc'", "pomcp"),
            ("eval tiger pomcp:bach=1 --budget 1ms --out out", "'bach'", "batch"),
            ("eval tiger pomcp:parallel=all --budget 1ms --out out", "'all'", "root"),
            ("eval tiger random:policy=best --budget 1ms --out out", "'best'", "legal"),
            ("eval tiger random --out out", "--budget is required"),
            ("eval tiger --budget 1ms", "SOLVER"),
            (f"{EVAL} --episode 3", "'--episode'", "--episodes"),
            (f"{EVAL} --budget 10", "'10'", "unit"),
            (f"{EVAL} --budget 0.001s", "listed twice"),
            (f"{EVAL} --episodes 0", "--episodes", "from 1 to"),
            (f"{EVAL} --episodes 1e12", "--episodes", "from 1 to"),
            (f"{EVAL} --budget 2ms --episodes 1e7", "at most 10000000 episodes"),
            (f"{EVAL} --threads 1.5", "--threads", "'1.5'"),
            (f"{EVAL} --seed -1", "--seed", "'-1'"),
            (f"{EVAL} --seed 1 --seed 2", "only once"),
            (f"{EVAL} --belief guess", "'guess'", "particles"),
            ("plan tiger random extra --budget 1ms", "'extra'"),
            ("run none.toml --out out", "none.toml", "No such file"),
            ("run none.toml --out out --shard 3/2", "--shard", "from 1 to 2"),
            ("report out", "not a result folder"),
        ]:
            with self.subTest(words):
                self.assert_refused(words, *expected)
                self.assertEqual(list(self.folder.iterdir()), [])

    def test_a_file_cannot_be_the_result_folder(self) -> None:
        (self.folder / "out").write_text("mine")
        self.assert_refused(EVAL, "'out'")
        self.assertEqual((self.folder / "out").read_text(), "mine")

    def test_every_command_has_help(self) -> None:
        names = [line.split()[0] for line in self.call("--help")[0].splitlines()
                 if line.startswith("  ")]
        self.assertLessEqual({"list", "plan", "eval", "run", "report"}, set(names))
        for name in names:
            self.assertIn("--json", self.call(f"{name} --help")[0])

    def test_list_shows_what_fits(self) -> None:
        listed = self.result("list")
        self.assertIn("random", [solver["name"] for solver in listed["solvers"]])
        tiger, = (domain for domain in listed["domains"] if domain["name"] == "tiger")
        self.assertIn("pomcp", tiger["solvers"])

    def test_an_old_cpu_gets_a_message(self) -> None:
        if platform.machine() != "x86_64" or not shutil.which("qemu-x86_64"):
            self.skipTest("needs qemu-x86_64, from 'scripts/setup lint'")
        if self.result("eval tiger random --budget 1sims --episodes 1")["build"]["sanitizers"]:
            self.skipTest("QEMU cannot map a sanitizer's shadow memory")
        for program in ("fogbench", "fogbench-micro"):
            ended = subprocess.run(["qemu-x86_64", "-cpu", "core2duo", BUILD / program, "--help"],
                                   capture_output=True, text=True, cwd=self.folder)
            self.assertGreater(ended.returncode, 0, ended.stderr)
            # Some compilers mark a program's needs, and then the system's loader speaks first.
            self.assertRegex(ended.stderr, "this CPU lacks .*sse4.2|CPU ISA level is lower")
