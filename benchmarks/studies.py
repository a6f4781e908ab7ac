"""A sweep beside a loop over `intervene`, and scoring a file beside `replay_batch`."""

import multiprocessing
import tempfile
from pathlib import Path

import encdec
from encdec.cli.score import score_file
from encdec.corpus import Pair, ReadOptions, read_pairs
from encdec.experiments import intervene
from encdec.patching import sweep

from .memory import resident
from .report import Rows, seconds, target

SOURCE, DONOR = "The boy near the cars is waiting.", "The boys near the cars are waiting."
RIGHT, WRONG = "Le garçon près des voitures attend.", "Les garçons près des voitures attendent."
LOOPED, LINES = 100, 5000


def _file(pairs: list[Pair]) -> tuple[float, int]:
    translator = encdec.load()
    translator.translate("Ready?")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "phrase-table")
        path.write_text("".join(f"{s} ||| {t} ||| 0.5 0.5 ||| 0-0\n" for s, t in pairs), "utf-8")
        return seconds(lambda: score_file(translator, path, ReadOptions(), len)), resident(peak=True)


def measure(data: Path) -> Rows:
    translator, pairs = encdec.load(), read_pairs(data / "tatoeba.train.tsv.gz").pairs[::3][: 10 * LINES]
    size = translator.config.hidden_size
    translator.translate("Ready?")
    patches = [encdec.Intervention(donor=DONOR, steps=[1], units=[unit]) for unit in range(LOOPED)]
    loop = seconds(lambda: [intervene(translator, SOURCE, patch) for patch in patches]) * size / LOOPED
    swept = seconds(lambda: sweep(translator, SOURCE, DONOR, RIGHT, WRONG, step=1))
    few = pairs[::10]
    batch = len(few) / seconds(lambda: translator.replay_batch([s for s, _ in few], [t for _, t in few]))
    with multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
        (wait, memory), (_, more_memory) = (pool.apply(_file, [rows]) for rows in (few, pairs))
    rate = len(few) / wait
    return [
        ["What", "encdec", "Reference", "Ratio", "Target"],
        [
            f"A sweep of {size:,} units",
            *(f"{swept:.1f} s", f"`intervene`: {loop:.0f} s", f"{loop / swept:.0f}× faster"),
            target(loop / swept, at_least=30),
        ],
        [
            "`encdec score --input`",
            *(f"{rate:.0f} pairs a second", f"`replay_batch`: {batch:.0f}", f"{rate / batch:.0%}"),
            target(100 * rate / batch, at_least=80, unit="%"),
        ],
        [
            f"Its peak memory, at {len(pairs):,} lines",
            *(f"{more_memory / 1e9:.2f} GB", f"at {len(few):,}: {memory / 1e9:.2f} GB"),
            *(f"{more_memory / memory:.2f}×", ""),
        ],
    ]
