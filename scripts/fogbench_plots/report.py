"""Every plot of a study's summary.json."""

from pathlib import Path
from typing import Any

from . import differences, returns, sweeps


def draw(summary: dict[str, Any], folder: Path) -> None:
    for kind in (returns, differences, sweeps):
        kind.draw(summary, folder)
