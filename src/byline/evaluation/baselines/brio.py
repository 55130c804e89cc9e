"""BRIO (Liu et al., 2022): tuned BART, trained further to rank its own candidates as ROUGE does."""

from collections.abc import Sequence
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

import torch
from torch import Tensor

from byline.bios.accounts import AccountReader
from byline.bios.network import BioModel
from byline.evaluation.baselines.bart import plain_changes
from byline.evaluation.bench import Bench, System, Write
from byline.evaluation.models import kept_folder, trained_folder, trained_rows, writing_with
from byline.headlines.network import HeadlineModel
from byline.model.backbone import Backbone
from byline.model.decoding import encode
from byline.model.folder import ModelFolder
from byline.model.runtime import open_runtime
from byline.suggestions.drafting import unchecked_texts
from byline.text.rouge import rouge_of
from byline.training.dataset import Dataset, targets_of
from byline.training.fitting import save_model, trainer_for
from byline.training.stage import Stage, adamw

_CANDIDATES = 4
_MARGIN, _WEIGHT_OF_RANKING = 0.1, 1.0
# A second stage at the first one's rate would undo it.
_SHARE_OF_THE_RATE = 0.2


class Lesson(NamedTuple):
    source: list[int]
    texts: list[str]  # The reference, and then the candidates from best to worst.


def ranking_loss(scores: Tensor) -> Tensor:
    """`scores` should fall, by a margin that grows with the distance in rank."""
    better, worse = torch.triu_indices(len(scores), len(scores), 1, device=scores.device)
    return torch.relu(scores[worse] - scores[better] + _MARGIN * (worse - better)).sum() / max(1, len(better))


def brio_loss(backbone: Backbone, batch: Sequence[Lesson]) -> Tensor:
    losses = backbone.token_losses(backbone.encode([each.source for each in batch]), [each.texts for each in batch])
    lengths = [len(backbone.target(text)) for each in batch for text in each.texts]
    means = torch.stack([own.mean() for own in losses.split(lengths)]).split([len(each.texts) for each in batch])
    return torch.stack([own[0] + _WEIGHT_OF_RANKING * ranking_loss(-own[1:]) for own in means]).mean()


def brio(bench: Bench, name: str, backbone: str) -> System:
    changes = plain_changes(bench, backbone)

    def train(dataset: Dataset, path: Path) -> Path:
        base = trained_folder(bench, changes)
        model: Any = (BioModel if dataset.job == "bio" else HeadlineModel).load(base)
        lessons = _lessons(model, base, dataset, bench)
        settings = dataset.settings.model_copy(
            update={"learning_rate": _SHARE_OF_THE_RATE * dataset.settings.learning_rate}
        )

        def loss(batch: Sequence[Lesson], _: Random) -> Tensor:
            return brio_loss(model.backbone, batch)

        trainer = trainer_for(model, dataset, path)
        trainer.run(Stage("ranking", settings, [adamw(model.parameters(), settings)], lessons, loss))
        return save_model(trainer, dataset, path)

    def open_model() -> Write:
        dataset = bench.dataset.varied(changes).viewed("brio", lambda example: example)
        return writing_with(kept_folder(bench, dataset, train), bench.precision, checked=False)

    return System(name, ("brio", backbone, bench.precision), open_model, trained_rows(bench))


def _lessons(model: Any, base: ModelFolder, dataset: Dataset, bench: Bench) -> list[Lesson]:
    examples = dataset.labelled("train")
    if dataset.job == "bio":
        read = AccountReader(model.settings, model.backbone.tokens, "float32")
        sources = [read(example.history).source for example in examples]
    else:
        sources = [model.inputs.source(example.brief()) for example in examples]
    runtime = open_runtime(base.identity(), model.network, bench.precision)
    varied = dataset.settings.model_copy(update={"beams": _CANDIDATES, "beams_per_opening": 1})
    found = runtime.in_batches(
        lambda own: unchecked_texts(runtime, [encode(runtime, ids) for ids in own], varied), sources
    )
    return [
        Lesson(source, [references[0], *_by_rouge(texts[:_CANDIDATES], references)])
        for source, texts, references in zip(sources, found, map(targets_of, examples), strict=True)
    ]


def _by_rouge(texts: Sequence[str], references: Sequence[str]) -> list[str]:
    """Of candidates that tie, only the likeliest is kept, since no order among them can be taught."""
    scored = {sum(rouge_of(text, references).values()): text for text in reversed(texts)}
    return [scored[score] for score in sorted(scored, reverse=True)]
