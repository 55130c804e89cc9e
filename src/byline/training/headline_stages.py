"""Training MEBART: the extractors on masked headlines, then the whole model."""

from collections.abc import Sequence
from random import Random

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

from byline.headlines.briefs import Brief
from byline.headlines.masking import corrupt
from byline.headlines.network import HeadlineModel
from byline.headlines.suggest import HeadlineWriter
from byline.model.torch_runtime import TorchRuntime
from byline.text.rouge import rouge
from byline.training.corpus import HeadlineExample
from byline.training.loop import Trainer
from byline.training.stage import Stage, adamw, chunks

_PRETRAINING_TIME_SHARE = 0.1


def train_headlines(
    model: HeadlineModel, trainer: Trainer, train: Sequence[HeadlineExample], validation: Sequence[HeadlineExample]
) -> None:
    if model.settings.pretraining_epochs and (model.style or model.trend):
        trainer.run(pretraining_stage(model, train, validation))
    trainer.run(writing_stage(model, train, validation))


def pretraining_stage(
    model: HeadlineModel, train: Sequence[HeadlineExample], validation: Sequence[HeadlineExample]
) -> Stage[HeadlineExample]:
    backbone, settings = model.backbone, model.settings

    def predict(batch: Sequence[HeadlineExample], random: Random) -> tuple[Tensor, Tensor]:
        tokens = backbone.tokens
        targets = [
            tokens.encode(example.headline, tokens.room(backbone.target_tokens)) or [tokens.end] for example in batch
        ]
        corrupted, chosen = zip(*(corrupt(target, tokens, random) for target in targets), strict=True)
        sources = [tokens.frame(ids, tokens.positions) for ids in corrupted]
        states = model.encode([example.brief() for example in batch], sources)
        hidden, labels = backbone.teach(states, [[target] for target in targets])
        scored = [pick for picks in chosen for pick in picks]
        return backbone.logits(hidden[scored]), labels[scored]

    def accuracy(examples: Sequence[HeadlineExample]) -> float:
        same_masks = Random(0)
        predictions = (predict(part, same_masks) for part in chunks(examples, settings.micro_batch_size))
        return 100 * float(torch.cat([logits.argmax(1) == labels for logits, labels in predictions]).float().mean())

    # Leaving out the backbone's parameters freezes the token embeddings too, which the extractors share with it.
    frozen = set(backbone.parameters())
    return Stage(
        "extractors",
        settings.model_copy(update={"epochs": settings.pretraining_epochs, "validate_every": None}),
        [adamw((parameter for parameter in model.parameters() if parameter not in frozen), settings)],
        train,
        lambda batch, random: cross_entropy(*predict(batch, random)),
        validation=validation,
        score=accuracy,
        metric="masked accuracy",
        time_share=_PRETRAINING_TIME_SHARE,
    )


def writing_stage(
    model: HeadlineModel, train: Sequence[HeadlineExample], validation: Sequence[HeadlineExample]
) -> Stage[HeadlineExample]:
    settings = model.settings

    def thinned(brief: Brief, random: Random) -> Brief:
        if random.random() < settings.style_dropout:
            brief = brief._replace(earlier=(), likeness=())
        return brief._replace(buzzwords=()) if random.random() < settings.trend_dropout else brief

    def loss(batch: Sequence[HeadlineExample], random: Random) -> Tensor:
        briefs = [example.brief() for example in batch]
        targets = [[model.inputs.target(brief, each.headline)] for brief, each in zip(briefs, batch, strict=True)]
        return model.backbone.token_losses(model.encode([thinned(brief, random) for brief in briefs]), targets).mean()

    def rouge_l(examples: Sequence[HeadlineExample]) -> float:
        written = top_headlines(model, [example.brief() for example in examples])
        return rouge(written, [example.headline for example in examples])["rougeL"]

    return Stage(
        "headlines",
        settings,
        [adamw(model.parameters(), settings)],
        train,
        loss,
        validation=validation,
        score=rouge_l,
        metric="ROUGE-L",
        length=lambda example: len(example.post.text),
    )


def top_headlines(model: HeadlineModel, briefs: Sequence[Brief]) -> list[str]:
    """The search's best hypothesis for each brief, before any of the checks that suggestions get."""
    return [own[0] for own in HeadlineWriter(TorchRuntime(model.network()), model.settings).unchecked(briefs)]
