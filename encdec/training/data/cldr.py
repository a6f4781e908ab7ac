"""Names, dates and durations in two languages, from Unicode's CLDR through Babel."""

import datetime
from collections.abc import Callable, Iterator, Sequence
from random import Random

from babel import Locale, dates, units

from encdec.base.text import normalise
from encdec.corpus import Pair

_SECONDS = {
    "second": 1,
    "minute": 60,
    "hour": 3600,
    "day": 86400,
    "week": 604800,
    "month": 2592000,
    "year": 31536000,
}
_MEASURES = ("length-kilometer", "length-meter", "mass-kilogram", "mass-gram", "volume-liter")


def cldr_pairs(languages: tuple[str, str], number_words: Sequence[Pair] = ()) -> list[Pair]:
    """`number_words` spell out 2, 3, 4 … in both languages, for "three days" beside "3 days"."""
    source, target = (Locale.parse(language) for language in languages)
    random = Random(0)

    def both(write: Callable[..., str], *arguments: object, **options: object) -> Pair:
        first, second = (
            normalise(write(*arguments, locale=locale, **options)) for locale in (source, target)
        )
        return first, second

    pairs = [*_names(source, target), *number_words]
    for n in [*range(1, 101), *random.sample(range(101, 1000), 40)]:
        amounts = [both(units.format_unit, n, f"duration-{unit}") for unit in _SECONDS]
        amounts.append(both(units.format_unit, n, random.choice(_MEASURES)))
        for unit, seconds in _SECONDS.items():
            for sign in (1, -1):
                delta = datetime.timedelta(seconds=sign * n * seconds)
                amounts.append(both(dates.format_timedelta, delta, unit, threshold=10**6, add_direction=True))
        share = 1 if n <= 12 else 0.3
        pairs += [pair for pair in amounts if random.random() < share]
        if 2 <= n < len(number_words) + 2:
            spelled = number_words[n - 2]
            chosen = (pair for pair in amounts if random.random() < share)
            pairs += [(s.replace(str(n), spelled[0]), t.replace(str(n), spelled[1])) for s, t in chosen]
    for _ in range(1200):
        day = datetime.date(1900, 1, 1) + datetime.timedelta(days=random.randrange(140 * 365))
        if random.random() < 0.5:
            pairs.append(both(dates.format_date, day, random.choice(["long", "long", "full"])))
        else:
            moment = datetime.datetime.combine(day, datetime.time())
            pairs.append(both(dates.format_skeleton, random.choice(["MMMMd", "yMMMM"]), moment))
    pairs += [(str(n), str(n)) for n in [*range(200), *random.sample(range(200, 10_000), 500)]]
    return list(dict.fromkeys(pairs))


def _names(source: Locale, target: Locale) -> Iterator[Pair]:
    def tables(locale: Locale) -> list[dict]:
        return [
            {code: name for code, name in locale.territories.items() if code != "ZZ"},
            {code: name for code, name in locale.languages.items() if len(code) == 2},
            dict(locale.months["stand-alone"]["wide"]),
            dict(locale.days["stand-alone"]["wide"]),
        ]

    for first, second in zip(tables(source), tables(target), strict=True):
        for key in first:
            if key in second:
                yield first[key].replace(" & ", " and "), second[key]
