"""Training for bios: the topic model alone, the planner, and then UTGED's two models together."""

import logging
from collections.abc import Sequence
from math import ceil
from random import Random
from statistics import median

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits
from torch.optim import SGD, Adam, AdamW
from torch.optim.swa_utils import update_bn

from byline.bios.catalogue import Entry
from byline.bios.network import BioModel
from byline.bios.planner import Planner
from byline.bios.rating_planner import RatingPlanner
from byline.bios.settings import BioSettings
from byline.bios.topics import TopicModel
from byline.bios.vocabulary import build_vocabulary
from byline.errors import BylineError
from byline.training.bio_lessons import Lessons, embedded_catalogue
from byline.training.corpus import BioExample
from byline.training.loop import Trainer
from byline.training.stage import Stage, adamw, chunks

log = logging.getLogger(__name__)

_TOPIC_BATCH, _PLANNER_BATCH = 64, 16
_ACCOUNTS_TO_CALIBRATE, _CLEAR_LOG_ODDS = 32, 0.5
_LEAST_DIVERSITY = 0.3
_MOST_IN_ONE_TOPIC = 0.9


def new_bio_model(settings: BioSettings, examples: Sequence[BioExample]) -> tuple[BioModel, list[Entry]]:
    """With the catalogue that it plans from."""
    entries, vectors = embedded_catalogue(settings) if settings.plan else ([], None)
    if not settings.uses_topics:
        return BioModel(settings, [], vectors), entries
    least = settings.least_accounts_per_word
    vocabulary = build_vocabulary((example.history.uses for example in examples), settings.vocabulary_size, least)
    if len(vocabulary) < 2 or len(examples) < 2:
        raise BylineError(
            f"The topic model needs words that at least {least} training accounts share, and there are too few. "
            "Give more accounts, or train with --without prompt --without guidance."
        )
    model = BioModel(settings, vocabulary, vectors)
    assert model.topics is not None
    # The normalisations start from a first batch's statistics, which a short run would never reach from 0 and 1.
    update_bn([model.topics.bags([example.history.uses for example in examples[:_TOPIC_BATCH]])], model.topics)
    return model, entries


def train_bios(
    model: BioModel,
    entries: Sequence[Entry],
    trainer: Trainer,
    train: Sequence[BioExample],
    validation: Sequence[BioExample],
) -> None:
    # Made before any update, since loading draws random numbers that a resumed update would not expect.
    lessons = Lessons(model, entries)
    if model.topics and model.settings.topic_epochs:
        trainer.run(topic_stage(model.topics, model.settings, train))
        check_topics(model.topics, train)
    if model.planner:
        taught = [[each for each in own if each.bios or each.ratings] for own in (train, validation)]
        trainer.run(planner_stage(model.planner, model.settings, lessons, *taught))
        calibrate(model.planner, lessons, taught[0][:_ACCOUNTS_TO_CALIBRATE])
    trainer.run(joint_stage(model, lessons, *([each for each in own if each.bios] for own in (train, validation))))


def topic_stage(topics: TopicModel, settings: BioSettings, examples: Sequence[BioExample]) -> Stage[BioExample]:
    def loss(batch: Sequence[BioExample], _: Random) -> Tensor:
        losses: Tensor = topics(topics.bags([example.history.uses for example in batch]))[1]
        return losses.mean()

    plan = {"epochs": settings.topic_epochs, "batch_size": _TOPIC_BATCH, "micro_batch_size": _TOPIC_BATCH}
    return Stage(
        "topic model",
        settings.model_copy(update={**plan, "schedule": "constant", "warmup_steps": 0}),
        # Srivastava and Sutton found that a high rate and high momentum keep the topics apart.
        [Adam(topics.parameters(), lr=2e-3, betas=(0.99, 0.999), fused=True)],
        examples,
        loss,
        time_share=0.5,
    )


@torch.no_grad()
def check_topics(topics: TopicModel, examples: Sequence[BioExample]) -> None:
    """Stop where the topics share their words, or nearly every account falls in the same one."""
    bags = (topics.bags([example.history.uses for example in part]) for part in chunks(examples, _TOPIC_BATCH))
    members = torch.cat([topics(part)[0].argmax(1) for part in bags]).bincount()
    diversity, largest = topics.diversity(), int(members.max()) / len(examples)
    findings = (
        f"{diversity:.0%} of the topics' top words are distinct; {int(members.count_nonzero())} topics lead an "
        f"account, the largest {largest:.0%} of them"
    )
    if diversity < _LEAST_DIVERSITY or largest > _MOST_IN_ONE_TOPIC:
        raise BylineError(
            f"The topic model collapsed: {findings}. Delete the checkpoint, then train with more accounts, "
            "more --minutes or fewer topics (--set topic_count=20)."
        )
    log.info("Topic model of %d words: %s.", len(topics.vocabulary), findings)


