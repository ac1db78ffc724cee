"""Turns 'perf script --fields period,ip,sym' on standard input into stacks.json and hot-spots.txt.

Usage: fold_stacks.py FOLDER EVENT TITLE
"""

import json
import re
import sys
from collections import Counter
from pathlib import Path
from typing import Iterable

Stack = tuple[str, ...]  # From the outermost call to the innermost.


def short_name(symbol: str) -> str:
    """Without our namespace or any arguments, which can run to pages."""
    name = re.sub(r"fogbench::|\(anonymous namespace\)::", "", symbol)
    while (shorter := re.sub(r"(?<!operator)(<[^<>]*>|\([^()]*\))", "", name)) != name:
        name = shorter
    return name


def read_stacks(lines: Iterable[str]) -> Counter[Stack]:
    """A sample is its weight on one line, a tab-indented line for each frame, and a blank line."""
    stacks: Counter[Stack] = Counter()
    weight = 0
    frames: list[str] = []
    for line in lines:
        if line.startswith("\t"):
            frames.append(short_name(line.split(maxsplit=1)[-1].strip()))
        elif line.strip():
            weight = int(line.split()[0])
        elif frames:
            stacks[tuple(reversed(frames))] += weight
            frames = []
    return stacks


def hot_spots(stacks: Counter[Stack]) -> str:
    own: Counter[str] = Counter()
    within: Counter[str] = Counter()
    for stack, weight in stacks.items():
        own[stack[-1]] += weight
        within.update(dict.fromkeys(stack, weight))
    total = sum(own.values())
    return "  self  with callees  function\n" + "".join(
        f"{weight / total:6.1%}  {within[name] / total:12.1%}  {name}\n"
        for name, weight in own.most_common())


def main(folder: str, event: str, title: str) -> None:
    stacks = read_stacks(sys.stdin)
    if not stacks:
        sys.exit("profile: the run was too short to be sampled; give it a larger budget")
    (Path(folder) / "hot-spots.txt").write_text(hot_spots(stacks))
    (Path(folder) / "stacks.json").write_text(json.dumps({
        "title": title, "event": event,
        "stacks": [{"frames": stack, "weight": weight} for stack, weight in stacks.items()]}))


if __name__ == "__main__":
    main(*sys.argv[1:])
