"""Named sets of settings, and the parts that can be switched off."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from byline.bios.settings import BioSettings
from byline.errors import BylineError, check_choice
from byline.headlines.settings import HeadlineSettings
from byline.model.settings import Job, Settings

_KINDS: dict[Job, type[Settings]] = {"bio": BioSettings, "headline": HeadlineSettings}
_ALL_WEIGHTS = {"lora_rank": 0, "dropout": None, "validation_items": None, "micro_batch_size": 4}
_NO_PASTING = {"pasted_headlines": 0, "similar_headlines": 0}

# The parts that each paper has, and no others, whatever the size of the training.
PAPER_METHOD: dict[Job, dict[str, Any]] = {
    "bio": {
        "plan": False,
        "selection": True,
        "guide_words": 30,
        "guide_with_own_words": False,
        "beams_per_opening": None,
    },
    "headline": {
        **_NO_PASTING,
        "style": True,
        "trends": True,
        "trend_extractor": True,
        "attention": False,
        "habits": False,
        "whole_draft": False,
        "beams_per_opening": None,
        "style_dropout": 0.0,
        "trend_dropout": 0.0,
    },
}

PRESETS: dict[Job, dict[str, dict[str, Any]]] = {
    "bio": {
        "default": {},
        "paper": {
            **_ALL_WEIGHTS,
            **PAPER_METHOD["bio"],
            "least_posts": 30,
            "latest_posts": 100,
            "english_only": True,
            "least_bio_tokens": 7,
            "most_bio_tokens": 30,
            "least_similarity": 0.4,
            "source_tokens": 1024,
            "sentence_tokens": 128,
            "post_tokens": None,
            "learning_rate": 5e-5,
            "weight_decay": 0.01,
            "schedule": "constant",
            "warmup_steps": 0,
            "guidance": "gradient",
            "guidance_step": 0.25,
        },
    },
    "headline": {
        "default": {},
        "paper": {
            **_ALL_WEIGHTS,
            **PAPER_METHOD["headline"],
            "source_tokens": 512,
            "style_tokens": 256,
            "trend_tokens": 128,
            "buzzword_count": 64,
            "pretraining_epochs": 5,
            "batch_size": 256,
            "learning_rate": 0.002,
            "schedule": "inverse-sqrt",
            "warmup_steps": 100,
            "validate_every": 64,
        },
    },
}

# The settings that switch each part off.
PARTS: dict[Job, dict[str, dict[str, Any]]] = {
    "bio": {
        "plan": {"plan": False},
        "rating": {"rating": False},
        "selection": {"selection": False},
        "prompt": {"prompt_length": 0},
        "guidance": {"guide_words": 0},
        "joint": {"joint": False},
        "pretraining": {"topic_epochs": 0},
    },
    "headline": {
        "style": {"style": False, **_NO_PASTING, "attention": False, "habits": False},
        "pasting": _NO_PASTING,
        "attention": {"attention": False},
        "habits": {"habits": False},
        "condensing": {"whole_draft": False},
        "trends": {"trends": False},
        "pretraining": {"pretraining_epochs": 0},
        "coverage": {"coverage_weight": 0.0},
    },
}


def choose_settings(job: Job, preset: str, without: Iterable[str], changes: Mapping[str, Any]) -> Settings:
    """The preset, less the parts named in `without`, with `changes` on top."""
    values = _look_up("preset", preset, _look_up("job", job, PRESETS)) | switched_off(job, without)
    kind = _KINDS[job]
    for name in changes:
        check_choice(f"{job} setting", name, kind.model_fields)
    try:
        return _with_absolute_folders(kind.model_validate(values | dict(changes)))
    except ValidationError as error:
        problem = error.errors()[0]
        raise BylineError(
            f"The setting {problem['loc'][0]} cannot be {problem['input']!r}. {problem['msg']}."
        ) from None


def switched_off(job: Job, parts: Iterable[str]) -> dict[str, Any]:
    changes = (_look_up(f"part of the {job} model", part, PARTS[job]) for part in parts)
    return {name: value for change in changes for name, value in change.items()}


def _with_absolute_folders(settings: Settings) -> Settings:
    """A pretrained model given as a folder must still be found from another working directory."""
    names = {name: getattr(settings, name) for name in ("backbone", "sentence_encoder") if hasattr(settings, name)}
    folders = {name: Path(value).expanduser() for name, value in names.items()}
    return settings.model_copy(update={name: str(path.resolve()) for name, path in folders.items() if path.is_dir()})


def _look_up(kind: str, name: str, table: Mapping[Any, Any]) -> Any:
    check_choice(kind, name, table)
    return table[name]
