"""Training UTGED: the topic model alone, then both models together."""

import logging
from collections.abc import Sequence
from random import Random

import torch
from torch import Tensor
from torch.optim import SGD, Adam
from torch.optim.swa_utils import update_bn

from byline.bios.accounts import Account, AccountReader
from byline.bios.network import BioModel
from byline.bios.settings import BioSettings
from byline.bios.topics import TopicModel
from byline.bios.vocabulary import build_vocabulary
from byline.errors import BylineError
from byline.training.corpus import BioExample
from byline.training.loop import Trainer
from byline.training.stage import Stage, adamw, chunks

log = logging.getLogger(__name__)

_TOPIC_BATCH = 64
_LEAST_DIVERSITY = 0.3
_MOST_IN_ONE_TOPIC = 0.9


def new_bio_model(settings: BioSettings, examples: Sequence[BioExample]) -> BioModel:
    if not settings.uses_topics:
        return BioModel(settings, [])
    least = settings.least_accounts_per_word
    vocabulary = build_vocabulary((example.history.uses for example in examples), settings.vocabulary_size, least)
    if len(vocabulary) < 2 or len(examples) < 2:
        raise BylineError(
            f"The topic model needs words that at least {least} training accounts share, and there are too few. "
            "Give more accounts, or train with --without prompt --without guidance."
        )
    model = BioModel(settings, vocabulary)
    assert model.topics is not None
    # The normalisations start from a first batch's statistics, which a short run would never reach from 0 and 1.
    update_bn([model.topics.bags([example.history.uses for example in examples[:_TOPIC_BATCH]])], model.topics)
    return model


def train_bios(
    model: BioModel, trainer: Trainer, train: Sequence[BioExample], validation: Sequence[BioExample]
) -> None:
    if model.topics and model.settings.topic_epochs:
        trainer.run(topic_stage(model.topics, model.settings, train))
        check_topics(model.topics, train)
    trainer.run(joint_stage(model, train, validation))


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


def joint_stage(model: BioModel, train: Sequence[BioExample], validation: Sequence[BioExample]) -> Stage[BioExample]:
    settings, topics = model.settings, model.topics
    # Made before any update, since loading draws random numbers that a resumed update would not expect.
    read = AccountReader(settings, model.backbone.tokens, "float32")
    accounts: dict[str, Account] = {}

    def losses(batch: Sequence[BioExample]) -> tuple[Tensor, Tensor]:
        """Each bio token's loss, and the topic model's. An account's bios share one pass of the encoder."""
        for example in batch:
            if example.author not in accounts:
                accounts[example.author] = read(example.history)
        states, topic_loss = model.encode([accounts[example.author] for example in batch])
        return model.backbone.token_losses(states, [example.bios for example in batch]), topic_loss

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

    writing = [parameter for name, parameter in model.named_parameters() if not name.startswith("topics.")]
    optimizers = [adamw(writing, settings)]
    if topics and settings.joint:
        optimizers.append(SGD(topics.parameters(), lr=settings.topic_learning_rate))
    return Stage(
        "bios",
        settings,
        optimizers,
        [example for example in train if example.bios],
        loss,
        validation=[example for example in validation if example.bios],
        score=score,
        metric="log-likelihood per token",
    )