def planner_stage(
    planner: Planner | RatingPlanner,
    settings: BioSettings,
    lessons: Lessons,
    train: Sequence[BioExample],
    validation: Sequence[BioExample],
) -> Stage[BioExample]:
    def loss(batch: Sequence[BioExample], _: Random | None = None) -> Tensor:
        batch = [example for example in batch if lessons.candidates(example)]
        if sum(len(lessons.candidates(example)) for example in batch) < 2:
            # Too few to standardise. The update then changes nothing.
            return 0 * planner.prior.sum()
        judged = _judged(planner, lessons, batch)
        worths = judged.new_tensor([worth for example in batch for worth in lessons.worths(example)])
        has_bios = judged.new_tensor([bool(example.bios) for example in batch for _ in lessons.candidates(example)])
        naming = binary_cross_entropy_with_logits(judged[:, 0], worths, has_bios)
        if not settings.rating:
            return naming
        possible = torch.tensor([own for example in batch for own in lessons.ratings(example)], device=judged.device)
        return naming - judged[:, 1:].log_softmax(-1).masked_fill(~possible, -torch.inf).logsumexp(-1).mean()

    sizes = {"batch_size": _PLANNER_BATCH, "micro_batch_size": _PLANNER_BATCH}
    return Stage(
        "planner",
        settings.model_copy(update={**sizes, "epochs": settings.planner_epochs, "validate_every": None}),
        [AdamW(planner.parameters(), lr=5e-3, weight_decay=0.05, fused=True)],
        train,
        loss,
        validation=validation,
        score=lambda examples: -100 * float(loss(examples)),
        metric="log-likelihood per 100 candidates",
        time_share=0.5,
    )


@torch.no_grad()
def calibrate(planner: Planner | RatingPlanner, lessons: Lessons, examples: Sequence[BioExample]) -> None:
    """Raise all odds until a typical account has one clear interest.

    Real bios seldom name what the posts show, and a planner that learned their odds would refuse everyone.
    """
    judged = (_judged(planner, lessons, [example]) for example in examples if lessons.candidates(example))
    odds = (own[:, 1:3].logsumexp(1) - own[:, 3:].logsumexp(1) if own.shape[1] > 1 else own for own in judged)
    best = [float(own.max()) for own in odds]
    # In whole steps, so that a resumed run does not add a rounding error.
    planner.raise_odds(max(0, ceil(_CLEAR_LOG_ODDS - median(best or [_CLEAR_LOG_ODDS]))))


def _judged(planner: Planner | RatingPlanner, lessons: Lessons, examples: Sequence[BioExample]) -> Tensor:
    device = planner.prior.device
    return planner.judged([[torch.from_numpy(each).to(device) for each in lessons.inputs(own)] for own in examples])


def joint_stage(
    model: BioModel, lessons: Lessons, train: Sequence[BioExample], validation: Sequence[BioExample]
) -> Stage[BioExample]:
    settings, topics = model.settings, model.topics

    def losses(batch: Sequence[BioExample]) -> tuple[Tensor, Tensor]:
        """Each bio token's loss, and the topic model's."""
        accounts, bios = zip(*(pair for example in batch for pair in lessons.wordings(example)), strict=True)
        states, topic_loss = model.encode(accounts)
        return model.backbone.token_losses(states, bios), topic_loss

    def loss(batch: Sequence[BioExample], _: Random) -> Tensor:
        """Eq. 10."""
        if topics:
            topics.train(settings.joint)
            topics.hold_statistics()
        token_losses, topic_loss = losses(batch)
        weight = settings.topic_loss_weight if topics and settings.joint else 0.0
        return weight * topic_loss + (1 - weight) * token_losses.sum() / sum(len(example.bios) for example in batch)

    def score(examples: Sequence[BioExample]) -> float:
        return -float(torch.cat([losses(part)[0] for part in chunks(examples, settings.micro_batch_size)]).mean())

    writing = [parameter for name, parameter in model.named_parameters() if name.startswith(("backbone.", "prompt."))]
    optimizers = [adamw(writing, settings)]
    if topics and settings.joint:
        optimizers.append(SGD(topics.parameters(), lr=settings.topic_learning_rate))
    return Stage(
        "bios",
        settings,
        optimizers,
        train,
        loss,
        validation=validation,
        score=score,
        metric="log-likelihood per token",
    )
