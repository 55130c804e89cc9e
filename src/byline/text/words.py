"""Words, also in the scripts that put no spaces between them."""

import unicodedata
from collections import Counter
from collections.abc import Set

import regex
from Stemmer import Stemmer

from byline.text.cleaning import plain_letters
from byline.text.memory import remembered
from byline.text.stopwords import STOP_WORDS

HAN = regex.compile(r"\p{Han}")
STICKER = regex.compile(r"\[\p{Han}{1,5}[RH]?\]|\[[a-zA-Z]{1,8}R\]")  # As Chinese apps write their own emoji.
_LETTERS = r"[[\p{L}\p{N}]--\p{Han}][[\p{L}\p{M}\p{N}]--[\p{Han}\ufe0f]]*"
_WORD = regex.compile(rf"\p{{Han}}+|{_LETTERS}(?:'{_LETTERS})?", regex.VERSION1)
_KANA = r"\p{Hiragana}\p{Katakana}ー"
_SOUTHEAST_ASIAN = r"\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
UNSPACED = regex.compile(rf"[\p{{Han}}{_KANA}{_SOUTHEAST_ASIAN}]")
# A change of script is the surest break in Japanese: nouns are in kanji or katakana, and their endings in hiragana.
_ONE_SCRIPT = regex.compile(
    rf"([{_SOUTHEAST_ASIAN}]+)|(\p{{Hiragana}}[\p{{Hiragana}}ー]*|[\p{{Katakana}}ー]+|[^{_KANA}{_SOUTHEAST_ASIAN}]+)"
)
_STEMMERS = {"CYRILLIC": "russian", "ARABIC": "arabic", "GREEK": "greek", "DEVANAGARI": "hindi"}
KOREAN_PARTICLE = regex.compile(
    r"(?<=\p{Hangul})(?:에서는|에서|에는|에게|으로|이랑|부터|까지|마다|[을를은는에])$"
    r"|(?<=\p{Hangul}{2})[와로랑의]$|(?<=\p{Hangul}\p{Hangul_Syllable_Type=LV})가$"
    r"|(?<=\p{Hangul_Syllable_Type=LVT})(?<!고양|원숭|호랑|떡볶|어린)[이과]$"
)
_SCRIPTS = {
    name: regex.compile(rf"\p{{{name}}}")
    for name in ("Latin", "Han", "Cyrillic", "Arabic", "Greek", "Hebrew", "Devanagari", "Thai", "Hangul", "Hiragana")
}


def words(text: str) -> list[str]:
    """The words of `text` in order, in lower case. Styled letters are folded to plain ones."""
    found: list[str] = []
    for run in _WORD.findall(plain_letters(text).replace("’", "'").lower()):
        if run.isascii() or not UNSPACED.search(run):
            found.append(run)
        else:
            found.extend(_cut(run))
    return found


def _cut(run: str) -> list[str]:
    if HAN.match(run):
        import rjieba  # Loads a large dictionary.

        return list(rjieba.cut(run))
    found: list[str] = []
    for needs_a_dictionary, word in _ONE_SCRIPT.findall(run):
        if word:
            found.append(word)
        else:
            from icu4py.breakers import WordBreaker

            # NFKC takes apart a Thai vowel that the dictionary has whole.
            found.extend(WordBreaker(needs_a_dictionary.replace("\u0e4d\u0e32", "\u0e33"), "und"))
    return found


def content_words(text: str) -> list[str]:
    """The words that could name a subject: no stop word, number or lone letter."""
    bare = (word.removesuffix("'s") for word in words(text) if word not in STOP_WORDS)
    return [word for word in bare if len(word) > 1 and not word[0].isdigit() and word not in STOP_WORDS]


@remembered(100_000)
def stem(word: str) -> str:
    """By the rules of the main language of the word's script."""
    script = unicodedata.name(word[0], "").partition(" ")[0] if word else ""
    if script == "HANGUL":
        return KOREAN_PARTICLE.sub("", word)
    # A stemmer holds state, so threads cannot share one.
    return str(Stemmer(_STEMMERS.get(script, "english"), maxCacheSize=0).stemWord(word))


def stems(text: str) -> list[str]:
    """Content words with their endings removed, so that "hive" and "hives" count as one."""
    return [stem(word) for word in content_words(text)]


def jaccard(first: Set[object], second: Set[object]) -> float:
    return len(first & second) / len(first | second) if first or second else 0.0


def main_script(text: str) -> str | None:
    """The writing system of most of `text`, or None where it has no letter of a known one."""
    counts = Counter({name: len(letters.findall(text)) for name, letters in _SCRIPTS.items()})
    # A Chinese character says about as much as three letters.
    counts["Han"] *= 3
    name, count = counts.most_common(1)[0]
    return name if count else None
