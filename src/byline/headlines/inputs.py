"""A brief as the tokens that the encoder, the two extractors and the attention read."""

from collections.abc import Callable, Sequence

import numpy as np

from byline.headlines.briefs import Brief
from byline.headlines.habits import Habits
from byline.headlines.settings import HeadlineSettings
from byline.model.runtime import Floats, Integers
from byline.model.tokens import Tokens
from byline.text.casing import Spellings
from byline.text.memory import remembered
from byline.text.sentences import condensed

# The sign before a pasted headline tells the model how like the draft its post is.
_SIGNS = ((0.35, "== "), (0.12, "= "))
_CHARACTERS_SAMPLED = 2_000
_HEADLINES_KEPT = 20_000


class HeadlineInputs:
    def __init__(self, settings: HeadlineSettings, tokens: Tokens) -> None:
        self._settings, self._tokens = settings, tokens
        self._limit = tokens.source_limit(settings)
        self._ids = remembered(_HEADLINES_KEPT)(tokens.encode)

    def source(self, brief: Brief) -> list[int]:
        tokens, pasted = self._tokens, list(self._pasted(brief).values())
        room = tokens.room(self._limit) - sum(len(headline) + 1 for headline in pasted)
        draft = tokens.encode(self._fitted(brief.draft, room) if self._settings.whole_draft else brief.draft, room)
        return tokens.frame(tokens.join([draft, *pasted]), self._limit)

    def target(self, brief: Brief, headline: str) -> str:
        """What the model learns to write for `headline`."""
        return self._bare(brief)(headline) or headline

    def preferences(self, brief: Brief) -> dict[str, tuple[int, ...]]:
        """The input of each extractor that the model has. It is empty where the brief has nothing for it."""
        settings, tokens = self._settings, self._tokens
        texts = {}
        if settings.style:
            texts["style"] = tokens.join(self._styled(brief)), settings.style_tokens
        if settings.has_trend_extractor:
            texts["trend"] = tokens.encode(" ".join(brief.buzzwords)), settings.trend_tokens
        return {name: tuple(tokens.frame(ids, limit)) if ids else () for name, (ids, limit) in texts.items()}

    def attended(self, brief: Brief) -> tuple[Integers, Floats]:
        """The tokens of all earlier headlines, and for each one its post's likeness to the draft."""
        headlines = [self._ids(headline)[: self._settings.target_tokens] for headline in brief.earlier]
        ids = np.array([token for headline in headlines for token in headline], np.int64)
        likeness = np.array(brief.likeness or [0] * len(headlines), np.float32)
        return ids, likeness.repeat(list(map(len, headlines))) if headlines else likeness

    def headlines_read(self, brief: Brief) -> list[str]:
        """The earlier headlines that reach the model word for word, those most like the draft first."""
        styled = range(len(self._styled(brief)) if self._settings.style else 0)
        return [brief.earlier[place] for place in dict.fromkeys([*self._pasted(brief), *styled])]

    def _fitted(self, draft: str, room: int) -> str:
        sample = draft[:_CHARACTERS_SAMPLED]
        return condensed(draft, room * len(sample) // max(1, len(self._tokens.encode(sample))))

    def _bare(self, brief: Brief) -> Callable[[str], str]:
        if not self._settings.habits:
            return str
        habits, spellings = Habits.of(brief.earlier), Spellings(brief.draft)
        return lambda headline: habits.bare(headline, spellings)

    def _styled(self, brief: Brief) -> list[list[int]]:
        return self._headlines(brief.earlier, self._tokens.room(self._settings.style_tokens))

    def _pasted(self, brief: Brief) -> dict[int, list[int]]:
        """Headlines by their place among the earlier ones: the most similar, and then the newest."""
        if not brief.earlier:
            return {}
        signs: dict[int, str] = {}
        ranked = sorted(range(len(brief.likeness)), key=lambda place: -brief.likeness[place])
        for place in ranked[: self._settings.similar_headlines]:
            if sign := next((sign for least, sign in _SIGNS if brief.likeness[place] >= least), None):
                signs[place] = sign
        for place in range(min(len(brief.earlier), self._settings.pasted_headlines)):
            signs.setdefault(place, "")
        bare = self._bare(brief)
        texts = [sign + bare(brief.earlier[place]) for place, sign in signs.items()]
        return dict(zip(signs, self._headlines(texts, self._limit // 3), strict=False))

    def _headlines(self, headlines: Sequence[str], room: int) -> list[list[int]]:
        """The first headlines that fit whole in `room` tokens. Only a first one that is too long alone is cut."""
        kept: list[list[int]] = []
        for headline in headlines:
            ids = self._ids(headline)
            if kept and len(ids) > room:
                break
            kept.append(ids[:room])
            room -= len(ids) + 1
        return kept
