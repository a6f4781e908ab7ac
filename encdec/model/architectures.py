"""From a config to its network."""

from encdec.config import ModelConfig
from encdec.model.attention import Attending
from encdec.model.cho import EncoderDecoder
from encdec.model.ungated import Ungated

_NETWORKS = {"cho": EncoderDecoder, "ungated": Ungated, "attention": Attending}


def build(config: ModelConfig, dropout: float = 0.0) -> EncoderDecoder:
    """The architecture that the config names. Its weights are yet to be initialised or loaded."""
    return _NETWORKS[config.architecture](config, dropout)
