"""Bios for histories."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache, cached_property, partial
from typing import TYPE_CHECKING, Any

import numpy as np

from byline.bios.accounts import Account, AccountReader
from byline.bios.candidates import Matcher
from byline.bios.catalogue import Catalogue, Entry
from byline.bios.editor import bio_editor
from byline.bios.history import History
from byline.bios.outlining import outline_of
from byline.bios.plans import Outline
from byline.bios.settings import BioSettings, Guidance
from byline.bios.vocabulary import Bags, own_words
from byline.bios.wording import GLUE, Plan
from byline.errors import Refusal
from byline.model.decoding import Input, PlainDecoding, encode
from byline.model.folder import ModelFolder
from byline.model.lift_guidance import LiftGuidance
from byline.model.runtime import Floats, Runtime, open_runtime
from byline.model.search import Decoder
from byline.model.settings import Precision
from byline.model.tokens import Tokens
from byline.suggestions.drafting import Request, draft_suggestions, unchecked_texts
from byline.suggestions.suggestion import Suggestion
from byline.suggestions.wishes import Wishes
from byline.text.platforms import Limit
from byline.text.words import content_words, stem

if TYPE_CHECKING:
    from byline.model.programs import Network

_SPARE_PLANS = 1
# Below any wording that the model is sure of.
_SCORE_OF_A_PLAIN_LIST, _SCORE_OF_A_LONE_NAME = -2.0, -4.0


class BioWriter:
    def __init__(self, folder: ModelFolder, precision: Precision) -> None:
        self.settings, self._vocabulary = folder.settings(BioSettings), folder.vocabulary()
        self._folder, self._bags, self._precision = folder, Bags(self._vocabulary), precision
        self._runtimes = cache(partial(open_runtime, folder.identity(), partial(_network, folder)))
        self._readers = cache(
            lambda precision: AccountReader(self.settings, self._runtimes(precision).tokens, precision)
        )

    def suggest(
        self, histories: Sequence[History], wishes: Wishes, limit: Limit, count: int, guidance: Guidance | None = None
    ) -> list[list[Suggestion] | Refusal]:
        guidance = guidance or self.settings.guidance
        runtime, decoder = self.runtime(guidance), self.decoder(guidance)
        reader = self._readers(self._precision_for(guidance))

        def request(history: History) -> Request | Refusal:
            try:
                account, outline = self.study(history, wishes, guidance)
            except Refusal as refusal:
                return refusal.with_traceback(None)
            plans = outline.plans(count + _SPARE_PLANS) if outline else []
            if plans:
                encoded = [self.encode(reader.planned(account, plan), guidance, _words(plan), plan) for plan in plans]
            else:
                encoded = [self.encode(account, guidance, content_words(" ".join(wishes.focus)))]
            topic_words = list(dict.fromkeys(word for _, words in encoded for word in words))
            editor = bio_editor(
                account.pool, wishes, runtime.tokens.is_word, outline, topic_words, self._folder.manifest.language
            )
            lists = [
                (plan.listed(), _SCORE_OF_A_PLAIN_LIST if plan.interests[1:] else _SCORE_OF_A_LONE_NAME)
                for plan in plans
            ]
            return Request([source for source, _ in encoded], editor, lists)

        def work(batch: Sequence[History]) -> list[list[Suggestion] | Refusal]:
            requests = list(map(request, batch))
            sound = [each for each in requests if isinstance(each, Request)]
            written = iter(draft_suggestions(runtime, sound, self.settings, limit, count, decoder))
            return [each if isinstance(each, Refusal) else next(written) for each in requests]

        return runtime.in_batches(work, histories)

    def unchecked(self, histories: Sequence[History], guidance: Guidance) -> list[tuple[list[str], list[str]]]:
        """For a model that does not plan: each history's texts, and the words that guided them."""
        runtime = self.runtime(guidance)

        def work(batch: Sequence[Account]) -> list[tuple[list[str], list[str]]]:
            inputs, words = zip(*(self.encode(account, guidance) for account in batch), strict=True)
            return list(
                zip(unchecked_texts(runtime, inputs, self.settings, self.decoder(guidance)), words, strict=True)
            )

        return runtime.in_batches(work, [self.study(history, Wishes(), guidance)[0] for history in histories])

    def study(self, history: History, wishes: Wishes, guidance: Guidance = "none") -> tuple[Account, Outline | None]:
        """The selected posts and, where the model plans, what a bio may name."""
        runtime, reader = self.runtime(guidance), self._readers(self._precision_for(guidance))
        account = reader(history)
        if not self.settings.plan:
            return account, None

        def run(program: str, *inputs: Any) -> Floats:
            return runtime.numpy(runtime.run(program, *inputs)[0])

        assert reader.embed is not None
        matcher = Matcher(self._catalogue, reader.embed, partial(run, "entries"), runtime.tokens.is_word)
        outline = outline_of(account, matcher, partial(run, "planner"), wishes, rating=self.settings.rating)
        outline.check_enough(wishes)
        return account, outline

    def claims_nothing(self, word: str) -> bool:
        """Whether a bio may use `word` though no post does: it is common, and names no interest."""
        names_one = self.settings.plan and word not in GLUE and stem(word) in self._catalogue.words_of_names
        return not names_one and self.runtime("none").tokens.is_word(word)

    def runtime(self, guidance: Guidance) -> Runtime:
        return self._runtimes(self._precision_for(guidance))

    def encode(
        self, account: Account, guidance: Guidance, wanted: Sequence[str] = (), plan: Plan | None = None
    ) -> tuple[Input, list[str]]:
        """The decoder's input (Eq. 4), and the words that guide it: those `wanted` and, with no plan, the topic's."""
        runtime, ranked, prompt = self.runtime(guidance), list(wanted), []
        if self.settings.uses_topics:
            weights, *prompt = runtime.run("topics", self._bags([account.history.uses]))
            ranked += [] if plan else self._topic_words(runtime.numpy(weights), account.history)
        words = {} if guidance == "none" else self._whole_words(ranked, runtime.tokens)
        tokens = sorted(set(words.values()))
        hook = LiftGuidance(tokens, self.settings.guidance_lift) if tokens and guidance == "lift" else None
        allows = partial(_follows, runtime.tokens, plan) if plan else None
        return replace(encode(runtime, account.source, *prompt), hook=hook, allows=allows, topic_tokens=tokens), [
            *words
        ]

    def decoder(self, guidance: Guidance) -> Decoder:
        if not self._needs_gradients(guidance):
            return PlainDecoding
        from byline.model.gradient_guidance import GradientGuidance

        settings = self.settings
        return GradientGuidance(settings.guidance_step, settings.guidance_gamma, settings.guidance_iterations)

    @cached_property
    def _catalogue(self) -> Catalogue:
        return Catalogue([Entry(*row) for row in self._folder.interests()])

    def _needs_gradients(self, guidance: Guidance) -> bool:
        return guidance == "gradient" and self.settings.guide_words > 0

    def _precision_for(self, guidance: Guidance) -> Precision:
        return "float32" if self._needs_gradients(guidance) else self._precision

    def _topic_words(self, weights: Floats, history: History) -> list[str]:
        """The words of the account's major topic, the weightiest first."""
        ranked = [self._vocabulary[place] for place in np.argsort(-weights, kind="stable").tolist()]
        return own_words(ranked, history.uses, self._vocabulary) if self.settings.guide_with_own_words else ranked

    def _whole_words(self, ranked: Sequence[str], tokens: Tokens) -> dict[str, int]:
        """The first words that the backbone can write whole, each with its token."""
        words: dict[str, int] = {}
        for word in ranked:
            if len(words) == self.settings.guide_words:
                break
            if (token := tokens.word_token(word)) is not None:
                words[word] = token
        return words


def _words(plan: Plan) -> list[str]:
    return content_words(" ".join(each.name for each in plan.interests))


def _follows(tokens: Tokens, plan: Plan, ids: Sequence[int]) -> bool:
    text = tokens.decode(ids)
    return text.endswith(".") and plan.is_said_by(text) if ids[-1] == tokens.end else plan.may_open_with(text)


def _network(folder: ModelFolder) -> Network:
    from byline.bios.network import BioModel

    return BioModel.load(folder).network()
