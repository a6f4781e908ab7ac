"""What a model's page offers to start from: its opening settings, its examples and the built-in guide."""

import json
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from encdec import Translator
from encdec.challenge_set import LANGUAGES
from encdec.store.disk import bundled
from encdec.store.records import EXAMPLES, read_record

from ..guide.parse import Step, built_in
from .model import Model


@dataclass(frozen=True)
class Examples:
    """As assets/examples.json has them. A chip's "lesson" is its caption."""

    defaults: dict[str, Any]  # the settings that the page opens with
    chips: list[dict[str, Any]]  # under the input
    practice: list[dict[str, Any]]  # for gradient steps
    analogies: list[Any]

    @cached_property
    def texts(self) -> set[str]:
        """The opening's phrase and the chips'. What is drawn for them is kept."""
        given = [self.defaults, *(chip["settings"] for chip in self.chips)]
        return {settings["text"] for settings in given if "text" in settings}


def examples_for(translator: Translator) -> Examples:
    """The model's own, or for English the project's."""
    record = read_record(translator.folder, EXAMPLES) or _bundled_record(translator)
    return Examples(
        defaults={"penalty": translator.config.length_penalty} | record.get("defaults", {}),
        chips=record.get("examples", []),
        practice=record.get("practice", []),
        analogies=record.get("analogies", []),
    )


def _bundled_record(translator: Translator) -> dict[str, Any]:
    if translator.config.copies_digits:
        return json.loads((bundled("assets") / "digits.json").read_bytes())
    source, target = translator.config.languages
    if source != "en":
        return {}
    record = json.loads((bundled("assets") / EXAMPLES).read_bytes())
    if target != "fr":  # the captions are about French
        return {"defaults": record["defaults"]}
    return record


def built_in_guide(model: Model) -> list[Step]:
    """Those of its steps that this model can show."""
    translator = model.translator
    if translator.config.architecture != "cho":
        return []
    # Its English suits the bundled model's languages, unless a model brings examples from its own corpus.
    steps = built_in(
        translator.config.languages == LANGUAGES and not read_record(translator.folder, EXAMPLES)
    )
    can_show = {"map": model.has_map, "parts": model.has_features}
    return [step for step in steps if can_show.get(step.target, True)]
