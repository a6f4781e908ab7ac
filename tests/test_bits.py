"""The bundled network of four units."""

from itertools import product

import numpy as np
import pytest

import encdec
from encdec import InputError


@pytest.fixture(scope="module")
def bits():
    return encdec.load("bits")


@pytest.mark.parametrize("beam_size", [1, 5])
def test_it_reverses_every_string_of_up_to_four_bits(bits, beam_size):
    strings = [" ".join(string) for length in range(1, 5) for string in product("01", repeat=length)]
    assert [result.text for result in bits.translate_batch(strings, beam_size)] == [s[::-1] for s in strings]


def test_it_has_four_units_and_weights_of_one_decimal(bits):
    assert bits.config.hidden_size == 4
    for weight in bits.weights().values():
        np.testing.assert_allclose(weight, weight.round(1), atol=1e-6)


def test_it_says_what_it_cannot_read_and_warns_of_a_longer_string(bits):
    assert bits.translate("110").text == "0 1 1" and bits.translate("10110").warnings
    with pytest.raises(InputError, match="only the digits 0 and 1, and not “7”"):
        bits.translate("1 7")
