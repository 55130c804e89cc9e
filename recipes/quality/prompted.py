"""The baseline that a user would try first: flan-t5-base, prompted. Its replies are kept, as they are slow to get."""

import json
from collections.abc import Callable, Sequence
from pathlib import Path

from samples import Account, Draft

from byline.evaluation.baselines import BASELINES
from byline.evaluation.baselines.prompted import bio_prompt, prompted_writer, styled_headline_prompt
from byline.evaluation.results import Case
from byline.model.settings import Settings
from byline.text.cleaning import clean
from byline.training.stage import chunks


def headlines(drafts: Sequence[Draft], work: Path) -> list[str]:
    cases = [
        Case(name="", units=[clean(post.text)], references=[], earlier=[each.title for each in reversed(history)])
        for post, history in drafts
    ]
    return replies(cases, styled_headline_prompt, work)


def bios(accounts: Sequence[Account], work: Path) -> list[str]:
    cases = [Case(name="", units=[clean(post.text) for post in each.posts], references=[]) for each in accounts]
    return replies(cases, bio_prompt, work)


def replies(cases: Sequence[Case], prompt: Callable[[Case], str], work: Path) -> list[str]:
    kept = work / "prompted.json"
    known = json.loads(kept.read_text()) if kept.exists() else {}
    if missing := [case for case in cases if prompt(case) not in known]:
        write = prompted_writer(BASELINES["flan"].backbone, Settings(), prompt)
        for batch in chunks(sorted(missing, key=lambda case: len(prompt(case))), 8):
            known.update(zip(map(prompt, batch), write(batch), strict=True))
            kept.write_text(json.dumps(known))
    return [known[prompt(case)] for case in cases]
