"""Headlines for drafts."""

from collections.abc import Sequence
from functools import lru_cache, partial
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from byline.headlines.briefs import Brief
from byline.headlines.inputs import HeadlineInputs
from byline.headlines.settings import HeadlineSettings
from byline.model.decoding import Input, encode
from byline.model.folder import ModelFolder
from byline.model.runtime import Runtime, open_runtime
from byline.model.settings import Precision
from byline.model.tokens import Tokens
from byline.suggestions.drafting import Editor, draft_suggestions
from byline.suggestions.grounding import Source, repeats
from byline.suggestions.suggestion import Suggestion
from byline.text.platforms import Limit
from byline.text.words import stem, stems

if TYPE_CHECKING:
    from byline.model.programs import Network

_COST_OF_A_NEW_WORD = 0.5
# A word in this many of the author's headlines is a habit, such as a series name, and needs no support in the draft.
_USES_OF_A_HABIT = 2
_VECTORS_KEPT = 256


class HeadlineWriter:
    def __init__(self, runtime: Runtime, settings: HeadlineSettings) -> None:
        self.runtime, self.settings = runtime, settings
        self.inputs = HeadlineInputs(settings, runtime.tokens)
        # A trend vector holds for a whole time step, and a style vector until its author posts again.
        self.vector = lru_cache(_VECTORS_KEPT)(partial(_preference_vector, runtime))

    @classmethod
    def open(cls, folder: ModelFolder, precision: Precision) -> Self:
        settings = folder.settings(HeadlineSettings)
        return cls(open_runtime(folder.identity(), partial(_network, folder), precision), settings)

    def suggest(self, briefs: Sequence[Brief], limit: Limit, count: int) -> list[list[Suggestion]]:
        def work(brief: Brief) -> tuple[Input, Editor]:
            return self.encode(brief), _editor(brief, self.inputs.headlines_read(brief), self.runtime.tokens)

        return self.runtime.in_batches(
            lambda batch: draft_suggestions(self.runtime, map(work, batch), self.settings, limit, count), briefs
        )

    def encode(self, brief: Brief) -> Input:
        vectors = [self.vector(name, ids) for name, ids in self.inputs.preferences(brief).items() if ids]
        return encode(self.runtime, self.inputs.source(brief), added=vectors)


def _preference_vector(runtime: Runtime, extractor: str, ids: tuple[int, ...]) -> Any:
    return runtime.run(extractor, np.array(ids, np.int64))[0]


def _network(folder: ModelFolder) -> "Network":
    from byline.headlines.network import HeadlineModel

    return HeadlineModel.load(folder).network()


def _editor(brief: Brief, earlier: list[str], tokens: Tokens) -> Editor:
    past, source = Source(earlier), Source([brief.draft])
    source.texts_with.update(word for word, uses in past.texts_with.items() if uses >= _USES_OF_A_HABIT)
    borrowable = Source([*earlier, *brief.buzzwords])

    def objects(text: str) -> bool:
        return (
            repeats(text, most_uses=2)
            or any(map(borrowable.has, source.lacks(text)))
            or source.invents(text, tokens.is_word)
        )

    def support(text: str) -> float:
        return -_COST_OF_A_NEW_WORD * len(source.lacks(text))

    def evidence(text: str) -> dict[str, list[str]]:
        said = set(stems(text))
        return {"earlier_headlines": earlier, "buzzwords": [word for word in brief.buzzwords if stem(word) in said]}

    return Editor(objects, support, evidence, variety=1.0, sameness=0.8)
