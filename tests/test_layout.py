"""The shape of the source. `lint-imports` holds the direction of its imports."""

from collections import Counter

from .conftest import ROOT


def test_no_two_source_files_have_one_name():
    folders = ("encdec", "demo", "scripts", "benchmarks")
    names = Counter(path.name for folder in folders for path in (ROOT / folder).rglob("[!_]*.py"))
    assert len(names) > 50 and [name for name, count in names.items() if count > 1] == []
