"""The article as HTML: its text for the model on show, with its figures. modules/article.js keeps it up to date."""

import json
import re
from collections.abc import Mapping
from functools import partial
from typing import Any
from urllib.parse import urlencode

from markupsafe import Markup

from encdec import Translator
from encdec.base.config import DIGITS, END, ModelConfig
from encdec.comparison import trio_for
from encdec.model.tokenizer import WORD_START
from encdec.playground.tasks import task_of

from .. import settings
from ..assets import read_static
from ..guide.links import TARGETS, read_link
from ..markup import div, join, sets, tag
from ..scene import Scene
from ..shared import Shared
from . import text
from .figures import Figures
from .records import Records, weight_count

TITLE = "How a network translates through one vector"
STANDFIRST = "The RNN Encoder–Decoder and its gates, step by step, with the numbers of your own input."
# The section that a link opens. It is forgotten once the visitor turns to the tool.
SETTING = settings.choice(
    "section",
    "",
    dict.fromkeys(["", *(section.key for section in text.sections())], ""),
    outdated_by=("tab", "text", "task"),
)
_FIGURE = re.compile(r"\{figure: (\w+)\}")
_ONLY_A_LINK = re.compile(r"\[[^\]]+\]\(\?[^)]+\)")
_FIXED_FIGURES = ("diagram", "citation")


def place(shared: Shared, defaults: Mapping[str, Any]) -> Markup:
    """The article as the page opens, so that it can be read before any script runs."""
    return tag("article", draw(Scene(shared, defaults, {})), css="article", id="ed-article")


def draw(scene: Scene, read: int | None = None, write: int | None = None) -> Markup:
    """The inside of the article. `read` and `write` are the steps whose numbers the visitor has chosen."""
    figures, records = Figures(scene, read, write), Records(scene)
    facts, values = _facts(scene, records), _values(scene, figures)

    def block(written: str) -> Markup:
        if figure := _FIGURE.fullmatch(written):
            if figure[1] in _FIXED_FIGURES:
                return Markup(read_static(f"{figure[1]}.html"))
            return getattr(figures if hasattr(figures, figure[1]) else records, figure[1])()
        words = text.running_text(written, values, partial(_link, scene))
        return tag("p", words, css="try" if _ONLY_A_LINK.fullmatch(written) else "")

    sections = [
        tag("section", tag("h3", section.title), *map(block, section.texts(facts)), id=f"ed-{section.key}")
        for section in text.sections()
    ]
    contents = (tag("li", _link(scene, join([one.title]), f"#{one.key}")) for one in text.sections())
    drawn_for = json.dumps({"task": scene["task"]} | scene.read)
    return join(
        [
            tag("header", tag("h2", TITLE), tag("p", STANDFIRST), data_drawn_for=drawn_for),
            tag("nav", tag("ol", *contents), aria_label="Contents"),
            div("sections", *sections),
        ]
    )


def _facts(scene: Scene, records: Records) -> set[str]:
    """The conditions of assets/article.md that hold for the model on show."""
    config = scene.translator.config
    facts = {
        "paper" if config.architecture == "cho" else "variant",
        "gated" if config.gated else "ungated",
        "attention" if config.looks_back else "one-vector",
        _subject(scene.translator),
        "map" if scene.shared.model.has_map else "no-map",
        "trio" if trio_for(config) else "no-trio",
        "trained" if records.rounds else "no-records",
    }
    if tuple(config.languages) == ("en", "fr"):
        facts.add("french")
    if config.hidden_size > 4:
        facts.add("large")
    if records.tests:
        facts.add("scored")
    return facts


def _subject(translator: Translator) -> str:
    config = translator.config
    if config.copies_digits:
        return "digits"
    if config.languages[0] == DIGITS or task_of(config):
        return "symbols"
    pieces = translator.source_tokenizer.vocabulary[END + 1 :]
    spells = all(len(piece.removeprefix(WORD_START)) <= 1 for piece in pieces)
    names_no_language = tuple(config.languages) == ModelConfig.languages
    return "symbols" if spells and names_no_language else "words"


def _values(scene: Scene, figures: Figures) -> dict[str, str]:
    config = scene.translator.config
    return {
        "units": f"{config.hidden_size:,}",
        "embedding": f"{config.embedding_size:,}",
        "gathered": f"{2 * config.maxout_size:,}",
        "maxout": f"{config.maxout_size:,}",
        "vocabulary": f"{config.target_vocabulary_size:,}",
        "weights": weight_count(scene),
        # Positions in the Network view, which has the encoder's steps, then c, then the decoder's.
        "read": str(figures.read),
        "context": str(figures.source_length),
        "write": str(figures.source_length + 1 + figures.write),
    }


def _link(scene: Scene, label: Markup, address: str) -> Markup:
    """To a section, to the tool, or to another site. Each works as a plain link too."""
    if address.startswith("#"):
        return tag("a", label, href=f"?section={address[1:]}#ed-{address[1:]}", data_section=address[1:])
    if not address.startswith("?"):
        return tag("a", label, href=address, target="_blank", rel="noreferrer")
    changes, target = read_link(address, "The article")
    kept = {} if "task" in changes else {"task": scene["task"], "text": scene["text"]}
    href = "?" + urlencode(kept | changes)
    return tag("a", label, href=href, data_try=sets(**changes), data_target=TARGETS.get(target))
