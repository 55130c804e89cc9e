"""Baselines that are Byline's backbone with few of its parts, or none."""

from typing import Any

from byline.bios.settings import BioSettings
from byline.evaluation.bench import Bench, System
from byline.evaluation.models import trained_model
from byline.evaluation.views import oracle_posts
from byline.training.presets import PAPER_METHOD, switched_off

_PASTED_HEADLINES = 3


def plain_changes(bench: Bench, backbone: str = "") -> dict[str, Any]:
    job = bench.dataset.job
    parts = ("selection", "prompt", "guidance") if job == "bio" else ("style", "trends")
    return PAPER_METHOD[job] | switched_off(job, parts) | _on(backbone)


def plain(bench: Bench, name: str, backbone: str) -> System:
    return trained_model(bench, name, plain_changes(bench, backbone))


def pasted(bench: Bench, name: str, backbone: str) -> System:
    return trained_model(bench, name, plain_changes(bench, backbone) | {"pasted_headlines": _PASTED_HEADLINES})


def oracle(bench: Bench, name: str, backbone: str) -> System:
    return _oracle(bench, name, plain_changes(bench, backbone))


def oracle_with_topics(bench: Bench, name: str, backbone: str) -> System:
    return _oracle(bench, name, PAPER_METHOD["bio"] | switched_off("bio", ["selection"]) | _on(backbone))


def _oracle(bench: Bench, name: str, changes: dict[str, Any]) -> System:
    assert isinstance(bench.dataset.settings, BioSettings)
    return trained_model(bench, name, changes, view=oracle_posts(bench.dataset.settings))


def _on(backbone: str) -> dict[str, str]:
    return {"backbone": backbone} if backbone else {}
