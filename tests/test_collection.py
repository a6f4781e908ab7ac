"""The phrase collection and the everyday evaluation list are well formed."""

import csv
import re
import runpy
from collections import Counter
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
FREE = ROOT / "assets" / "collection" / "free.tsv"
FAMILIES = ROOT / "assets" / "collection" / "families.tsv"
TOPICS = ROOT / "assets" / "collection" / "topics.tsv"
EVERYDAY = ROOT / "assets" / "everyday.tsv"


def read(*paths: Path) -> list[dict[str, str]]:
    rows: list[dict[str, str]] = []
    for path in paths:
        with path.open(encoding="utf-8", newline="") as file:
            rows.extend(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    return rows


def key(phrase: str) -> str:
    """What is left of a phrase once case, spaces and punctuation are ignored."""
    return re.sub(r"\W+", "", phrase.casefold())


def test_collection_has_15000_phrases_4000_words_and_no_repeats() -> None:
    phrases = [row["phrase"] for row in read(FREE, FAMILIES, TOPICS)]
    counts = Counter(map(key, phrases))
    assert len(counts) >= 15000 and len({*re.findall("[a-z]+", " ".join(phrases).lower())}) >= 4000
    assert [phrase for phrase, count in counts.items() if count > 1] == []


def test_collection_has_20_categories() -> None:
    categories = {row["category"] for row in read(FREE, FAMILIES)}
    assert len(categories) >= 20
    assert all(categories)


def test_1500_phrases_are_freely_written() -> None:
    assert len(read(FREE)) >= 1500


def test_every_paraphrase_has_a_partner() -> None:
    sizes = Counter(row["paraphrase"] for row in read(FREE) if row["paraphrase"])
    assert len(sizes) >= 160
    assert min(sizes.values()) >= 2


def test_families_file_is_what_the_script_generates() -> None:
    script = runpy.run_path(str(ROOT / "scripts" / "families.py"))
    assert FAMILIES.read_text(encoding="utf-8").splitlines() == script["render"]().splitlines()


def test_everyday_list_has_150_distinct_answered_phrases() -> None:
    rows = read(EVERYDAY)
    assert len(rows) == len({key(row["phrase"]) for row in rows}) == 150
    assert all(key(answer) for row in rows for answer in row["acceptable"].split(" | "))
