"""The bundled model's word list, from the real pairs that it was trained on.

Run: python -m scripts.word_list DATA_FOLDER
"""

import gzip
import sys
from pathlib import Path

from encdec.base.text import match_key
from encdec.corpus import Pair
from encdec.store.disk import bundled, write_files
from encdec.store.word_list import FILE
from encdec.training.glossary import learn_word_list

# Every so-manyth pair of each. Europarl's translations are loose, and would drown the rest.
FILES = {
    "tatoeba.train.tsv.gz": 1,
    "tatoeba-more.tsv.gz": 1,
    "diabla.tsv.gz": 1,
    "storybooks.tsv.gz": 1,
    "gatitos.tsv": 1,
    "wiktionary.tsv.gz": 1,
    "europarl-short.tsv.gz": 4,
}


def rows(path: Path) -> list[list[str]]:
    content = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    return [line.split("\t") for line in content.decode().split("\n") if line]


def remake(data: Path) -> None:
    held_out = {
        match_key(row[0]) for kind in ("dev", "test") for f in data.glob(f"*.{kind}.tsv") for row in rows(f)
    }
    pairs: list[Pair] = [
        (row[0], row[1]) for name, every in FILES.items() for row in rows(data / name)[::every]
    ]
    content = learn_word_list([pair for pair in pairs if match_key(pair[0]) not in held_out])
    write_files(bundled("checkpoints") / "en-fr", {FILE: content})


if __name__ == "__main__":
    remake(Path(sys.argv[1]))
