"""The teacher: t5-small with an adapter that was tuned on real pairs, translating greedily on CTranslate2."""

import re
import tempfile
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

from encdec.engines.pytorch.devices import usable_cores

NAME, PREFIX, LONGEST = "google-t5/t5-small", "translate English to French: ", 64
GAP = "¤"
_UNWRITTEN = "[ÇœŒÀÊïëÔÂÈ]"
_WORD_WITH_GAP = re.compile(rf"[\w{GAP}]*{GAP}[\w{GAP}]*")


class Spelling:
    """T5 writes its unknown token for Ç, œ, À and some others. Real French says which of them a word takes."""

    def __init__(self, french: Iterable[str]) -> None:
        words = Counter(re.findall(rf"\w*{_UNWRITTEN}\w*", " ".join(french)))
        self.words = {re.sub(f"{_UNWRITTEN}+", GAP, word): word for word, _ in reversed(words.most_common())}

    def __call__(self, decoded: str) -> str:
        """Empty if a gap remains."""
        text = _WORD_WITH_GAP.sub(lambda m: self.words.get(m[0], m[0]), decoded.replace(" ⁇ ", GAP))
        return "" if GAP in text else text.strip()


class Teacher:
    def __init__(self, adapter: Path, spelling: Spelling) -> None:
        import ctranslate2
        from huggingface_hub import hf_hub_download
        from peft import PeftModel
        from sentencepiece import SentencePieceProcessor
        from transformers import AutoTokenizer, T5ForConditionalGeneration

        self.spelling, self.pieces = spelling, SentencePieceProcessor(hf_hub_download(NAME, "spiece.model"))
        tuned = PeftModel.from_pretrained(T5ForConditionalGeneration.from_pretrained(NAME), adapter)
        with tempfile.TemporaryDirectory() as folder:
            tuned.merge_and_unload().save_pretrained(folder)
            AutoTokenizer.from_pretrained(NAME).save_pretrained(folder)
            converted = ctranslate2.converters.TransformersConverter(folder).convert(f"{folder}/converted")
            self.engine = ctranslate2.Translator(
                converted, compute_type="int8", inter_threads=usable_cores(), intra_threads=1
            )

    def translate(self, lines: Sequence[str]) -> list[tuple[str, str, str]]:
        """English, French and the French's mean log p, for each line that it finished and could spell."""
        sources = self.pieces.encode([PREFIX + line for line in lines], out_type=str, add_eos=True)
        results = self.engine.translate_batch(
            sources, beam_size=1, max_batch_size=128, max_decoding_length=LONGEST, return_scores=True
        )
        return [
            (line, french, f"{result.scores[0]:.3f}")
            for line, result in zip(lines, results, strict=True)
            if len(written := result.hypotheses[0]) < LONGEST
            and (french := self.spelling(self.pieces.decode(self.pieces.piece_to_id(written))))
        ]
