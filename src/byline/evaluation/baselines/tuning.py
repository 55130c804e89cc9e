"""What the baselines on transformers' own models share: their input, their adapters and their training."""

from collections.abc import Callable, Sequence
from typing import Any

import torch
from peft import LoraConfig, inject_adapter_in_model
from torch import Tensor
from transformers.utils import logging as transformers_logging

from byline.evaluation.baselines.extractive import first_words
from byline.evaluation.bench import Bench
from byline.evaluation.results import Case
from byline.model.hub import load_pretrained
from byline.model.settings import Settings
from byline.model.tensors import best_device
from byline.training.dataset import Dataset
from byline.training.fitting import trainer_for
from byline.training.stage import Stage, adamw, chunks

_WORDS_PER_TOKEN = 0.75


def reading_order(case: Case, dataset: Dataset) -> list[str]:
    """A draft from its start, or the newest posts first: what a cut then leaves is what plain BART reads."""
    if dataset.job == "headline":
        return case.units
    most = getattr(dataset.settings, "post_tokens", None)
    return [first_words(post, round(most * _WORDS_PER_TOKEN) or 1) if most else post for post in reversed(case.units)]


def pretrained(kind: Any, backbone: str, settings: Settings, **options: Any) -> Any:
    torch.manual_seed(settings.seed)
    # In bfloat16 on a CPU, the fused kernel is several times slower than the plain products.
    options |= {"attn_implementation": "eager"} if best_device().type == "cpu" else {}
    # It would report a new scoring layer as missing weights.
    verbosity = transformers_logging.get_verbosity()
    transformers_logging.set_verbosity_error()
    try:
        return load_pretrained(kind.from_pretrained, backbone, trust_remote_code=False, dtype=torch.float32, **options)
    finally:
        transformers_logging.set_verbosity(verbosity)


def source_limit(model: Any, settings: Settings) -> int:
    return int(min(settings.source_tokens, getattr(model.config, "max_position_embeddings", settings.source_tokens)))


def add_adapters(model: Any, settings: Settings) -> None:
    if rank := settings.lora_rank:
        inject_adapter_in_model(LoraConfig(r=rank, lora_alpha=2 * rank, target_modules="all-linear"), model)


def tune(model: Any, bench: Bench, identity: object, loss: Callable[[Sequence[Case]], Tensor]) -> None:
    """The finished checkpoint stays, and is all that a later run needs."""
    dataset, settings = bench.dataset, bench.dataset.settings
    trainer = trainer_for(model, dataset, bench.place("models", dataset.fingerprint, identity))

    def score(examples: Sequence[Any]) -> float:
        parts = list(chunks(examples, settings.micro_batch_size))
        return -sum(float(loss(list(map(Case.of, part)))) for part in parts) / len(parts)

    trainer.run(
        Stage(
            "baseline",
            settings,
            [adamw(model.parameters(), settings)],
            dataset.labelled("train"),
            lambda batch, _: loss(list(map(Case.of, batch))),
            validation=dataset.labelled("validation"),
            score=score,
            metric="log-likelihood",
        )
    )
