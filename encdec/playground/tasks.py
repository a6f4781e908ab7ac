"""What there is to learn: five tasks that have a rule, each with the settings at which it is soon learnt."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from random import Random
from string import digits as DIGIT_CHARACTERS
from typing import NamedTuple

from encdec.base.config import DIGITS, ModelConfig
from encdec.base.errors import InputError

MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
FIRST_DAY, LAST_DAY = date(1950, 1, 1).toordinal(), date(2049, 12, 31).toordinal()
_DATE_FORMS = (
    r"(?P<day>[0-9]{1,2}) (?P<month>[A-Z][a-z]{2}) (?P<year>[0-9]{4})",
    r"(?P<month>[A-Z][a-z]{2}) (?P<day>[0-9]{1,2}), (?P<year>[0-9]{4})",
    r"(?P<day>[0-9]{1,2})\.(?P<month>[0-9]{1,2})\.(?P<year>[0-9]{4})",
)


class Tuning(NamedTuple):
    """Settings at which a task is soon learnt."""

    hidden_size: int = 32
    rate: float = 0.02
    embedding_size: int = 16
    batch: int = 32  # pairs


@dataclass(frozen=True)
class Task:
    label: str
    languages: tuple[str, str]  # as its models' configs name them
    characters: tuple[str, str]  # of its inputs, and of its answers
    draw: Callable[[Random, int], str]  # an input of some length
    rule: Callable[[str], str | None]  # the right answer, if the text is an input of this task
    usual: Tuning
    longest: int | None = None  # None if its inputs have lengths of their own
    length_limits: tuple[int, int] = (2, 12)


def _draw_digits(random: Random, length: int) -> str:
    return " ".join(random.choices(DIGIT_CHARACTERS, k=length))


def _digit_task(label: str, writes: str, change: Callable[[str], str], longest: int) -> Task:
    def rule(source: str) -> str | None:
        joined = source.replace(" ", "")
        return " ".join(change(joined)) if re.fullmatch("[0-9]+", joined) else None

    characters = (DIGIT_CHARACTERS, DIGIT_CHARACTERS)
    return Task(label, (DIGITS, writes), characters, _draw_digits, rule, Tuning(), longest)


def _draw_sum(random: Random, length: int) -> str:
    """The larger number has so many digits."""
    while True:
        a, b = random.randrange(10**length), random.randrange(10**length)
        if len(str(max(a, b))) == length:
            return f"{a}+{b}"


def _add(source: str) -> str | None:
    found = re.fullmatch(r"([0-9]{1,30}) ?\+ ?([0-9]{1,30})", source)
    return str(int(found[1]) + int(found[2])) if found else None


def _draw_date(random: Random, length: int) -> str:
    drawn = date.fromordinal(random.randint(FIRST_DAY, LAST_DAY))
    day, month, year = drawn.day, MONTHS[drawn.month - 1], drawn.year
    return random.choice([f"{day} {month} {year}", f"{month} {day}, {year}", f"{day}.{drawn.month}.{year}"])


def _convert_date(source: str) -> str | None:
    for form in _DATE_FORMS:
        if found := re.fullmatch(form, source):
            with suppress(ValueError):  # no such month, or no such day in it
                month = int(found["month"]) if found["month"].isdigit() else MONTHS.index(found["month"]) + 1
                return date(int(found["year"]), month, int(found["day"])).isoformat()
    return None


TASKS = {
    "sort": _digit_task("Sort", "sorted digits", lambda text: "".join(sorted(text)), 5),
    "copy": _digit_task("Copy", "copied digits", lambda text: text, 4),
    "reverse": _digit_task("Reverse", "reversed digits", lambda text: text[::-1], 4),
    "add": Task(
        "Add",
        ("two numbers", "their sum"),
        (DIGIT_CHARACTERS + "+", DIGIT_CHARACTERS),
        _draw_sum,
        _add,
        # The last digit of a sum is learnt late, and sooner with small embeddings and large batches.
        Tuning(hidden_size=24, rate=0.04, embedding_size=4, batch=128),
        longest=2,
        length_limits=(1, 4),
    ),
    "dates": Task(
        "Dates",
        ("a date", "year-month-day"),
        (DIGIT_CHARACTERS + ".," + "".join(MONTHS), DIGIT_CHARACTERS + "-"),
        _draw_date,
        _convert_date,
        Tuning(),
    ),
}


def find_task(name: str) -> Task:
    if name not in TASKS:
        raise InputError(
            f"There is no task {name!r:.40}. Choose from {', '.join(TASKS)}, or give a list of pairs."
        )
    return TASKS[name]


def task_of(config: ModelConfig) -> Task | None:
    """The task that a model was trained for, if it is one of these."""
    return next((task for task in TASKS.values() if task.languages == tuple(config.languages)), None)
