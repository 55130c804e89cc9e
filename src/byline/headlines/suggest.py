"""Headlines for drafts."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from byline.headlines.briefs import Brief
from byline.headlines.editor import headline_editor
from byline.headlines.habits import Habits
from byline.headlines.inputs import HeadlineInputs
from byline.headlines.settings import HeadlineSettings
from byline.headlines.steering import steered
from byline.model.decoding import Input, encode
from byline.model.folder import ModelFolder
from byline.model.runtime import Runtime, open_runtime
from byline.model.settings import Precision
from byline.suggestions.drafting import Request, draft_suggestions, unchecked_texts
from byline.suggestions.suggestion import Suggestion
from byline.suggestions.wishes import Wishes
from byline.text.memory import remembered
from byline.text.platforms import Limit

if TYPE_CHECKING:
    from byline.model.programs import Network

_VECTORS_KEPT = 256


class HeadlineWriter:
    def __init__(self, runtime: Runtime, settings: HeadlineSettings, language: str = "en") -> None:
        self.runtime, self.settings, self._language = runtime, settings, language
        self.inputs = HeadlineInputs(settings, runtime.tokens)
        # A trend vector holds for a whole time step, and a style vector until its author posts again.
        self.vector = remembered(_VECTORS_KEPT)(partial(_preference_vector, runtime))

    @classmethod
    def open(cls, folder: ModelFolder, precision: Precision) -> Self:
        settings = folder.settings(HeadlineSettings)
        return cls(
            open_runtime(folder.identity(), partial(_network, folder), precision), settings, folder.manifest.language
        )

    def suggest(self, briefs: Sequence[Brief], wishes: Wishes, limit: Limit, count: int) -> list[list[Suggestion]]:
        def work(brief: Brief) -> Request:
            tokens, habits = self.runtime.tokens, self.settings.habits
            asks = habits and self._language == "en" and Habits.of(brief.earlier).asks
            read = self.inputs.headlines_read(brief)
            editor = headline_editor(brief, read, wishes, tokens.is_word, self._language, habits=habits)
            return Request(steered(self.encode(brief), tokens, wishes.focus, asks=asks), editor)

        return self.runtime.in_batches(
            lambda batch: draft_suggestions(self.runtime, map(work, batch), self.settings, limit, count), briefs
        )

    def unchecked(self, briefs: Sequence[Brief]) -> list[list[str]]:
        return self.runtime.in_batches(
            lambda batch: unchecked_texts(self.runtime, list(map(self.encode, batch)), self.settings), briefs
        )

    def encode(self, brief: Brief) -> Input:
        vectors = [self.vector(name, ids) for name, ids in self.inputs.preferences(brief).items() if ids]
        if brief.earlier and self.settings.attention:
            vectors += self.runtime.run("attention", *self.inputs.attended(brief))
        return encode(self.runtime, self.inputs.source(brief), added=vectors)


def _preference_vector(runtime: Runtime, extractor: str, ids: tuple[int, ...]) -> Any:
    return runtime.run(extractor, np.array(ids, np.int64))[0]


def _network(folder: ModelFolder) -> Network:
    from byline.headlines.network import HeadlineModel

    return HeadlineModel.load(folder).network()
