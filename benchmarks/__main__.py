"""Every measurement, each beside its reference in the same run. See docs/measurements.md."""

import argparse
import subprocess
import sys
from importlib import import_module
from pathlib import Path

from scripts.tables import markdown, write_block

from .report import hardware

TIMED = [
    "decoding",
    "page",
    "site",
    "growth",
    "studies",
    "load",
    "training",
    "map_growth",
    "panning",
    "playground",
    "lessons",
    "features",
]
NAMES = [
    "quality",
    "visitors",
    "trio",
    *TIMED,
    "placement",
    "purity",
    "paraphrases",
    "gloss",
    "playground_memory",
]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of the Tatoeba files that docs/training.md names")
    parser.add_argument("names", nargs="*", help=f"any of {', '.join(NAMES)}; by default all")
    parser.add_argument("--write", action="store_true", help="put the results into the docs")
    options = parser.parse_args()
    if unknown := set(options.names) - set(NAMES):
        parser.error(f"there is no benchmark {', '.join(unknown)}")
    if not (options.data / "tatoeba.dev.tsv").is_file():
        parser.error(f"{options.data} has no tatoeba.dev.tsv")
    if len(options.names) != 1:
        for name in (
            options.names or NAMES
        ):  # a process each, so that none inherits another's memory or threads
            flags = ["--write"] if options.write else []
            subprocess.run([sys.executable, "-m", "benchmarks", options.data, name, *flags], check=True)
        return
    (name,) = options.names
    rows = import_module(f"benchmarks.{name}").measure(options.data)
    machine = hardware() if name in TIMED else ""
    print(f"## {name}\n\n{markdown(rows)}\n\n{machine}\n", flush=True)
    if options.write:
        table = markdown([row[:-1] if rows[0][-1] == "Target" else row for row in rows])
        write_block(name, f"{table}\n\n{machine}".strip())


if __name__ == "__main__":
    main()
