"""How good a topic model's topics are."""

from collections.abc import Collection, Sequence
from itertools import combinations
from math import log
from statistics import fmean
from typing import NamedTuple

from byline.bios.network import BioModel
from byline.model.folder import ModelFolder

_WORDS_COMPARED = 10


class TopicQuality(NamedTuple):
    coherence: float
    diversity: float
    topics: list[list[str]]  # Each one's top words.


def topic_quality(folder: ModelFolder, accounts: Sequence[Collection[str]]) -> TopicQuality:
    """`accounts` are the words of each account of the corpus."""
    model = BioModel.load(folder).topics
    assert model is not None
    top = model.word_weights().topk(min(_WORDS_COMPARED, len(model.vocabulary))).indices.tolist()
    topics = [[model.vocabulary[place] for place in own] for own in top]
    return TopicQuality(fmean(coherence(own, accounts) for own in topics), model.diversity(), topics)


def coherence(words: Sequence[str], accounts: Sequence[Collection[str]]) -> float:
    """The mean normalised pointwise mutual information of all pairs: -1 if they never meet, and 1 if never apart."""
    users = [{place for place, own in enumerate(accounts) if word in own} for word in words]

    def npmi(one: set[int], other: set[int]) -> float:
        both = len(one & other) / len(accounts)
        if both in (0, 1):
            return 2 * both - 1
        return log(both * len(accounts) ** 2 / (len(one) * len(other))) / -log(both)

    return fmean(npmi(*pair) for pair in combinations(users, 2))
