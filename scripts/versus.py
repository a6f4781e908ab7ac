"""Decode with this checkout and another, in turns and on the other's weights, and compare results and time.

Run: python -m scripts.versus OTHER_CHECKOUT PAIRS_FILE [PHRASES]
"""

import json
import os
import subprocess
import sys
from pathlib import Path
from random import Random

from encdec.corpus import read_pairs

from .tables import ROOT, markdown

# It uses only what every release offers. A line in is a task; a line out is its seconds, texts and numbers.
WORKER = """
import json, sys, time, encdec
t = encdec.load(sys.argv[1])
def spell(results):
    found = [h for result in results for h in result.hypotheses]
    return [h.text for h in found], [h.log_prob for h in found]
def trace(phrases):
    traces = [t.trace(p) for p in phrases]
    sides = [side for x in traces for side in (x.encoder, x.decoder)]
    return [x.target for x in traces], [v for side in sides for v in side.hidden[-1, :50].tolist()]
tasks = {
    "One phrase at a time": lambda phrases: spell(map(t.translate, phrases)),
    "A batch": lambda phrases: spell(t.translate_batch(phrases)),
    "Translate and trace": trace,
}
for line in sys.stdin:
    name, phrases = json.loads(line)
    start = time.perf_counter()
    result = tasks[name](phrases)
    print(json.dumps([time.perf_counter() - start, *result]), flush=True)
"""
BLOCKS = {"One phrase at a time": 20, "A batch": 100, "Translate and trace": 20}


def start(checkout: Path, model: Path) -> "subprocess.Popen[str]":
    return subprocess.Popen(
        [sys.executable, "-c", WORKER, str(model)],
        cwd=checkout,
        env=os.environ | {"PYTHONPATH": str(checkout)},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    )


def ask(
    worker: "subprocess.Popen[str]", task: str, phrases: list[str]
) -> tuple[float, list[str], list[float]]:
    assert worker.stdin and worker.stdout
    print(json.dumps([task, phrases]), file=worker.stdin, flush=True)
    return json.loads(worker.stdout.readline())


def main(checkout: str, pairs: str, count: str = "300") -> None:
    other, rows = (
        Path(checkout).resolve(),
        [["Task", "Time, as a share of the other's", "Texts", "Largest difference"]],
    )
    phrases = Random(0).sample(list(dict(read_pairs(pairs).pairs)), int(count))
    with (
        start(ROOT, other / "checkpoints/en-fr") as ours,
        start(other, other / "checkpoints/en-fr") as theirs,
    ):
        for task, size in BLOCKS.items():
            blocks = [phrases[:5]] + [phrases[i : i + size] for i in range(0, len(phrases), size)]
            turns = [(ask(ours, task, block), ask(theirs, task, block)) for block in blocks][
                1:
            ]  # less the warm-up
            share = sum(a[0] for a, _ in turns) / sum(b[0] for _, b in turns)
            same = all(a[1] == b[1] for a, b in turns)
            apart = max(abs(x - y) for a, b in turns for x, y in zip(a[2], b[2], strict=False))
            rows.append([task, f"{share:.1%}", "the same" if same else "**differ**", f"{apart:.1g}"])
    print(markdown(rows))


if __name__ == "__main__":
    main(*sys.argv[1:])
