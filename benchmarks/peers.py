"""The models that encdec is measured beside. They need the `bench` extra, and come from the Hugging Face Hub."""

import tempfile
from collections.abc import Sequence

import numpy as np
import torch

from encdec.base.results import Array

T5, MINILM = "google-t5/t5-small", "sentence-transformers/all-MiniLM-L6-v2"


class T5Small:
    """On CTranslate2, with int8 weights."""

    def __init__(self) -> None:
        import ctranslate2
        from transformers import AutoTokenizer

        self.tokenizer = AutoTokenizer.from_pretrained(T5)
        with tempfile.TemporaryDirectory() as folder:
            ctranslate2.converters.TransformersConverter(T5).convert(folder, quantization="int8", force=True)
            self.model = ctranslate2.Translator(
                folder, compute_type="int8", intra_threads=torch.get_num_threads()
            )

    def translate(self, phrases: Sequence[str], batch: int = 32) -> list[str]:
        tokens = [[*self.tokenizer.tokenize(f"translate English to French: {p}"), "</s>"] for p in phrases]
        results = self.model.translate_batch(tokens, beam_size=5, max_batch_size=batch)
        return [self.tokenizer.convert_tokens_to_string(result.hypotheses[0]) for result in results]


@torch.inference_mode()
def minilm(phrases: Sequence[str]) -> Array:
    """Mean-pooled token vectors, as its model card prescribes."""
    from transformers import AutoModel, AutoTokenizer

    tokenizer, model = AutoTokenizer.from_pretrained(MINILM), AutoModel.from_pretrained(MINILM).eval()
    order = np.argsort([len(ids) for ids in tokenizer(list(phrases))["input_ids"]])
    vectors = np.empty((len(phrases), model.config.hidden_size), dtype=np.float32)
    for places in np.array_split(order, len(order) // 256 + 1):
        batch = tokenizer([phrases[i] for i in places], padding=True, return_tensors="pt")
        mask = batch["attention_mask"][..., None]
        vectors[places] = ((model(**batch).last_hidden_state * mask).sum(1) / mask.sum(1)).numpy()
    return vectors
