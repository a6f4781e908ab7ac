"""Text in, results out."""

from encdec.text import check_phrase
from encdec.translator.intake import Source, unknown_warning
from encdec.translator.translator import Translator

__all__ = ["Source", "Translator", "check_phrase", "unknown_warning"]
