"""A brief as the tokens that the encoder and the two extractors read."""

from collections.abc import Sequence

from byline.headlines.briefs import Brief
from byline.headlines.settings import HeadlineSettings
from byline.model.tokens import Tokens


class HeadlineInputs:
    def __init__(self, settings: HeadlineSettings, tokens: Tokens) -> None:
        self._settings, self._tokens = settings, tokens
        self._limit = tokens.source_limit(settings)

    def source(self, brief: Brief) -> list[int]:
        tokens, pasted = self._tokens, self._pasted(brief)
        draft = tokens.encode(brief.draft, tokens.room(self._limit) - sum(len(headline) + 1 for headline in pasted))
        return tokens.frame(tokens.join([draft, *pasted]), self._limit)

    def preferences(self, brief: Brief) -> dict[str, tuple[int, ...]]:
        """The input of each extractor that the model has. It is empty where the brief has nothing for it."""
        settings, tokens = self._settings, self._tokens
        texts = {}
        if settings.style:
            texts["style"] = tokens.join(self._styled(brief)), settings.style_tokens
        if settings.trends:
            texts["trend"] = tokens.encode(" ".join(brief.buzzwords)), settings.trend_tokens
        return {name: tuple(tokens.frame(ids, limit)) if ids else () for name, (ids, limit) in texts.items()}

    def headlines_read(self, brief: Brief) -> list[str]:
        """The earlier headlines that reach the model, by either way."""
        styled = len(self._styled(brief)) if self._settings.style else 0
        return list(brief.earlier[: max(styled, len(self._pasted(brief)))])

    def _styled(self, brief: Brief) -> list[list[int]]:
        return self._headlines(brief.earlier, self._tokens.room(self._settings.style_tokens))

    def _pasted(self, brief: Brief) -> list[list[int]]:
        return self._headlines(brief.earlier[: self._settings.pasted_headlines], self._limit // 3)

    def _headlines(self, earlier: Sequence[str], room: int) -> list[list[int]]:
        """The newest headlines that fit whole in `room` tokens. Only a first one that is too long alone is cut."""
        kept: list[list[int]] = []
        for headline in earlier:
            ids = self._tokens.encode(headline)
            if kept and len(ids) > room:
                break
            kept.append(ids[:room])
            room -= len(ids) + 1
        return kept
