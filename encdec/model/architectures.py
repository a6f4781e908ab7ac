"""From a config to its network."""

from encdec.config import ModelConfig
from encdec.model.cho import EncoderDecoder

_NETWORKS = {"cho": EncoderDecoder}


def build(config: ModelConfig, dropout: float = 0.0) -> EncoderDecoder:
    """The architecture that the config names. Its weights are yet to be initialised or loaded."""
    return _NETWORKS[config.architecture](config, dropout)
