"""Words in English and Chinese."""

import unicodedata
from collections import Counter
from collections.abc import Set
from functools import lru_cache

import regex
import snowballstemmer

from byline.text.stopwords import STOP_WORDS

HAN = regex.compile(r"\p{Han}")
_LETTERS = r"[[\p{L}\p{N}]--\p{Han}][[\p{L}\p{M}\p{N}]--[\p{Han}\ufe0f]]*"
_WORD = regex.compile(rf"\p{{Han}}+|{_LETTERS}(?:'{_LETTERS})?", regex.VERSION1)
_SCRIPTS = {
    name: regex.compile(rf"\p{{{name}}}")
    for name in ("Latin", "Han", "Cyrillic", "Arabic", "Greek", "Hebrew", "Devanagari", "Thai", "Hangul", "Hiragana")
}


def words(text: str) -> list[str]:
    """The words of `text` in order, in lower case. Styled letters are folded to plain ones."""
    found: list[str] = []
    for run in _WORD.findall(unicodedata.normalize("NFKC", text).replace("’", "'").lower()):
        if run.isascii() or not HAN.match(run):
            found.append(run)
        else:
            import rjieba  # Loads a large dictionary.

            found.extend(rjieba.cut(run))
    return found


def content_words(text: str) -> list[str]:
    """The words that could name a subject: no stop word, number or lone letter."""
    bare = (word.removesuffix("'s") for word in words(text) if word not in STOP_WORDS)
    return [word for word in bare if len(word) > 1 and not word[0].isdigit() and word not in STOP_WORDS]


@lru_cache(maxsize=100_000)
def stem(word: str) -> str:
    # A stemmer holds state, so threads cannot share one.
    return str(snowballstemmer.stemmer("english").stemWord(word))


def stems(text: str) -> list[str]:
    """Content words with their endings removed, so that "hive" and "hives" count as one."""
    return [stem(word) for word in content_words(text)]


def jaccard(first: Set[str], second: Set[str]) -> float:
    return len(first & second) / len(first | second) if first or second else 0.0


def main_script(text: str) -> str | None:
    """The writing system of most of `text`, or None where it has no letter of a known one."""
    counts = Counter({name: len(letters.findall(text)) for name, letters in _SCRIPTS.items()})
    # A Chinese character says about as much as three letters.
    counts["Han"] *= 3
    name, count = counts.most_common(1)[0]
    return name if count else None
