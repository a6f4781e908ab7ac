"""Text in, results out."""

from encdec.translator.intake import Source, unknown_warning
from encdec.translator.translator import Translator

__all__ = ["Source", "Translator", "unknown_warning"]
