"""Baselines that pick one post, or one sentence of a draft, with no training."""

from collections.abc import Callable, Sequence
from itertools import combinations
from math import log

import networkx
import regex

from byline.bios.sentences import SentenceEncoder
from byline.bios.settings import BioSettings
from byline.evaluation.bench import Bench, System, Write, from_cases
from byline.evaluation.results import Case
from byline.posts import evenly_spread
from byline.text.words import UNSPACED, stems
from byline.training.dataset import languages_of, targets_of

_MULTILINGUAL_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_MOST_UNITS = 200
# Where a script has no spaces, two characters count as a word.
_WORD = regex.compile(rf"(?:{UNSPACED.pattern}\W?){{1,2}}|(?:(?!{UNSPACED.pattern})\S)+")
_WORDS_OF_A_LEAD, _MOST_WORDS = 12, 30


def lead(bench: Bench, name: str, _: None) -> System:
    """A draft's first words, or an account's newest post."""

    def text(case: Case) -> str:
        if bench.dataset.job == "bio":
            return first_words(case.units[-1], _MOST_WORDS)
        return first_words(" ".join(case.units), _WORDS_OF_A_LEAD)

    return System(name, "lead", lambda: from_cases(lambda cases: map(text, cases)))


def textrank(_bench: Bench, name: str, _: None) -> System:
    return System(name, "textrank", lambda: picking(lambda case: most_linked(_units(case))))


def most_linked(units: Sequence[str]) -> str:
    """PageRank over Mihalcea and Tarau's (2004) similarity: shared words, over the logarithms of the lengths."""
    said = [set(stems(unit)) for unit in units]
    graph = networkx.empty_graph(len(units))
    graph.add_weighted_edges_from(
        (one, other, shared / (log(len(said[one]) + 1) + log(len(said[other]) + 1)))
        for one, other in combinations(range(len(units)), 2)
        if (shared := len(said[one] & said[other]))
    )
    ranks = networkx.pagerank(graph, max_iter=1_000)
    return str(units[max(ranks, key=ranks.get)])


def consen(bench: Bench, name: str, encoder: str) -> System:
    """The unit that is most like the others, by UTGED's Eq. 2."""
    return _nearest(bench, name, encoder, "consen", _units)


def oracle(bench: Bench, name: str, encoder: str) -> System:
    """The unit that is most like the reference."""
    return _nearest(bench, name, encoder, "oracle-e", lambda case: case.references)


def picking(pick: Callable[[Case], str]) -> Write:
    return from_cases(lambda cases: [first_words(pick(case), _MOST_WORDS) for case in cases])


def first_words(text: str, count: int) -> str:
    ends = [word.end() for word in _WORD.finditer(text)]
    return text[: ends[count - 1]].strip() if len(ends) > count else text


def _units(case: Case) -> list[str]:
    return evenly_spread(case.units, _MOST_UNITS)


def _nearest(bench: Bench, name: str, encoder: str, kind: str, targets: Callable[[Case], Sequence[str]]) -> System:
    dataset = bench.dataset
    settings = dataset.settings if isinstance(dataset.settings, BioSettings) else BioSettings()
    if not encoder:
        encoder = settings.sentence_encoder
        texts = [text for own in dataset.examples.values() for example in own for text in targets_of(example)]
        if encoder == BioSettings().sentence_encoder and set(languages_of(texts)) - {"en"}:
            encoder = _MULTILINGUAL_ENCODER

    def open_encoder() -> Write:
        embed = SentenceEncoder(encoder, bench.precision, settings.sentence_tokens)
        return picking(lambda case: _units(case)[(embed(_units(case)) @ embed(targets(case)).sum(0)).argmax()])

    return System(name, (kind, encoder), open_encoder)
