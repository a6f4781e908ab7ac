"""What whoever runs the page has added: a tested file, models to compare, a guide."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

import encdec
from encdec import InputError, Translator
from encdec.corpus import ReadOptions
from encdec.corpus.pairs import check_direction, read_corpora

from ..guide.parse import Step

if TYPE_CHECKING:
    from encdec.evaluation import Output

MOST_RIVALS = 3


@dataclass(frozen=True)
class Additions:
    tested: str = ""  # the file's name
    outputs: Sequence["Output"] = ()
    rivals: Mapping[str, Translator] = field(default_factory=dict)
    guide: Sequence[Step] = ()

    @classmethod
    def of(
        cls,
        translator: Translator,
        pairs: Path | None,
        reading: ReadOptions,
        models: Sequence[str],
        device: str,
        report: Callable[[str], object],
    ) -> "Additions":
        if len(models := list(dict.fromkeys(models))) > MOST_RIVALS:
            raise InputError(f"--compare takes up to {MOST_RIVALS} models, and this is {len(models)}.")
        # Visitors see a folder's name, and not where it lies.
        names = [Path(model).absolute().name for model in models]
        names = [f"{name} ({i + 1})" if names.count(name) > 1 else name for i, name in enumerate(names)]
        rivals = {name: encdec.load(model, device) for name, model in zip(names, models, strict=True)}
        if pairs is None:
            return cls(rivals=rivals)
        from encdec.evaluation import outputs  # which a browser cannot import

        (corpus,) = read_corpora([pairs], None, reading, report)
        check_direction(corpus.name, corpus.languages, translator.config.languages)
        return cls(corpus.name, outputs(translator, corpus.pairs), rivals)
