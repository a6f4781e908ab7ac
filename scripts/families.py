"""Write assets/collection/families.tsv, the systematic half of the phrase map.

Within a family one thing varies at a time (the number, the month, the tense, the subject), so any
order the encoder has learned shows on the map as a line, a grid or a cluster. Nothing is random.

Run it with `python scripts/families.py` after changing a word list.
"""

from collections.abc import Callable, Iterator
from itertools import product
from pathlib import Path
from typing import NamedTuple

OUTPUT = Path(__file__).resolve().parents[1] / "assets" / "collection" / "families.tsv"


def items(text: str) -> list[str]:
    """Split a comma-separated word list."""
    return [item.strip() for item in text.split(",")]


BELOW_TWENTY = items(
    """zero, one, two, three, four, five, six, seven, eight, nine, ten, eleven, twelve, thirteen,
    fourteen, fifteen, sixteen, seventeen, eighteen, nineteen"""
)
TENS = items("twenty, thirty, forty, fifty, sixty, seventy, eighty, ninety")
WEEKDAYS = items("Monday, Tuesday, Wednesday, Thursday, Friday, Saturday, Sunday")
MONTHS = items(
    "January, February, March, April, May, June, July, August, September, October, November, December"
)
COUNTRIES = items(
    """France, Germany, Italy, Spain, Portugal, Belgium, the Netherlands, Luxembourg, Switzerland, Austria,
    the United Kingdom, Ireland, Denmark, Sweden, Norway, Finland, Iceland, Poland, Hungary, Romania,
    Bulgaria, Greece, Croatia, Ukraine, Russia, Turkey, Israel, Lebanon, Syria, Iraq, Iran, Afghanistan,
    Pakistan, India, China, Japan, South Korea, Vietnam, Thailand, Indonesia, Australia, New Zealand,
    Canada, the United States, Mexico, Cuba, Colombia, Venezuela, Peru, Brazil, Chile, Argentina,
    Morocco, Algeria, Tunisia, Egypt, Senegal, Nigeria, Kenya, South Africa"""
)


class Subject(NamedTuple):
    """A subject, with the present-tense auxiliaries that agree with it."""

    text: str
    be: str
    have: str
    do: str

    @classmethod
    def singular(cls, text: str) -> "Subject":
        return cls(text, "is", "has", "does")

    @classmethod
    def plural(cls, text: str) -> "Subject":
        return cls(text, "are", "have", "do")

    @property
    def was(self) -> str:
        return "were" if self.be == "are" else "was"


class Action(NamedTuple):
    """A verb phrase in each of its five forms."""

    base: str
    third_person: str
    past: str
    participle: str
    gerund: str

    @classmethod
    def of(cls, forms: str, complement: str) -> "Action":
        return cls(*(f"{form} {complement}" for form in forms.split()))

    def present(self, subject: Subject) -> str:
        return self.third_person if subject.do == "does" else self.base


ME = Subject("I", "am", "have", "do")
HE, SHE = map(Subject.singular, ("he", "she"))
YOU, WE, THEY = map(Subject.plural, ("you", "we", "they"))

