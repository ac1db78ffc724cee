"""Runs one kind of plot. A kind is a module of this package with a draw(data, folder)."""

import argparse
import importlib
import json
import pkgutil
import sys
from pathlib import Path


def main() -> int:
    modules = pkgutil.iter_modules([str(Path(__file__).parent)])
    kinds = [module.name for module in modules if module.name not in ("__main__", "style")]
    parser = argparse.ArgumentParser("scripts/plot", description="Draws results as SVG, PDF, PNG.")
    parser.add_argument("kind", choices=kinds)
    parser.add_argument("file", type=Path, help="the JSON file to draw")
    parser.add_argument("folder", type=Path, nargs="?", help="default: the file's own folder")
    arguments = parser.parse_args()

    folder = arguments.folder or arguments.file.parent
    draw = importlib.import_module(f"{__package__}.{arguments.kind}").draw
    try:
        data = json.loads(arguments.file.read_bytes())
        folder.mkdir(parents=True, exist_ok=True)
        draw(data, folder)
    except (ValueError, KeyError, TypeError) as error:
        parser.error(f"{arguments.file} does not hold '{arguments.kind}' results: {error!r}")
    except OSError as error:
        print(f"plot: {error}", file=sys.stderr)
        return 1 if arguments.file.is_file() else 2
    return 0


sys.exit(main())
