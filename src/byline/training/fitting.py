"""From a dataset to a model folder."""

import logging
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch

from byline.bios.settings import BioSettings
from byline.headlines.network import HeadlineModel
from byline.headlines.settings import HeadlineSettings
from byline.model.folder import check_destination, write_folder
from byline.model.tensors import best_device
from byline.model.weights import serialise
from byline.text.words import main_script
from byline.training.bio_stages import new_bio_model, train_bios
from byline.training.card import model_card
from byline.training.dataset import Dataset, common, languages_of, targets_of
from byline.training.headline_stages import train_headlines
from byline.training.loop import Trainer
from byline.training.rows import SeenRows
from byline.training.team import team

log = logging.getLogger(__name__)


def fit(dataset: Dataset, folder: Path, minutes: float | None = None, *, overwrite: bool = False) -> Path:
    settings, train, validation = dataset.settings, dataset.examples["train"], dataset.examples["validation"]
    if (size := team().size) > (parts := -(-settings.batch_size // settings.micro_batch_size)):
        log.warning("Only %d of the %d processes have work. Raise batch_size, or lower micro_batch_size.", parts, size)
    torch.manual_seed(settings.seed)
    if isinstance(settings, BioSettings):
        bio_model, interests = new_bio_model(settings, train)
        trainer = trainer_for(bio_model, dataset, folder, minutes)
        train_bios(bio_model, interests, trainer, train, validation)
        vocabulary = bio_model.topics.vocabulary if bio_model.topics else []
        return save_model(trainer, dataset, folder, vocabulary, interests, overwrite=overwrite)
    assert isinstance(settings, HeadlineSettings)
    model = HeadlineModel(settings)
    trainer = trainer_for(model, dataset, folder, minutes)
    train_headlines(model, trainer, train, validation)
    return save_model(trainer, dataset, folder, overwrite=overwrite)


def trainer_for(model: torch.nn.Module, dataset: Dataset, folder: Path, minutes: float | None = None) -> Trainer:
    """Its checkpoint is beside `folder`."""
    sizes = (f"{sum(map(len, map(targets_of, own))):,} {split}" for split, own in dataset.examples.items())
    log.info("Training on %s. Examples: %s.", best_device(), ", ".join(sizes))
    log.info("If this run is interrupted, the same command resumes it.")
    folder.parent.mkdir(parents=True, exist_ok=True)
    return Trainer(model.to(best_device()), _checkpoint(folder), dataset.fingerprint, minutes)


def save_model(
    trainer: Trainer,
    dataset: Dataset,
    folder: Path,
    vocabulary: Sequence[str] = (),
    interests: Sequence[Any] = (),
    *,
    overwrite: bool = False,
) -> Path:
    if not team().leads:
        return folder
    job, settings = dataset.job, dataset.settings
    targets = [text for example in dataset.examples["train"] for text in targets_of(example)]
    # Something may have appeared there during a long run. The checkpoint then keeps the work.
    check_destination(folder, overwrite=overwrite)
    write_folder(
        folder,
        job,
        settings,
        scripts=common(map(main_script, targets)),
        languages=languages_of(targets),
        weights=serialise(trainer.model, halved=settings.lora_rank > 0),
        vocabulary=vocabulary,
        interests=interests,
        backbone_mark=trainer.model.get_submodule("backbone").mark,  # type: ignore[arg-type]
        rows=SeenRows.of(dataset).to_bytes(),
        card=model_card(job, settings, dataset.names, len(targets), trainer.record),
    )
    _checkpoint(folder).unlink()
    return folder


def _checkpoint(folder: Path) -> Path:
    return folder.with_name(folder.name + ".checkpoint")
