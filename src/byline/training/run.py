"""One training run, from tables to a model folder."""

import hashlib
import logging
import os
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from byline.bios.settings import BioSettings
from byline.errors import BylineError
from byline.headlines.settings import HeadlineSettings
from byline.model.folder import check_destination, write_folder
from byline.model.settings import Job, Settings
from byline.posts import evenly_spread
from byline.sources import read_profiles
from byline.sources.hints import DateOrder, Hints
from byline.text.languages import language_of
from byline.text.words import main_script
from byline.training.corpus import bio_examples, headline_examples
from byline.training.presets import choose_settings

log = logging.getLogger(__name__)
Location = str | os.PathLike[str]
_LEAST_SHARE = 0.05
_TARGETS_IN_A_RUN, _RUNS = 8, 500


def train(
    job: Job,
    corpus: Location | Sequence[Location],
    output: Location,
    *,
    profiles: Location | None = None,
    preset: str = "default",
    without: Iterable[str] = (),
    minutes: float | None = None,
    overwrite: bool = False,
    dates: DateOrder | None = None,
    columns: Mapping[str, str] | None = None,
    **changes: Any,
) -> Path:
    """Train a model on one or more tables of posts, and return its folder.

    Bios also need `profiles`, a table of `author` and `bio`. `without` names parts to switch off, and any other
    keyword changes the setting of that name, such as `backbone` or `seed`. A run that was interrupted continues from
    `<output>.checkpoint`, and `minutes` counts the time that it had already used.
    `dates` and `columns` settle an ambiguous corpus, as in `read`.
    """
    settings = _with_absolute_folders(choose_settings(job, preset, without, changes))
    if minutes is not None and not minutes > 0:
        raise BylineError("--minutes must be more than 0.")
    if (job == "bio") != (profiles is not None):
        raise BylineError("Training for bios, and only for bios, needs --profiles: a table of author and bio.")
    folder = Path(output).expanduser().resolve()
    check_destination(folder, overwrite=overwrite)
    paths = [Path(path) for path in ([corpus] if isinstance(corpus, str | os.PathLike) else corpus)]
    from byline.sources.reading import read_sources

    corpora = [table.posts() for table in read_sources(paths, Hints(dates, columns or {}))]
    bios = {} if profiles is None else read_profiles(profiles)
    if (
        bios
        and getattr(settings, "plan", False)
        and _languages([bio for own in bios.values() for bio in own]) != ["en"]
    ):
        log.info("Plans are made in English only, so this model will read the posts themselves.")
        settings = settings.model_copy(update={"plan": False})
    fingerprint = _fingerprint(settings, *(post for posts in corpora for post in posts), bios)
    checkpoint = folder.with_name(folder.name + ".checkpoint")

    # Imported only now, so that the mistakes above are reported at once.
    import torch

    from byline.headlines.network import HeadlineModel
    from byline.model.tensors import best_device
    from byline.model.weights import serialise
    from byline.training.bio_stages import new_bio_model, train_bios
    from byline.training.card import model_card
    from byline.training.headline_stages import train_headlines
    from byline.training.loop import Trainer

    def trainer_for(model: torch.nn.Module, sizes: Mapping[Any, int]) -> Trainer:
        log.info(
            "Training on %s. Examples: %s.", best_device(), ", ".join(f"{n:,} {split}" for split, n in sizes.items())
        )
        log.info("If this run is interrupted, the same command resumes it.")
        folder.parent.mkdir(parents=True, exist_ok=True)
        return Trainer(model.to(best_device()), checkpoint, fingerprint, minutes)

    torch.manual_seed(settings.seed)
    model: torch.nn.Module
    vocabulary: list[str] = []
    interests: Sequence[Any] = []
    if isinstance(settings, BioSettings):
        accounts = bio_examples([post for posts in corpora for post in posts], bios)
        targets = [bio for account in accounts["train"] for bio in account.bios]
        bio_model, interests = new_bio_model(settings, accounts["train"])
        model = bio_model
        vocabulary = bio_model.topics.vocabulary if bio_model.topics else []
        trainer = trainer_for(model, {split: sum(len(each.bios) for each in own) for split, own in accounts.items()})
        train_bios(bio_model, interests, trainer, accounts["train"], accounts["validation"])
    else:
        assert isinstance(settings, HeadlineSettings)
        examples = headline_examples(corpora, settings)
        targets = [example.headline for example in examples["train"]]
        model = headline_model = HeadlineModel(settings)
        trainer = trainer_for(model, {split: len(own) for split, own in examples.items()})
        train_headlines(headline_model, trainer, examples["train"], examples["validation"])

    # Something may have appeared there during a long run. The checkpoint then keeps the work.
    check_destination(folder, overwrite=overwrite)
    write_folder(
        folder,
        job,
        settings,
        scripts=_common(map(main_script, targets)),
        languages=_languages(targets),
        weights=serialise(model, halved=settings.lora_rank > 0),
        vocabulary=vocabulary,
        interests=interests,
        card=model_card(job, settings, [path.name for path in paths], len(targets), trainer.record),
    )
    checkpoint.unlink()
    return folder


def _with_absolute_folders(settings: Settings) -> Settings:
    """A pretrained model given as a folder must still be found from another working directory."""
    names = {name: getattr(settings, name) for name in ("backbone", "sentence_encoder") if hasattr(settings, name)}
    folders = {name: Path(value).expanduser() for name, value in names.items()}
    return settings.model_copy(update={name: str(path.resolve()) for name, path in folders.items() if path.is_dir()})


def _fingerprint(*parts: object) -> str:
    digest = hashlib.sha256()
    for part in parts:
        digest.update(repr(part).encode())
    return digest.hexdigest()


def _languages(targets: Sequence[str]) -> list[str]:
    """One headline or bio is too short to tell by, so they are judged in runs."""
    starts = evenly_spread(range(0, len(targets), _TARGETS_IN_A_RUN), _RUNS)
    return _common(language_of("\n".join(targets[start : start + _TARGETS_IN_A_RUN])) for start in starts)


def _common(found: Iterable[str | None]) -> list[str]:
    counts = Counter(found)
    return sorted(name for name, count in counts.items() if name and count >= _LEAST_SHARE * counts.total())
