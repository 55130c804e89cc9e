"""Any encoder-decoder of transformers, such as T5 or PEGASUS, tuned on the text that plain BART reads."""

import warnings
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import torch
from torch import Tensor
from transformers import AutoModelForSeq2SeqLM, DynamicCache, EncoderDecoderCache

from byline.evaluation.baselines.tuning import add_adapters, pretrained, reading_order, source_limit, tune
from byline.evaluation.bench import Bench, System, Write, from_cases
from byline.evaluation.models import trained_rows
from byline.evaluation.results import Case
from byline.model.frozen import fastest_type
from byline.model.hub import load_tokenizer
from byline.model.settings import Settings
from byline.training.stage import chunks

Inputs = Callable[[Sequence[Case]], Mapping[str, Any]]
_IGNORED = -100


class _Past(EncoderDecoderCache):
    """An item's beams have one source, so copying its keys from beam to beam would change nothing, and is slow."""

    def reorder_cache(self, beam_idx: Any) -> None:
        self.self_attention_cache.reorder_cache(beam_idx)


class Seq2Seq:
    def __init__(self, backbone: str, settings: Settings) -> None:
        self.settings, self.tokenizer = settings, load_tokenizer(backbone)
        self.model = pretrained(AutoModelForSeq2SeqLM, backbone, settings)

    def tokens(self, texts: Sequence[str], limit: int, padding: str = "longest") -> dict[str, Tensor]:
        options = {"padding": padding, "truncation": True, "max_length": limit, "return_token_type_ids": False}
        # Without the leading space, BART learns to double first letters.
        found = self.tokenizer(
            [f" {text}" for text in texts], return_tensors="pt", split_special_tokens=True, **options
        )
        return dict(found.to(self.model.device))

    def sources(self, cases: Sequence[Case], bench: Bench) -> dict[str, Tensor]:
        texts = [" ".join(reading_order(case, bench.dataset)) for case in cases]
        return self.tokens(texts, source_limit(self.model, self.settings))

    def tune(self, bench: Bench, identity: object, inputs: Inputs) -> None:
        def loss(cases: Sequence[Case]) -> Tensor:
            pairs = [(case, reference) for case in cases for reference in case.references]
            targets = self.tokens([reference for _, reference in pairs], self.settings.target_tokens)
            labels = targets["input_ids"].masked_fill(targets["attention_mask"] == 0, _IGNORED)
            found: Tensor = self.model(**inputs([case for case, _ in pairs]), labels=labels, use_cache=False).loss
            return found

        add_adapters(self.model, self.settings)
        tune(self.model, bench, identity, loss)

    def writer(self, inputs: Inputs) -> Callable[[Sequence[Case]], list[str]]:
        settings, device = self.settings, self.model.device
        if fastest_type(device) == torch.bfloat16:
            self.model.bfloat16()
        # A checkpoint's own settings may be for long summaries.
        search = {"max_length": settings.target_tokens + 1, "min_length": 0, "length_penalty": 1.0}
        search |= {"num_beams": settings.beams, "no_repeat_ngram_size": 3}

        @torch.no_grad()
        def write(every: Sequence[Case]) -> list[str]:
            texts = []
            for cases in chunks(every, settings.micro_batch_size):
                past = _Past(DynamicCache(), DynamicCache())
                # Late releases of transformers 5 have a second name for this argument, which early ones lack.
                with warnings.catch_warnings(action="ignore", category=FutureWarning):
                    ids = self.model.generate(**inputs(cases), past_key_values=past, **search)
                texts += self.tokenizer.batch_decode(ids, skip_special_tokens=True)
            return [text.strip() for text in texts]

        return write


def tuned(bench: Bench, name: str, backbone: str) -> System:
    identity = ("tuned", backbone)

    def open_model() -> Write:
        model = Seq2Seq(backbone, bench.dataset.settings)
        model.tune(bench, identity, lambda cases: model.sources(cases, bench))
        return from_cases(model.writer(lambda cases: model.sources(cases, bench)))

    return System(name, identity, open_model, trained_rows(bench))
