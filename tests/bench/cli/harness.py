"""Runs the built programs as a user would, in a scratch folder."""

import json
import os
import subprocess
import tempfile
import time
import unittest
from pathlib import Path
from typing import Any, Callable

ROOT = Path(__file__).resolve().parents[3]
BUILD = Path(os.environ.get("FOGBENCH_BUILD", ROOT / "build"))
Json = dict[str, Any]


def rows_in(folder: Path) -> list[Json]:
    rows = [json.loads(line) for file in folder.glob("episodes-*.jsonl")
            for line in file.read_text().splitlines()]
    return sorted(rows, key=lambda row: (row["cell"], row["episode"]))


def outcomes_in(folder: Path) -> list[tuple[Any, ...]]:
    """What must not depend on how or when the episodes were run."""
    keys = ("solver", "budget", "episode", "failed", "discounted_return", "steps", "model_steps")
    return [tuple(row.get(key) for key in keys) for row in rows_in(folder)]


class CliTest(unittest.TestCase):
    program = "fogbench"

    def setUp(self) -> None:
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)
        # Drawing takes a second, so only the tests that look at plots remove this.
        self.environment = {**os.environ, "FOGBENCH_PYTHON": "false"}

    def start(self, words: str, *more: str, **options: Any) -> "subprocess.Popen[str]":
        return self.spawn([str(BUILD / self.program), *words.split(), *more], **options)

    def spawn(self, command: list[str], **options: Any) -> "subprocess.Popen[str]":
        process = subprocess.Popen(command, text=True, cwd=self.folder, env=self.environment,
                                   stdout=subprocess.PIPE, stderr=subprocess.PIPE, **options)
        self.addCleanup(process.__exit__, None, None, None)
        self.addCleanup(process.kill)
        return process

    def call(self, words: str, *more: str, status: int = 0, **options: Any) -> tuple[str, str]:
        """Checks the exit status, and returns standard output and standard error."""
        process = self.start(words, *more, **options)
        output, errors = process.communicate()
        self.assertEqual(process.returncode, status, f"{words}\n{errors}")
        return output, errors

    def result(self, words: str, *more: str, **options: Any) -> Json:
        parsed: Json = json.loads(self.call(words, *more, "--json", **options)[0])
        return parsed

    def assert_refused(self, words: str, *expected: str) -> None:
        output, errors = self.call(words, status=2)
        self.assertEqual(output, "")
        for text in expected:
            self.assertIn(text, errors)

    def assert_plots(self, folder: Path, name: str) -> None:
        for suffix, signature in (("png", b"\x89PNG"), ("pdf", b"%PDF"), ("svg", b"<?xml")):
            self.assertTrue((folder / f"{name}.{suffix}").read_bytes().startswith(signature))

    def wait_until(self, condition: Callable[[], bool]) -> None:
        deadline = time.monotonic() + 120
        while not condition():
            self.assertLess(time.monotonic(), deadline, "it never came about")
            time.sleep(0.005)
