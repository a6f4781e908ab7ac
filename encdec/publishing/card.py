"""A model's card. One marked block of it is written from the records beside it, and the rest is its owner's."""

import json
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from encdec.base.config import ARCHITECTURES, DIGITS
from encdec.corpus.headings import language_of_code
from encdec.publishing.failures import failures
from encdec.store.disk import write_files
from encdec.store.records import TRAINING, read_scores, training_data, training_rounds
from encdec.translator import Translator

FILE = "README.md"
CHALLENGE_SET_MAYBE_SEEN = (
    " The lists were not kept out of all its training, so it may have met some of them."
)
BEGIN = "<!-- encdec rewrites everything from here to its closing mark. Put your own words outside. -->"
END = "<!-- encdec's closing mark -->"
# From the last opening mark, so that one whose closing mark was deleted takes none of its owner's words with it.
_BLOCK = re.compile(f"{re.escape(BEGIN)}(?:(?!{re.escape(BEGIN)}).)*?{re.escape(END)}", re.DOTALL)
_FRONT_MATTER = re.compile(r"\A---\n(.*?\n)---\n", re.DOTALL)
_LICENCE = re.compile(r"""^license: *["']?([\w.+-]+).*\n""", re.MULTILINE)


def language_name(code: str) -> str:
    from babel import Locale

    return "digits" if code == DIGITS else Locale("en").languages.get(code, code)


def known_languages(translator: Translator) -> list[str]:
    """The codes of source and target, or nothing if the model was not told them."""
    codes = [code for code in map(language_of_code, translator.config.languages) if code]
    return codes if len(codes) == 2 else []


def licence_of(folder: Path | None) -> str | None:
    """A model's licence is kept in its card, where its owner may also write it by hand."""
    front = _FRONT_MATTER.match(_stored_card(folder))
    return found[1] if front and (found := _LICENCE.search(front[1])) else None


def front_matter(translator: Translator, licence: str | None) -> str:
    """The lines by which the Hub lists a model or a Space under its languages and its licence."""
    codes = list(dict.fromkeys(known_languages(translator)))
    lines = ""
    if codes:
        lines += (
            f"language: {json.dumps(codes)}\n"  # quoted, because YAML reads a bare no (Norwegian) as false
        )
    if licence:
        lines += f"license: {licence}\n"
    return lines


def licensed_card(translator: Translator, licence: str | None) -> str:
    """The model's card under another licence, keeping whatever else its owner wrote in it."""
    stored = _stored_card(translator.folder)
    if not (front := _FRONT_MATTER.match(stored)):
        return (
            f"---\n{front_matter(translator, licence)}---\n{stored}"
            if stored
            else model_card(translator, licence)
        )
    return f"---\n{_LICENCE.sub('', front[1])}license: {licence}\n---\n{stored[front.end() :]}"


def _stored_card(folder: Path | None) -> str:
    return (folder / FILE).read_text("utf-8-sig", "replace") if folder and (folder / FILE).is_file() else ""


def write_card(translator: Translator, licence: str | None = None) -> None:
    """Replace the whole card. Without a licence, it keeps the one it has, if any."""
    assert translator.folder is not None
    write_files(translator.folder, {FILE: model_card(translator, licence or licence_of(translator.folder))})


def update_card(translator: Translator, licence: str | None = None) -> None:
    """Write the card's marked block again, from the records. All that is outside it is its owner's, and stays."""
    assert translator.folder is not None
    card = licensed_card(translator, licence) if licence else _stored_card(translator.folder)
    if not card:
        card = model_card(translator)
    elif marked := _BLOCK.search(card):
        card = card[: marked.start()] + _block(translator) + card[marked.end() :]
    else:
        card = _with_block(card, translator)
    write_files(translator.folder, {FILE: card})


def mark_card(translator: Translator) -> None:
    """Give an unmarked card its block. Call this before the records change, while they still match its text."""
    if not _BLOCK.search(_stored_card(translator.folder)):
        update_card(translator)


def without_marks(card: str) -> str:
    """For showing as plain text, where Markdown's comments would be seen."""
    return card.replace(f"{BEGIN}\n\n", "").replace(f"\n\n{END}", "")


def _with_block(card: str, translator: Translator) -> str:
    """An unmarked card, as releases before 0.4 wrote, with the block in place of what its records say."""
    front = _FRONT_MATTER.match(card)
    head = front[0] if front else ""
    paragraphs = card[len(head) :].strip("\n").split("\n\n")
    written = _paragraphs(translator)
    if not set(paragraphs) & set(written):  # its owner wrote all of it
        return f"{card.rstrip()}\n\n{_block(translator)}\n"
    rows = {row for table in written if table.startswith("| ") for row in table.split("\n")[2:]}
    kept = []
    for paragraph in paragraphs:
        if paragraph not in written:
            kept.append("\n".join(line for line in paragraph.split("\n") if line not in rows))
    if kept:
        kept.insert(0, "## Kept from the earlier card")
    return head + "\n" + "\n\n".join([_block(translator), *kept]) + "\n"


