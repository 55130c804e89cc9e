"""The changes to an account that UTGED's experiments make."""

from collections import Counter
from collections.abc import Callable
from functools import cache

from byline.bios.history import History
from byline.bios.selection import ranked_shortlist
from byline.bios.sentences import SentenceEncoder
from byline.bios.settings import BioSettings
from byline.evaluation.models import View
from byline.posts import evenly_spread
from byline.text.words import content_words
from byline.training.corpus import BioExample


def oracle_posts(settings: BioSettings) -> View:
    """The posts that are most like the reference come last, where a model with no selection reads."""
    encoder = _encoder(settings)

    def change(account: BioExample) -> BioExample:
        if not account.bios:
            return account
        texts = evenly_spread(account.history.texts, settings.pool_size)
        order = (encoder()(texts) @ encoder()(account.bios).T).max(1).argsort(kind="stable")
        return account._replace(history=History([texts[place] for place in order], account.history.uses))

    return View("oracle", change)


def shortlist_words(settings: BioSettings) -> View:
    """The topic model reads Algorithm 1's shortlist alone."""
    encoder = _encoder(settings)

    def change(account: BioExample) -> BioExample:
        pool = evenly_spread(account.history.texts, settings.pool_size)
        kept = [pool[place] for place in ranked_shortlist(encoder()(pool), settings.redundancy_threshold)]
        return account._replace(history=History(account.history.texts, _uses(kept)))

    return View("shortlist", change)


def latest_posts(count: int) -> View:
    def change(account: BioExample) -> BioExample:
        texts = account.history.texts[-count:]
        return account._replace(history=History(texts, _uses(texts)))

    return View(f"latest {count}", change)


def _uses(texts: list[str]) -> Counter[str]:
    return Counter(word for text in texts for word in content_words(text))


def _encoder(settings: BioSettings) -> Callable[[], SentenceEncoder]:
    return cache(lambda: SentenceEncoder(settings.sentence_encoder, "float32", settings.sentence_tokens))
