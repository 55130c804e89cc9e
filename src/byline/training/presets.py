"""Named sets of settings, and the parts that can be switched off."""

from collections.abc import Iterable, Mapping
from typing import Any

from pydantic import ValidationError

from byline.bios.settings import BioSettings
from byline.errors import BylineError, check_choice
from byline.headlines.settings import HeadlineSettings
from byline.model.settings import Job, Settings

_KINDS: dict[Job, type[Settings]] = {"bio": BioSettings, "headline": HeadlineSettings}
_ALL_WEIGHTS = {"lora_rank": 0, "dropout": None, "validation_items": None, "micro_batch_size": 4}
_NO_PASTING = {"pasted_headlines": 0, "similar_headlines": 0}

PRESETS: dict[Job, dict[str, dict[str, Any]]] = {
    "bio": {
        "default": {},
        "paper": {
            **_ALL_WEIGHTS,
            "source_tokens": 1024,
            "plan": False,
            "sentence_tokens": 128,
            "post_tokens": None,
            "learning_rate": 5e-5,
            "weight_decay": 0.01,
            "schedule": "constant",
            "warmup_steps": 0,
            "guidance": "gradient",
            "guide_with_own_words": False,
            "guidance_step": 0.25,
            "beams_per_opening": None,
        },
    },
    "headline": {
        "default": {},
        "paper": {
            **_ALL_WEIGHTS,
            "source_tokens": 512,
            "style_tokens": 256,
            "trend_tokens": 128,
            "buzzword_count": 64,
            **_NO_PASTING,
            "attention": False,
            "habits": False,
            "whole_draft": False,
            "beams_per_opening": None,
            "style_dropout": 0.0,
            "trend_dropout": 0.0,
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
    values = dict(_look_up("preset", preset, _look_up("job", job, PRESETS)))
    for part in without:
        values |= _look_up(f"part of the {job} model", part, PARTS[job])
    kind = _KINDS[job]
    for name in changes:
        check_choice(f"{job} setting", name, kind.model_fields)
    try:
        return kind.model_validate(values | dict(changes))
    except ValidationError as error:
        problem = error.errors()[0]
        raise BylineError(
            f"The setting {problem['loc'][0]} cannot be {problem['input']!r}. {problem['msg']}."
        ) from None


def _look_up(kind: str, name: str, table: Mapping[Any, Any]) -> Any:
    check_choice(kind, name, table)
    return table[name]
