"""BERTExt (Liu and Lapata, 2019): an encoder reads all units at once, and scores each by the token that opens it."""

from collections.abc import Sequence

import torch
from torch import Tensor
from transformers import AutoModelForTokenClassification

from byline.bios.selection import cut_to_fit
from byline.evaluation.baselines.extractive import picking
from byline.evaluation.baselines.tuning import add_adapters, pretrained, reading_order, source_limit, tune
from byline.evaluation.bench import Bench, System, Write
from byline.evaluation.models import trained_rows
from byline.evaluation.results import Case
from byline.model.hub import load_tokenizer
from byline.model.tensors import padded, stacked
from byline.text.rouge import rouge_of

_TOKENS_OF_A_UNIT = 64


class UnitScorer:
    """It is trained when it is made, to pick the unit with the best ROUGE."""

    def __init__(self, bench: Bench, backbone: str) -> None:
        self._dataset, settings = bench.dataset, bench.dataset.settings
        self._tokenizer = load_tokenizer(backbone)
        self._model = pretrained(AutoModelForTokenClassification, backbone, settings, num_labels=1)
        self._limit = source_limit(self._model, settings) - 2  # RoBERTa's positions start at 2.
        add_adapters(self._model, settings)
        self._model.classifier.requires_grad_(True)
        tune(self._model, bench, ("bertext", backbone), self._loss)

    @torch.no_grad()
    def ranked(self, case: Case) -> list[str]:
        """The units that it has room to read, the best first."""
        (units,), scores = self._scores([case])
        return [units[place] for place in scores[0].argsort(descending=True, stable=True).tolist()]

    def _loss(self, cases: Sequence[Case]) -> Tensor:
        read, scores = self._scores(cases)
        # Any of the best will do. Where no unit has a word of the reference, taking the first would teach only that.
        merits = stacked(
            [scores.new_tensor([[_merit(unit, case)] for unit in own]) for own, case in zip(read, cases, strict=True)],
            -1.0,
        )[..., 0]
        best = merits == merits.amax(1, keepdim=True)
        return -scores.log_softmax(1).masked_fill(~best, -torch.inf).logsumexp(1).mean()

    def _scores(self, cases: Sequence[Case]) -> tuple[list[list[str]], Tensor]:
        read, rows, starts = [], [], []
        options = {"truncation": True, "max_length": min(_TOKENS_OF_A_UNIT, self._limit), "split_special_tokens": True}
        for case in cases:
            units = reading_order(case, self._dataset)[: self._limit]
            pieces = self._tokenizer(units, **options)["input_ids"]
            count = len(cut_to_fit(range(len(pieces)), list(map(len, pieces)), self._limit))
            read.append(units[:count])
            rows.append([token for piece in pieces[:count] for token in piece])
            starts.append([sum(map(len, pieces[:place])) for place in range(count)])
        ids, real = padded(rows, self._tokenizer.pad_token_id, self._model.device)
        logits = self._model(input_ids=ids, attention_mask=real).logits.float()
        return read, stacked([own[places] for own, places in zip(logits, starts, strict=True)], -torch.inf)[..., 0]


def by_rouge(units: Sequence[str], case: Case) -> list[str]:
    return sorted(units, key=lambda unit: -_merit(unit, case))


def _merit(unit: str, case: Case) -> float:
    return sum(rouge_of(unit, case.references).values())


def bertext(bench: Bench, name: str, backbone: str) -> System:
    def open_model() -> Write:
        scorer = UnitScorer(bench, backbone)
        return picking(lambda case: scorer.ranked(case)[0])

    return System(name, ("bertext", backbone), open_model, trained_rows(bench))