# Each sentence family has actions of its own, so that no sentence belongs to two families.
TENSE_ACTIONS = [
    Action.of("write writes wrote written writing", "a letter to the mayor"),
    Action.of("eat eats ate eaten eating", "lunch in the garden"),
    Action.of("drive drives drove driven driving", "to the market"),
    Action.of("sing sings sang sung singing", "an old song"),
    Action.of("build builds built built building", "a small boat"),
    Action.of("take takes took taken taking", "the early train"),
    Action.of("paint paints painted painted painting", "the kitchen door"),
    Action.of("speak speaks spoke spoken speaking", "to the neighbors"),
    Action.of("drink drinks drank drunk drinking", "tea on the balcony"),
]
NEGATION_ACTIONS = [
    Action.of("open opens opened opened opening", "the shop early"),
    Action.of("read reads read read reading", "the local paper"),
    Action.of("buy buys bought bought buying", "fish at the market"),
    Action.of("answer answers answered answered answering", "their letters"),
    Action.of("sleep sleeps slept slept sleeping", "on the old sofa"),
    Action.of("wear wears wore worn wearing", "a gray hat"),
    Action.of("watch watches watched watched watching", "the evening news"),
    Action.of("walk walks walked walked walking", "to the village"),
    Action.of("lock locks locked locked locking", "the gate"),
    Action.of("use uses used used using", "the old computer"),
]
PERSON_ACTIONS = [
    Action.of("wait waits waited waited waiting", "near the bridge"),
    Action.of("wash washes washed washed washing", "the blue car"),
    Action.of("work works worked worked working", "in a small hotel"),
    Action.of("make makes made made making", "soup for dinner"),
    Action.of("play plays played played playing", "cards in the kitchen"),
    Action.of("carry carries carried carried carrying", "the heavy bags"),
    Action.of("swim swims swam swum swimming", "in the cold lake"),
    Action.of("look looks looked looked looking", "at the old map"),
    Action.of("listen listens listened listened listening", "to the rain"),
    Action.of("sell sells sold sold selling", "fruit and flowers"),
    Action.of("run runs ran run running", "along the river"),
    Action.of("learn learns learned learned learning", "a new dance"),
    Action.of("live lives lived lived living", "above the bakery"),
]
QUESTION_ACTIONS = [
    Action.of("find finds found found finding", "the little key"),
    Action.of("meet meets met met meeting", "the new teacher"),
    Action.of("hide hides hid hidden hiding", "the presents"),
    Action.of("sell sells sold sold selling", "the piano"),
    Action.of("repair repairs repaired repaired repairing", "the old clock"),
    Action.of("cross crosses crossed crossed crossing", "the river"),
    Action.of("send sends sent sent sending", "the boxes"),
    Action.of("cook cooks cooked cooked cooking", "the rice"),
    Action.of("get gets got gotten getting", "the tickets"),
]

# Two things to compare, and three adjectives that suit them, each with its comparative.
COMPARISONS = [
    ("my cousin", "your brother", "tall:taller, young:younger, patient:more patient"),
    ("the doctor", "the lawyer", "rich:richer, busy:busier, polite:more polite"),
    ("the king", "the queen", "old:older, wise:wiser, popular:more popular"),
    ("the bus", "the tram", "fast:faster, slow:slower, comfortable:more comfortable"),
    ("the kitchen", "the bedroom", "big:bigger, warm:warmer, clean:cleaner"),
    ("the river", "the canal", "deep:deeper, wide:wider, cold:colder"),
    ("the novel", "the film", "good:better, bad:worse, interesting:more interesting"),
    ("the horse", "the donkey", "strong:stronger, heavy:heavier, intelligent:more intelligent"),
    ("the red coat", "the blue jacket", "cheap:cheaper, light:lighter, expensive:more expensive"),
    ("our village", "their town", "small:smaller, quiet:quieter, beautiful:more beautiful"),
    ("the first lesson", "the second lesson", "easy:easier, short:shorter, difficult:more difficult"),
    ("this road", "that path", "long:longer, safe:safer, dangerous:more dangerous"),
]


def spell(number: int) -> str:
    """Write out a number from 0 to 99."""
    if number < 20:
        return BELOW_TWENTY[number]
    tens, units = divmod(number, 10)
    return TENS[tens - 2] + (f"-{BELOW_TWENTY[units]}" if units else "")


def counted(number: int, noun: str) -> str:
    """Count a noun that has a regular plural: "one day", "two days"."""
    return f"{spell(number)} {noun}{'' if number == 1 else 's'}"


def sentence(text: str, stop: str = ".") -> str:
    return text[0].upper() + text[1:] + stop


def durations() -> Iterator[str]:
    frames = items("{}, for {}, {} ago, {} later")
    units = items("second, minute, hour, day, week, month, year")
    for frame, unit, number in product(frames, units, [*range(1, 13), 20]):
        yield frame.format(counted(number, unit))


def dates() -> Iterator[str]:
    for frame, day in product(
        items("{}, on {}, next {}, last {}, every {}, {} morning, {} evening"), WEEKDAYS
    ):
        yield frame.format(day)
    for frame, month in product(items("{}, in {}, since {}, until {}, early {}, the end of {}"), MONTHS):
        yield frame.format(month)
    for month, number in product(MONTHS, (1, 2, 5, 10, 12, 15, 20, 25, 28)):
        yield f"{month} {number}"
    for month, year in product(MONTHS, (1945, 1968, 1989, 1999, 2004, 2010)):
        yield f"in {month} {year}"
    for year in range(1970, 2025):
        yield f"in {year}"


