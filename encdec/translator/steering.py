"""Adding concepts' directions to c."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import ArrayLike

from encdec.base.config import check_number
from encdec.base.errors import InputError
from encdec.base.results import Array
from encdec.store.concept_file import Concept

MOST_TURN = 10

Dials = Mapping[str | Concept, float] | Mapping[str, float] | Mapping[Concept, float]


def turned(c: ArrayLike, dials: Dials, named: Mapping[str, Concept], fingerprint: str, size: int) -> Array:
    """A dial is one of a model's `named` concepts, or any other that was found with its weights."""
    if not isinstance(dials, Mapping):
        raise InputError('Give the dials as a dictionary of amounts, such as {"negation": 1.0}.')
    edited = np.array(c, dtype=np.float32)
    if edited.shape[-1:] != (size,):
        raise InputError(f"Expected {size} numbers for each vector, as `embed` gives.")
    for key, amount in dials.items():
        if (concept := key if isinstance(key, Concept) else named.get(key)) is None:
            has = f"has {', '.join(named)}" if named else "comes with none"
            raise InputError(
                f"There is no concept {key!r:.40}. This model {has}; `find_concept` makes another."
            )
        if concept.fingerprint != fingerprint or len(concept.direction) != size:
            raise InputError(
                f"The concept {concept.name!r} was found with other weights. Find it with these."
            )
        turn = check_number(f"The amount of {concept.name}", amount, -MOST_TURN, MOST_TURN)
        edited += turn * concept.strength * concept.direction
    return edited
