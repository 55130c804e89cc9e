"""Bios for histories."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache, partial
from statistics import fmean
from typing import TYPE_CHECKING

import numpy as np

from byline.bios.accounts import Account, AccountReader
from byline.bios.history import History
from byline.bios.settings import BioSettings, Guidance
from byline.bios.vocabulary import Bags, own_words
from byline.model.decoding import Input, PlainDecoding, encode
from byline.model.folder import ModelFolder
from byline.model.lift_guidance import LiftGuidance
from byline.model.runtime import Floats, Runtime, open_runtime
from byline.model.search import Decoder
from byline.model.settings import Precision
from byline.model.tokens import Tokens
from byline.suggestions.drafting import Editor, draft_suggestions
from byline.suggestions.grounding import Source, repeats
from byline.suggestions.suggestion import Suggestion
from byline.text.platforms import Limit
from byline.text.words import stems

if TYPE_CHECKING:
    from byline.model.programs import Network

_POSTS_AS_EVIDENCE = 3
_POSTS_FOR_FULL_SUPPORT = 3


class BioWriter:
    def __init__(self, folder: ModelFolder, precision: Precision) -> None:
        self.settings, self._vocabulary = folder.settings(BioSettings), folder.vocabulary()
        self._bags, self._precision = Bags(self._vocabulary), precision
        self._runtimes = cache(partial(open_runtime, folder.identity(), partial(_network, folder)))
        self._readers = cache(
            lambda precision: AccountReader(self.settings, self._runtimes(precision).tokens, precision)
        )

    def suggest(
        self, histories: Sequence[History], limit: Limit, count: int, guidance: Guidance | None = None
    ) -> list[list[Suggestion]]:
        guidance = guidance or self.settings.guidance
        runtime, decoder = self.runtime(guidance), self.decoder(guidance)
        read = self._readers(self._precision_for(guidance))

        def work(history: History) -> tuple[Input, Editor]:
            account = read(history)
            source, topic_words = self.encode(account, guidance)
            return source, _editor(account, topic_words, runtime.tokens)

        return runtime.in_batches(
            lambda batch: draft_suggestions(runtime, map(work, batch), self.settings, limit, count, decoder), histories
        )

    def runtime(self, guidance: Guidance) -> Runtime:
        return self._runtimes(self._precision_for(guidance))

    def encode(self, account: Account, guidance: Guidance) -> tuple[Input, list[str]]:
        """The decoder's input (Eq. 4), and the topic words that guide it."""
        runtime = self.runtime(guidance)
        if not self.settings.uses_topics:
            return encode(runtime, account.source), []
        weights, *prompt = runtime.run("topics", self._bags([account.history.uses]))
        source = encode(runtime, account.source, *prompt)
        words = {} if guidance == "none" else self._topic_words(runtime.numpy(weights), account.history, runtime.tokens)
        tokens = sorted(set(words.values()))
        hook = LiftGuidance(tokens, self.settings.guidance_lift) if tokens and guidance == "lift" else None
        return replace(source, hook=hook, topic_tokens=tokens), list(words)

    def decoder(self, guidance: Guidance) -> Decoder:
        if not self._needs_gradients(guidance):
            return PlainDecoding
        from byline.model.gradient_guidance import GradientGuidance

        settings = self.settings
        return GradientGuidance(settings.guidance_step, settings.guidance_gamma, settings.guidance_iterations)

    def _needs_gradients(self, guidance: Guidance) -> bool:
        return guidance == "gradient" and self.settings.guide_words > 0

    def _precision_for(self, guidance: Guidance) -> Precision:
        return "float32" if self._needs_gradients(guidance) else self._precision

    def _topic_words(self, weights: Floats, history: History, tokens: Tokens) -> dict[str, int]:
        """The top words of the account's major topic that the backbone can write whole, each with its token."""
        ranked = [self._vocabulary[place] for place in np.argsort(-weights, kind="stable").tolist()]
        if self.settings.guide_with_own_words:
            ranked = own_words(ranked, history.uses, self._vocabulary)
        words: dict[str, int] = {}
        for word in ranked:
            if len(words) == self.settings.guide_words:
                break
            if (token := tokens.word_token(word)) is not None:
                words[word] = token
        return words


def _network(folder: ModelFolder) -> "Network":
    from byline.bios.network import BioModel

    return BioModel.load(folder).network()


def _editor(account: Account, topic_words: list[str], tokens: Tokens) -> Editor:
    source = Source(account.pool)
    post_stems = {post: set(stems(post)) for post in account.selected}

    def objects(text: str) -> bool:
        return repeats(text, most_uses=1) or source.invents(text, tokens.is_word)

    def support(text: str) -> float:
        """From 0 to 1: how far several posts stand behind each of the bio's words."""
        return fmean([min(1, source.texts_with[word] / _POSTS_FOR_FULL_SUPPORT) for word in stems(text)] or [0])

    def evidence(text: str) -> dict[str, list[str]]:
        said = set(stems(text))
        behind = sorted(
            (post for post, own in post_stems.items() if own & said), key=lambda post: -len(post_stems[post] & said)
        )
        return {"topic_words": list(topic_words), "posts": (behind or account.selected)[:_POSTS_AS_EVIDENCE]}

    return Editor(objects, support, evidence, variety=3.0, sameness=0.7)
