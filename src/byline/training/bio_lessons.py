"""What each account teaches: which of its candidates a bio names, and how a plan is worded."""

from collections.abc import Sequence
from functools import partial
from itertools import starmap
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np
import regex

from byline.bios.accounts import Account, AccountReader
from byline.bios.candidates import Candidate, Matcher
from byline.bios.catalogue import Catalogue, Entry, shipped_entries
from byline.bios.network import BioModel
from byline.bios.outlining import candidates_of, stacked
from byline.bios.ratings import RATINGS
from byline.bios.sentences import SentenceEncoder
from byline.bios.settings import BioSettings
from byline.bios.wording import Interest, Plan, Voice, named_in, plan_behind, voice_of
from byline.model.runtime import Floats
from byline.suggestions.wishes import Wishes
from byline.text.casing import sentences_raised
from byline.text.terms import terms
from byline.training.corpus import BioExample

_CLAUSE_BREAK = regex.compile(r"[.!?;]\s+|\s*[|•·/]\s+|\s[–—-]\s")
_INTERESTS_OF_A_GUESS = 2
_ACCOUNTS_KEPT = 4_096


def embedded_catalogue(settings: BioSettings) -> tuple[list[Entry], Floats]:
    """The shipped list of interests, each with one unit vector for all the texts that describe it."""
    entries, descriptions = shipped_entries()
    embed = SentenceEncoder(settings.sentence_encoder, "float32", settings.sentence_tokens)
    vectors = (
        embed([text for own in descriptions for text in own]).reshape(len(entries), len(descriptions[0]), -1).sum(1)
    )
    return entries, vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


class _Study(NamedTuple):
    account: Account
    candidates: list[Candidate]
    named: list[list[int]]  # For each bio, the places of those that it names.


class Lessons:
    """An account is read when it is first needed, so that a short run does not wait for a large corpus."""

    def __init__(self, model: BioModel, entries: Sequence[Entry]) -> None:
        self._reader = AccountReader(model.settings, model.backbone.tokens, "float32")
        self._studies: dict[str, _Study] = {}
        self._rating, self._matcher = model.settings.rating, None
        if model.entries and self._reader.embed:
            vectors = model.entries.vectors.detach().cpu().numpy()
            is_word = model.backbone.tokens.is_word
            self._matcher = Matcher(Catalogue(entries), self._reader.embed, lambda texts: texts @ vectors.T, is_word)

    def candidates(self, example: BioExample) -> list[Candidate]:
        return self._study(example).candidates

    def worths(self, example: BioExample) -> list[float]:
        """For each candidate, 0 if no bio of the account names it, and else from a half to 1 by how many do."""
        study = self._study(example)
        shares = (fmean([place in own for own in study.named] or [0]) for place in range(len(study.candidates)))
        return [share and (1 + share) / 2 for share in shares]

    def inputs(self, example: BioExample) -> list[Any]:
        """The planner's, for an account that has candidates."""
        study = self._study(example)
        return stacked(study.candidates, study.account, rating=self._rating)

    def ratings(self, example: BioExample) -> list[list[bool]]:
        """For each candidate, which ratings it may have. With none given, the bios tell: the main one is first."""
        _, candidates, named = self._study(example)

        def possible(place: int, candidate: Candidate) -> tuple[str, ...]:
            if given := example.ratings.get(candidate.name.casefold()):
                return (given,)
            if not example.ratings and any(place in own for own in named):
                return ("main",) if any(own[:1] == [place] for own in named) else ("side",)
            if candidate.entry < 0:
                return ("passing",)
            return ("main", "side") if any(place in own for own in named) else ("passing", "absent")

        return [[rating in own for rating in RATINGS] for own in starmap(possible, enumerate(candidates))]

    def wordings(self, example: BioExample) -> list[tuple[Account, list[str]]]:
        """Inputs with their targets. Without plans, an account's bios share one pass of the encoder."""
        account, candidates, _ = self._study(example)
        if self._matcher is None:
            return [(account, example.bios)]
        catalogue, interests, voice = self._matcher.catalogue, _interests(candidates), voice_of(account.pool)
        # An interest that the posts do not show teaches no invention, as it goes into the plan too.
        listed = [Interest(entry.name) for bio in example.bios for entry in catalogue.named_in(terms(bio))]
        pairs = [pair for bio in example.bios if (pair := supported_part(bio, interests + listed, voice))]
        # The model must learn to word a plan even from a corpus whose bios name no interest.
        common = [Interest(word) for word, _ in account.history.uses.most_common(_INTERESTS_OF_A_GUESS)]
        guess = Plan(tuple(interests[:_INTERESTS_OF_A_GUESS] or common), voice)
        return [(self._reader.planned(account, plan), [bio]) for plan, bio in pairs or [(guess, guess.listed())]]

    def _study(self, example: BioExample) -> _Study:
        if example.author not in self._studies:
            if len(self._studies) == _ACCOUNTS_KEPT:
                del self._studies[next(iter(self._studies))]
            account = self._reader(example.history)
            found = candidates_of(account, self._matcher, Wishes()) if self._matcher else []
            named = [named_in(bio, _interests(found)) for bio in example.bios]
            self._studies[example.author] = _Study(account, found, named)
        return self._studies[example.author]


def _interests(candidates: Sequence[Candidate]) -> list[Interest]:
    return [Interest(each.name, each.doing) for each in candidates]


def supported_part(bio: str, interests: Sequence[Interest], voice: Voice) -> tuple[Plan, str] | None:
    """The interests that `bio` names, with the bio less its clauses that say more, or else with a list of them."""
    plan_of = partial(plan_behind, interests=interests, voice=voice)

    def is_clean(text: str) -> bool:
        return bool((plan := plan_of(text)).interests) and plan.is_said_by(text)

    clauses = [clause.rstrip(".") + "." for clause in _CLAUSE_BREAK.split(bio) if is_clean(clause)]
    for text in (bio, sentences_raised(" ".join(clauses))):
        if is_clean(text):
            return plan_of(text), text
    plan = plan_of(bio)
    return (plan, plan.listed()) if plan.interests else None
