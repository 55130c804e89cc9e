"""What no suggestion may be: broken, unfinished, or a carrier of an address."""

from collections.abc import Iterator

import regex

from byline.text.cleaning import ADDRESS
from byline.text.stopwords import DANGLING, dangling_words
from byline.text.words import words

_BROKEN = regex.compile(
    r"[\ufffd\p{Cc}\p{Co}\p{Cn}]|</?(?:s|mask|pad|unk)>|\[(?:UNK|MASK)\]|^##|\.\.\.$|…$|[,;](?:[,;]|\.(?!\w))"
)
_ACCENTED = regex.compile(r"[\x80-\xff]")
_OPEN_END = regex.compile(r"(?:[,;:&/|(\[{“‘，、：；（《「【—–-]|\s[+#])$")
_PAIRS = ("()", "[]", "{}", "“”", "（）", "《》", "「」", "【】")
# Unlike DANGLING, these can end a phrase ("what it is for"), but hardly ever a statement.
_SELDOM_LAST = frozenset({"to", "in", "on", "at", "by", "for", "about", "is", "are", "was", "were", "that", "how"})
_QUESTION_WORDS = frozenset({"what", "who", "where", "which", "how"})
_SENTENCE_BREAK = regex.compile(r"(?<=\p{Ll}{3}[.!?]) (?=\p{Lu})|(?<=[。！？])(?=\w)| [|–—-] |: |[｜丨]")
_NUMBER = regex.compile(r"\d+(?:[.,]\d+)*")
_UNITS = "two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety hundred"
# "One" is too often no number.
_NUMBER_WORDS = {
    **{word: str(value) for value, word in enumerate([*_UNITS.split(), "eighteen", "nineteen"], start=2)},
    **{word: str(10 * value) for value, word in enumerate(_TENS.split(), start=2)},
    **{"dozen": "12", "thousand": "1000", "million": "1000000"},
}


def is_presentable(text: str, language: str = "en") -> bool:
    found = words(text)
    if not found or _BROKEN.search(text) or ADDRESS.search(text) or _OPEN_END.search(text):
        return False
    if _ACCENTED.search(text):
        from ftfy.badness import is_bad  # Slow to import.

        # A draft may have been decoded wrongly before it got here.
        if is_bad(text):
            return False
    if text.count('"') % 2 or any(text.count(pair[0]) != text.count(pair[1]) for pair in _PAIRS):
        return False
    if language != "en":
        return found[-1] not in dangling_words(language)
    # A capital letter alone is a name, as in "Plan A".
    last = "" if text.rstrip(".!?").endswith(" A") else found[-1]
    return last not in DANGLING and (last not in _SELDOM_LAST or not _QUESTION_WORDS.isdisjoint(found[:-1]))


def shorter_forms(text: str) -> Iterator[str]:
    """`text` without its last sentence or subtitle, then without two, and so on. No cut falls inside a phrase.

    At least half is kept, or all that is left of a headline could be the name of its series.
    """
    for match in reversed(list(_SENTENCE_BREAK.finditer(text, pos=len(text) // 2))):
        yield text[: match.start()]


def numbers(text: str) -> set[str]:
    """The numbers that `text` states, in digits."""
    spelled = {_NUMBER_WORDS[word] for word in words(text) if word in _NUMBER_WORDS}
    return {number.replace(",", "") for number in _NUMBER.findall(text)} | spelled
