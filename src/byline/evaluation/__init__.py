"""Scoring models beside baselines, and the analyses of what they write."""

from importlib.util import find_spec

from byline.errors import missing_extra

if not all(map(find_spec, ("matplotlib", "networkx", "peft", "rouge_score"))):
    raise missing_extra("evaluate")