def clock_times() -> Iterator[str]:
    times = items(
        """{} o'clock, five past {}, ten past {}, a quarter past {}, twenty past {}, half past {},
        twenty to {}, a quarter to {}, ten to {}, five to {}, {} a.m., {} p.m."""
    )
    frames = [*times, *(f"at {time}" for time in times)]
    frames += [f"{word} {{}} o'clock" for word in items("before, after, until, around, by")]
    for frame, hour in product(frames, range(1, 13)):
        yield frame.format(spell(hour))


def countries() -> Iterator[str]:
    frames = items("{}, life in {}, news from {}, a trip to {}, the capital of {}, the people of {}")
    for frame, country in product(frames, COUNTRIES):
        yield frame.format(country)


def numbers() -> Iterator[str]:
    yield from map(spell, range(100))
    for scale, number in product(items("hundred, thousand, million, billion"), range(1, 10)):
        yield f"{spell(number)} {scale}"
    amounts = [*range(1, 21), *range(30, 100, 10)]
    for noun, number in product(items("book, dog, house, student, euro, kilometer"), amounts):
        yield counted(number, noun)
    for frame, number in product(items("{} percent, more than {}"), amounts):
        yield frame.format(spell(number))


def tense() -> Iterator[str]:
    for action, subject in product(TENSE_ACTIONS, (ME, SHE, WE, THEY)):
        for predicate in (
            action.present(subject),
            f"{subject.be} {action.gerund}",
            action.past,
            f"{subject.was} {action.gerund}",
            f"{subject.have} {action.participle}",
            f"had {action.participle}",
            f"will {action.base}",
            f"{subject.be} going to {action.base}",
            f"would {action.base}",
            f"would have {action.participle}",
        ):
            yield sentence(f"{subject.text} {predicate}")


def negation() -> Iterator[str]:
    """Negative sentences, with the affirmative ones they deny."""
    for action in NEGATION_ACTIONS:
        for subject in (ME, HE, WE, SHE):
            for predicate in (
                action.present(subject),
                f"{subject.do}n't {action.base}",
                f"never {action.present(subject)}",
                f"no longer {action.present(subject)}",
                f"didn't {action.base}",
                f"can {action.base}",
                f"can't {action.base}",
                f"won't {action.base}",
            ):
                yield sentence(f"{subject.text} {predicate}")
        for pronoun in ("everybody", "nobody"):
            yield sentence(f"{pronoun} {action.third_person}")
        for opening in ("please", "please don't"):
            yield sentence(f"{opening} {action.base}")


def person() -> Iterator[str]:
    subjects = [ME, YOU, HE, SHE, WE, THEY]
    subjects += map(Subject.singular, items("the man, the woman, the boy, the girl, my friend"))
    subjects += map(Subject.plural, items("the men, the women, my friends"))
    for action, subject in product(PERSON_ACTIONS, subjects):
        yield sentence(f"{subject.text} {action.present(subject)}")
        yield sentence(f"{subject.text} {subject.be} {action.gerund}")


def questions() -> Iterator[str]:
    openings = items("did, will, can, when did, where did, why did, how did, when will, how can")
    for action in QUESTION_ACTIONS:
        for opening, subject in product(openings, (YOU, HE, SHE, THEY)):
            yield sentence(f"{opening} {subject.text} {action.base}", "?")
        yield sentence(f"who {action.past}", "?")
        for opening in items("who will, who can, who wants to"):
            yield sentence(f"{opening} {action.base}", "?")


def comparisons() -> Iterator[str]:
    for one, other, adjectives in COMPARISONS:
        for forms, (first, second) in product(items(adjectives), ((one, other), (other, one))):
            plain, comparative = forms.split(":")
            for degree in (
                f"{comparative} than",
                f"much {comparative} than",
                f"a little {comparative} than",
                f"as {plain} as",
                f"not as {plain} as",
            ):
                yield sentence(f"{first} is {degree} {second}")


FAMILIES: dict[str, Callable[[], Iterator[str]]] = {
    "durations": durations,
    "dates": dates,
    "clock times": clock_times,
    "countries": countries,
    "numbers": numbers,
    "tense": tense,
    "negation": negation,
    "person": person,
    "questions": questions,
    "comparisons": comparisons,
}


def render() -> str:
    """The full text of families.tsv."""
    rows = [f"{phrase}\t{category}\n" for category, family in FAMILIES.items() for phrase in family()]
    return "phrase\tcategory\n" + "".join(rows)


def main() -> None:
    OUTPUT.write_text(render(), encoding="utf-8", newline="\n")


if __name__ == "__main__":
    main()
