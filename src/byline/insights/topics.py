"""Groups of words that occur together, by non-negative matrix factorisation. It needs no training of a network."""

import warnings
from collections import Counter, defaultdict
from math import sqrt

import numpy as np
from sklearn.decomposition import NMF
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_extraction.text import TfidfVectorizer

from byline.errors import BylineError, counted
from byline.insights.findings import Topic, TopicFindings
from byline.insights.lines import Lines
from byline.posts import evenly_spread
from byline.text.cleaning import clean
from byline.text.languages import language_of
from byline.text.stopwords import stop_words
from byline.text.words import content_words, stem

MOST_TOPICS = 50
_POSTS, _CHARACTERS, _VOCABULARY = 10_000, 400, 5_000
_LEAST_POSTS, _USUAL_TOPICS, _WORDS_SHOWN = 6, 12, 8
_LEAST_WEIGHT = 0.1  # As a share of that of the topic's first word.
_EXAMPLE_CHARACTERS = 120


def topics_in(lines: Lines, count: int | None = None) -> TopicFindings:
    if count is not None and not 1 <= count <= MOST_TOPICS:
        raise BylineError(f"Cannot find {count} topics. Ask for 1 to {MOST_TOPICS}.")
    # Sorted, so that a table's order does not matter. Repeats would make a topic of one template.
    texts = sorted(
        {clean(": ".join(filter(None, (post.title, post.text[:_CHARACTERS])))) for post in lines.sample(_POSTS)}
    )
    language = language_of("\n".join(evenly_spread(texts, 100))) or "en"
    skipped = frozenset() if language == "en" else stop_words(language)
    forms: dict[str, Counter[str]] = defaultdict(Counter)
    documents = []
    for text in texts:
        own = [word for word in content_words(text) if word not in skipped]
        documents.append(list(map(stem, own)))
        for word in own:
            forms[stem(word)][word] += 1
    posts_with = Counter(word for own in documents for word in set(own))
    least = 2 if len(texts) < 1_000 else 5
    shared = sorted(
        (word for word, posts in posts_with.items() if least <= posts <= max(least, 0.6 * len(texts))),
        key=lambda word: (-posts_with[word], word),
    )
    if len(texts) < _LEAST_POSTS or len(shared) < 2:
        return TopicFindings(sentence=f"Topics need {_LEAST_POSTS} different posts or more, with words in common.")
    vocabulary = shared[:_VOCABULARY]
    weights = TfidfVectorizer(analyzer=list, vocabulary=vocabulary, sublinear_tf=True).fit_transform(documents)
    count = min(count or max(2, min(_USUAL_TOPICS, round(sqrt(len(texts) / 2)))), *weights.shape)
    model = NMF(count, init="nndsvd", random_state=0)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        mixtures = model.fit_transform(weights) * np.linalg.norm(model.components_, axis=1)
    leading = np.where(mixtures.any(1), mixtures.argmax(1), -1)
    topics = [
        Topic(
            words=[
                forms[vocabulary[word]].most_common(1)[0][0]
                for word in np.argsort(-own)[:_WORDS_SHOWN]
                if own[word] >= _LEAST_WEIGHT * own.max()
            ],
            share=(leading == place).mean(),
            example=_shortened(texts[mixtures[:, place].argmax()]),
        )
        for place, own in enumerate(model.components_)
        if (leading == place).any()
    ]
    sentence = (
        f"{counted(len(topics), 'group')} of words that occur together in {len(texts):,} posts, "
        "each with the share of posts that it fits best."
    )
    return TopicFindings(sentence=sentence, topics=sorted(topics, key=lambda topic: -topic.share))


def _shortened(text: str) -> str:
    return text if len(text) <= _EXAMPLE_CHARACTERS else text[:_EXAMPLE_CHARACTERS].rstrip() + "…"
