"""A history as the tokens that the encoder reads."""

from typing import NamedTuple

from byline.bios.history import History
from byline.bios.selection import cut_to_fit, ranked_shortlist
from byline.bios.sentences import SentenceEncoder
from byline.bios.settings import BioSettings
from byline.model.settings import Precision
from byline.model.tokens import Tokens
from byline.posts import evenly_spread


class Account(NamedTuple):
    history: History
    pool: list[str]  # The posts that selection chose from.
    selected: list[str]  # The posts that the encoder reads, most representative first.
    source: list[int]  # Their tokens, in time order.


class AccountReader:
    def __init__(self, settings: BioSettings, tokens: Tokens, precision: Precision) -> None:
        self._settings, self._tokens = settings, tokens
        self.embed = SentenceEncoder(settings.sentence_encoder, precision) if settings.selection else None

    def __call__(self, history: History) -> Account:
        """Choose the posts that fit the encoder: by Algorithm 1 or, without selection, the newest."""
        settings, tokens = self._settings, self._tokens
        if self.embed:
            # Algorithm 1 is quadratic.
            pool = evenly_spread(history.texts, settings.pool_size)
            ranked = ranked_shortlist(self.embed(pool), settings.redundancy_threshold)
        else:
            pool = history.texts[-settings.pool_size :]
            ranked = list(reversed(range(len(pool))))
        positions = tokens.source_limit(settings) - settings.prompt_length
        pieces = [tokens.encode(text, settings.post_tokens) for text in pool]
        kept = cut_to_fit(ranked, [len(piece) for piece in pieces], tokens.room(positions))
        source = tokens.frame(tokens.join([pieces[index] for index in sorted(kept)]), positions)
        return Account(history, pool, [pool[index] for index in kept], source)
