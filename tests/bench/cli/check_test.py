"""fogbench check passes what is right, and names each planted mistake."""

import json

from harness import BUILD, CliTest, Json

BROKEN = str(BUILD / "tests/broken.so")


class Check(CliTest):
    def failures(self, words: str) -> list[Json]:
        output, _ = self.call(f"check {words} --json --plugin", BROKEN, status=1)
        return [check for check in json.loads(output)["checks"] if check["result"] == "failed"]

    def test_it_covers_all_that_a_plugin_adds(self) -> None:
        result = self.result("check --plugin", BROKEN)
        self.assertEqual(result["failed"], 0)
        self.assertEqual({check.get("domain") or check["solver"] for check in result["checks"]},
                         {"coin", "guesser"})

    def test_the_example_domains_pass(self) -> None:
        result = self.result("check docking docking-lanes:fog=1 --plugin",
                             str(BUILD / "examples/example.so"))
        self.assertEqual({check["result"] for check in result["checks"]}, {"passed"})

    def test_each_mistake_is_explained_by_the_first_check_that_fails(self) -> None:
        for subject, seen, advice in [
            ("coin:mistake=discount", "the discount is 95", "facts()"),
            ("coin:mistake=rand", "cell 0 of the next state", "only through `draw`"),
            ("coin:mistake=reward", "a reward of 1, outside its range of 0 to 0.5", "range"),
            ("coin:mistake=observation", "observation 1, and observation_count is 1", "counts"),
            ("coin:mistake=likelihood", "trusts observations more than", "logarithm"),
            ("coin:mistake=crash", "crashed", ""),
            ("coin:mistake=hang --timeout 1", "no answer in 1 s", ""),
            ("guesser:mistake=illegal", "illegal action", "legal action"),
            ("guesser:mistake=rand", "claims to be repeatable", "only from the stream"),
            ("guesser:mistake=late", "the quickest of five took", "clock"),
        ]:
            with self.subTest(subject):
                failures = self.failures(subject)
                first = next(check for check in failures if seen in check["reason"])
                self.assertIn(advice, first["advice"])
                # On a slow machine a sound check may meet so short a timeout too.
                self.assertTrue(first is failures[0] or "--timeout" in subject)

    def test_bad_names_are_refused(self) -> None:
        self.assert_refused("check", "name a domain or a solver")
        self.assert_refused("check pomc", "'pomc'", "tiger", "pomcp")
        self.assert_refused("check pomcp:bach=1", "'bach'")
