"""A model's licence, and when another may take its place."""

import re

from encdec.base.errors import InputError

# These let a derived work have a licence of its own. Any other is taken to bind it.
_PERMISSIVE = re.compile(r"mit|isc|unlicense|apache-2\.0|bsd.*|cc0-1\.0|cc-by-[\d.]+")


def check_licence(name: str | None) -> str | None:
    """The identifier in lower case, as the Hub writes it."""
    if name is not None and not re.fullmatch(r"[a-z][a-z0-9.+-]{1,40}", name.lower()):
        raise InputError(
            f"{name!r:.60} is not a licence's identifier. Write it as the Hub does: cc-by-4.0, mit."
        )
    return name and name.lower()


def derived_licence(wanted: str | None, original: str | None, model: str) -> str | None:
    """The licence of something made from `model`, which is under `original`: that one, unless it allows `wanted`."""
    if not wanted or not original:
        return wanted or original
    if wanted.lower() != original.lower() and not _PERMISSIVE.fullmatch(original.lower()):
        raise InputError(
            f"{model} is under {original}, which what is made from it must keep, so it cannot become {wanted}. "
            "Leave out --licence. If the model is wholly your own, change the license line of its README.md first."
        )
    return wanted
