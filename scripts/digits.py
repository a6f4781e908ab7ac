"""Train and bundle the three models that copy digits. It needs no data, and takes a few minutes.

Run: python -m scripts.digits
"""

import tempfile
from pathlib import Path
from random import Random

import encdec
from encdec.corpus import Pair
from encdec.digits import BY_LENGTH, LONGEST, TRIO, share_right, string
from encdec.mapping import Labelled, build_map
from encdec.publishing.card import write_card
from encdec.store.records import TRAINING, add_scores, read_record, write_record

from .ship import BUNDLED, bundle
from .tables import ROOT, markdown, write_block

PAIRS, TESTED, MAPPED = 150_000, 500, 1000
LENGTHS = range(2, LONGEST + 1, 2)
CREDIT = f"Made by program, with 1 to {LONGEST} digits each"


def pairs(count: int, shortest: int, random: Random) -> list[Pair]:
    return [(x, x) for x in (string(random.randint(shortest, LONGEST), random) for _ in range(count))]


def train(architecture: str, folder: Path) -> None:
    random = Random(0)
    with tempfile.TemporaryDirectory() as run:
        encdec.train(
            pairs(PAIRS, 1, random),
            run,
            dev=pairs(200, 6, random),  # the shorter strings are too few to spare
            recipe=ROOT / "recipes" / "digits.toml",
            architecture=architecture,
            with_map=False,
        )
        record = read_record(Path(run), TRAINING)
        record["data"][0] |= {"name": "Strings of random digits", "credit": CREDIT}
        write_record(Path(run), TRAINING, record)
        bundle(Path(run), folder)


def finish(folder: Path, with_map: bool) -> list[float]:
    translator = encdec.load(folder)
    shares = share_right(translator, LENGTHS, TESTED)
    scores = {"lengths": list(LENGTHS), "right": shares, "strings": TESTED}
    add_scores(folder, translator.fingerprint, BY_LENGTH, scores)
    write_card(translator, "mit")
    if with_map:
        strings = [source for source, _ in pairs(MAPPED, 1, Random(2))]
        build_map(translator, Labelled.of(strings, [f"starts with {x[0]}" for x in strings]), folder)
    return shares


def main() -> None:
    rows = [["Digits", *map(str, LENGTHS)]]
    for architecture, name in TRIO.items():
        train(architecture, folder := BUNDLED.with_name(name))
        rows.append([f"`{name}`", *(f"{share:.0%}" for share in finish(folder, architecture == "cho"))])
    write_block("digits", markdown(rows))


if __name__ == "__main__":
    main()
