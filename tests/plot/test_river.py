import numpy as np
import pytest

import encdec.plot
from encdec.plot import river

from .. import toy


@pytest.mark.parametrize(
    ("tokens", "expected"),
    [
        (["▁pl", "at", "ypus", ".", "</s>"], ["platypus", ".", "⟨end⟩"]),
        (["▁l'", "eau", "▁est", "-elle", "▁?"], ["l'eau", "est-elle", "?"]),
        (["▁", "4", "2", "<unk>", "s"], ["42", "⟨unknown⟩", "s"]),
        (["▁猫", "看见", "狗"], ["猫", "看见", "狗"]),
        (["</s>"], ["⟨end⟩"]),
    ],
)
def test_the_pieces_of_a_word_share_a_band(tokens, expected):
    words = river.words(tokens, "encoder")
    assert [word.text for word in words] == expected
    assert [step for word in words for step in range(word.first, word.last + 1)] == list(range(len(tokens)))


def test_the_figure_holds_the_shares_c_and_the_probabilities_of_the_trace(tiny):
    trace = tiny.trace(toy.pairs()[0][0])
    drawn = encdec.plot.network(trace).data
    for side in ("encoder", "decoder"):
        z = getattr(trace, side).update
        bands = [band.y for band in drawn if band.type == "scatter" and band.stackgroup == side]
        np.testing.assert_allclose(np.sum(bands, axis=0), 1, atol=1e-5)
        np.testing.assert_allclose(bands[-1][1:], z.cumprod(axis=0).mean(axis=1), atol=1e-5)
        assert bands[0][-1] == pytest.approx(1 - z[-1].mean(), abs=1e-5)
    named = {shown.name: shown for shown in drawn}
    np.testing.assert_allclose(np.ravel(named["c"].z)[: len(trace.context)], trace.context)
    np.testing.assert_allclose(named["probability"].y, np.exp(trace.token_log_probs))
