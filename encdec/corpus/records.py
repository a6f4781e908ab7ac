"""What goes into the reader and what comes out."""

from dataclasses import dataclass

Pair = tuple[str, str]


@dataclass(frozen=True)
class ReadOptions:
    """How to read a file. Whatever is left as None is worked out from the file."""

    separator: str | None = None  # "tab" and "\\t" mean a tab
    encoding: str | None = None
    columns: str | None = None  # "2,1", counted from 1, or header names or JSON keys: "en,fr"
    swap: bool = False
    header: bool | None = None
    sheet: str | None = None
    quoting: bool | None = None  # True: a spreadsheet's quotes. False: quotes are text
    max_bytes: int | None = None  # limit on the unpacked size


DEFAULTS = ReadOptions()


@dataclass(frozen=True)
class Corpus:
    """Pairs of source and target, in the file's order."""

    name: str
    pairs: list[Pair]
    skipped: dict[str, int]  # reason -> rows
    languages: tuple[str, str] | None
    notes: tuple[str, ...] = ()  # what the reader dropped or guessed

    def summary(self) -> str:
        """One line on what was read, skipped and guessed."""
        direction = f", {' to '.join(self.languages)}" if self.languages else ""
        return _summary(self.name, counted(len(self.pairs), "pair") + direction, self.skipped, self.notes)


@dataclass(frozen=True)
class PhraseList:
    """Phrases in the file's order. If any has a label, the others have the label ""."""

    name: str
    phrases: list[str]
    labels: list[str] | None
    skipped: dict[str, int]
    notes: tuple[str, ...] = ()

    def summary(self) -> str:
        """One line on what was read, skipped and guessed."""
        return _summary(self.name, counted(len(self.phrases), "phrase"), self.skipped, self.notes)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def excerpt(text: str) -> str:
    """Text from a file, quoted and made fit for a one-line message."""
    text = " ".join(text.split())
    return repr(text if len(text) <= 60 else text[:59] + "…")


def _summary(name: str, found: str, skipped: dict[str, int], notes: tuple[str, ...]) -> str:
    parts = [f"{name}: {found}"]
    if skipped:
        reasons = ", ".join(f"{count:,} {reason}" for reason, count in skipped.items())
        parts.append(f"skipped {sum(skipped.values()):,} ({reasons})")
    return "; ".join([*parts, *notes])