def model_card(translator: Translator, licence: str | None = None) -> str:
    """A whole new card: the front matter, and the block."""
    front = (
        f"pipeline_tag: translation\ntags: [encdec, rnn-encoder-decoder]\n{front_matter(translator, licence)}"
    )
    return f"---\n{front}---\n\n{_block(translator)}\n"


def _block(translator: Translator) -> str:
    return "\n\n".join([BEGIN, *_paragraphs(translator), END])


def _paragraphs(translator: Translator) -> list[str]:
    config = translator.config
    rounds, scores = (
        training_rounds(translator.folder),
        read_scores(translator.folder, translator.fingerprint),
    )
    source, target = (_plain(language_name(code)) for code in config.languages)
    weights = translator.network.weight_count
    by_characters = translator.source_tokenizer.by_characters and translator.target_tokenizer.by_characters
    tokens = "tokens, one for each character" if by_characters else "SentencePiece pieces"
    sections = [
        f"# RNN Encoder-Decoder: {source} to {target}",
        "The network of Cho et al. (2014), arXiv 1406.1078, made for teaching and inspection: "
        f"{ARCHITECTURES[config.architecture]}. Open it with `encdec demo --model FOLDER` or `encdec.load(FOLDER)`.",
        f"It has {weights:,} weights: embeddings of {config.embedding_size}, {config.hidden_size:,} hidden units, "
        f"{config.maxout_size} maxout units, and vocabularies of {config.source_vocabulary_size:,} and "
        f"{config.target_vocabulary_size:,} {tokens}.",
    ]
    if scores:
        sections += _scores(scores, challenge_set_held_out(rounds))
    if rounds:
        sections += _training(rounds)
    sections += ["## Where it fails", *failures(config, {_plain(name): s for name, s in scores.items()})]
    for name, result in scores.items():
        if result.get("failures"):
            sections += [
                f"Misses on {_plain(name)}:",
                _table([source, "The model wrote"], result["failures"]),
            ]
    return sections


def challenge_set_held_out(rounds: list[dict[str, Any]]) -> bool:
    return (
        bool(rounds)
        and not rounds[0].get("earlier")
        and all(record.get("kinds_held_out") for record in rounds)
    )


def _signatures(sets: dict[str, Any]) -> str:
    """Each pair of signatures once, with its sets named if they were not all scored alike."""
    groups: dict[str, list[str]] = {}
    for name, r in sets.items():
        groups.setdefault(f"`{r['bleu_signature']}` and `{r['chrf_signature']}`", []).append(_plain(name))
    sentences = []
    for signatures, names in groups.items():
        where = f" on {', '.join(names)}" if len(groups) > 1 else ""
        sentences.append(f"sacreBLEU signatures{where}: {signatures}.")
    return " ".join(sentences)


def _scores(scores: dict[str, Any], challenge_set_unseen: bool) -> list[str]:
    sets = {name: result for name, result in scores.items() if "bleu" in result}
    sections = ["## Scores"]
    if sets:
        rows = [
            [name, f"{r['sources']:,}", r["beam_size"], _bleu(r), f"{r['chrf']:.1f}"]
            for name, r in sets.items()
        ]
        sections += [
            _table(["Set", "Sources", "Beam", "BLEU", "chrF"], rows),
            f"Rows with the same source are alternative references. {_signatures(sets)}",
        ]
    for name, result in scores.items():
        if note := result.get("bleu_note"):
            sections.append(f"On {_plain(name)}, go by chrF. {note}")
        if "exact" in result:
            cut = f" The length limit cut off {result['cut']:,}." if result["cut"] else ""
            sections.append(f"On {_plain(name)}, {result['exact']:.1%} of outputs equal a reference.{cut}")
        if found := result.get("calibration"):
            sections.append(
                f"Calibration on {_plain(name)}, with the reference as history: the top token's mean probability is "
                f"{found['confidence']:.1%}, and it is right {found['accuracy']:.1%} of the time."
            )
        if found := result.get("casual"):
            sections.append(
                f"Casual typing on {_plain(name)}: BLEU {found[0]:.1f} for sources as written, {found[1]:.1f} in lower "
                "case without final punctuation. Outputs and references are folded that way in both."
            )
        if found := result.get("typos"):
            sections.append(f"With one typo in each source, BLEU on {_plain(name)} is {found:.1f}.")
        if found := result.get("kinds"):
            rows = [
                [
                    k["kind"],
                    f"{k['right']} of {k['total']}",
                    " → ".join(k["misses"][0]) if k["misses"] else "",
                ]
                for k in found
            ]
            sections += [
                _table(["Kind of input", "Right", "The first miss"], rows),
                f"These are model-labelled lists, at beam {result['beam_size']}. Right means that the translation has "
                "the listed key words, in order; the rest of it may still be flawed. A word-order item is two "
                "sentences with the same words, and both must be right."
                + (
                    " The lists were kept out of training."
                    if challenge_set_unseen
                    else CHALLENGE_SET_MAYBE_SEEN
                ),
            ]
        if "lengths" in result:
            sections += [
                f"Strings copied with no mistake, of {result['strings']} random ones of each length:",
                _table(
                    ["Digits", *map(str, result["lengths"])],
                    [["Right", *map("{:.0%}".format, result["right"])]],
                ),
            ]
        if "acceptable" in result:
            sections.append(
                f"Of {result['phrases']} {_plain(name)}, {result['acceptable']} get a best candidate that is on a "
                "model-labelled list of acceptable translations, ignoring case and punctuation."
            )
    return sections


