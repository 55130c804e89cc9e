"""A history as the posts and the tokens that the model reads."""

from typing import NamedTuple

from byline.bios.history import History
from byline.bios.selection import cut_to_fit, ranked_shortlist
from byline.bios.sentences import SentenceEncoder
from byline.bios.settings import BioSettings
from byline.bios.wording import Plan
from byline.model.runtime import Floats
from byline.model.settings import Precision
from byline.model.tokens import Tokens
from byline.posts import evenly_spread

# Where Algorithm 1 leaves fewer, the posts follow one template, and its repeats are all the support there is.
_LEAST_SHORTLIST = 10


class Account(NamedTuple):
    history: History
    source: list[int]  # The tokens of the selected posts, in time order.
    selected: tuple[str, ...] = ()  # Those posts, most representative first.
    pool: tuple[str, ...] = ()  # All that selection chose from, those on the shortlist first.
    vectors: Floats | None = None  # Of the pool's first posts, which are those that count as support for an interest.


class AccountReader:
    def __init__(self, settings: BioSettings, tokens: Tokens, precision: Precision) -> None:
        self._settings, self._tokens = settings, tokens
        self._positions = tokens.source_limit(settings) - settings.prompt_vectors
        embeds = settings.selection or settings.plan
        self.embed = SentenceEncoder(settings.sentence_encoder, precision, settings.sentence_tokens) if embeds else None

    def __call__(self, history: History) -> Account:
        """Choose the posts that fit the encoder: by Algorithm 1 or, without selection, the newest."""
        settings, tokens, size = self._settings, self._tokens, self._settings.pool_size
        # Algorithm 1 is quadratic.
        pool = evenly_spread(history.texts, size) if settings.selection else history.texts[-size:]
        vectors = self.embed(pool) if self.embed else None
        ranked = list(reversed(range(len(pool))))
        if settings.selection and vectors is not None:
            ranked = ranked_shortlist(vectors, settings.redundancy_threshold)
        pieces = [tokens.encode(text, settings.post_tokens) for text in pool]
        kept = cut_to_fit(ranked, [len(piece) for piece in pieces], tokens.room(self._positions))
        source = tokens.frame(tokens.join([pieces[index] for index in sorted(kept)]), self._positions)
        places = {pool[index]: index for index in (*ranked, *range(len(pool)))}
        support = list(places.values())[: len(ranked) if len(ranked) >= _LEAST_SHORTLIST else None]
        selected = tuple(pool[index] for index in kept)
        return Account(history, source, selected, tuple(places), None if vectors is None else vectors[support])

    def planned(self, account: Account, plan: Plan) -> Account:
        """The encoder reads a plan in place of the posts."""
        return account._replace(source=self._tokens.frame(self._tokens.encode(str(plan)), self._positions))