def _bleu(result: dict[str, Any]) -> str:
    return "no meaning" if result.get("bleu_note") else f"{result['bleu']:.1f}"


def _training(rounds: list[dict[str, Any]]) -> list[str]:
    data = [
        [p["name"], f"{p['pairs']:,}", f"{p['weight']:g}", p["credit"] or "not stated"]
        for p in training_data(rounds)
    ]
    steps = [_round(training) for training in rounds]
    for number, record in enumerate(rounds):
        steps[number] += f" These are the weights of commit {record['commit']}." if "commit" in record else ""
    if len(rounds) > 1:
        listed = "\n".join(f"{number}. {line}" for number, line in enumerate(steps, 1))
        steps = ["Each round goes on from the weights of the one before.", listed]
    if rounds[0].get("earlier"):
        steps.insert(0, "It was started from a model whose training is not recorded.")
    held_out = "No training source matches a dev source, ignoring case and punctuation."
    if not rounds[-1].get("dev_unseen", not rounds[-1].get("earlier")):
        held_out = (
            "No round trains on a source of its own dev set, ignoring case and punctuation. An earlier round "
            "may have met a later one's, which would raise the dev scores."
        )
    return [
        "## Data",
        _table(["Part", "Pairs", "Times per epoch", "Credit"], data),
        held_out,
        "## Recipe",
        upbringing(rounds),
        *steps,
        f"The weights are stored as {rounds[-1]['recipe']['precision']}. "
        f"`{TRAINING}` has every setting and the training curve.",
    ]


def upbringing(rounds: list[dict[str, Any]]) -> str:
    """Its teacher, if it had one, and how long it trained on what."""
    minutes = sum(record["minutes"] for record in rounds)
    time = f"{minutes / 60:.1f} hours" if minutes >= 90 else f"{minutes:.1f} minutes"
    cores = sorted({r["threads"] * r.get("processes", 1) for r in rounds if r["device"] == "cpu"})
    places = []
    if cores:
        places.append("1 CPU core" if cores == [1] else f"{' or '.join(map(str, cores))} CPU cores")
    if any(record["device"] != "cpu" for record in rounds):
        places.append("a GPU")
    teachers = " and ".join(dict.fromkeys(r["teacher"] for r in rounds if "teacher" in r))
    taught = f"It learned from a teacher: a tuned {teachers} wrote much of its French. " if teachers else ""
    return f"{taught}It had {time} of training, on {' and '.join(places)}."


def _round(training: dict[str, Any]) -> str:
    recipe = training["recipe"]
    pairs = recipe.get("batch_pairs") or recipe.get("staircase_pairs")
    batch = f"{pairs} pairs" if pairs else f"{recipe['batch_tokens']:,} target tokens"
    smoothing = f"label smoothing {recipe['label_smoothing']:g}"
    if recipe["label_smoothing"] and recipe["finish"]:
        smoothing += f" (none for the last {recipe['finish']:.0%})"
    share = recipe.get("blend")
    blended = (
        f" The result is averaged with its starting weights, which count for {share:.0%}." if share else ""
    )
    mixed = ", mixed precision" if recipe.get("mixed_precision") else ""
    return (
        f"{training['steps']:,} steps of {batch} in {training['minutes']:g} minutes on {training['device']} "
        f"({training['threads']} threads{mixed}), with {recipe['optimiser']} at a rate of {recipe['learning_rate']:g}, "
        f"dropout {recipe['dropout']:g} and {smoothing}.{blended}"
    )


def _table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [header, ["---"] * len(header), *([_plain(str(cell)) for cell in row] for row in rows)]
    return "\n".join("| " + " | ".join(line) + " |" for line in lines)


def _plain(text: str) -> str:
    return re.sub(r"([\\`*_\[\]<>|&])", r"\\\1", " ".join(text.split()))
