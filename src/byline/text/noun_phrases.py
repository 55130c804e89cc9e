"""The phrases of a text that may name a subject, in languages other than English."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import regex

from byline.text.cleaning import plain_letters
from byline.text.stopwords import STOP_WORDS, stop_words
from byline.text.words import HAN, KOREAN_PARTICLE, STICKER, UNSPACED, stem, words


class Phrase(NamedTuple):
    key: str  # The same for all its forms.
    form: str  # As a list would show it.
    is_noun: bool | None  # None where the language gives no sign either way.
    tagged: bool = False  # Whether the author made it a hashtag.


_CHINESE_NOUNS = frozenset({"n", "nt", "nz", "vn"})
_CHINESE_PLACE = "ns"  # Alone in a bio, it would read as where the author is from.
# The tagger takes "烘焙" for a verb and "相机" for an adverb, and what it does not know for a person's name.
_CHINESE_MAYBE = frozenset({"v", "d", "nr", "nrt", "j", "l", "x"})
_LONGEST_CHINESE = 6
_CHINESE_PERSON = regex.compile(r"[师師员員长長者人]$")
# Such a hashtag has a closing sign, which is all that cleaning leaves of it.
_CHINESE_HASHTAG = regex.compile(r"(?<!\w)(\p{Han}{2,6})(?:\[话题\])?#")
_NAME = regex.compile(r"(?<![A-Za-z] ?)[A-Za-z]*[A-Z][A-Za-z]++(?! ?[A-Za-z'])")  # One word in Latin letters, alone.
# Kanji before any other hiragana are the stem of a verb or an adjective.
_JAPANESE_NOUN = regex.compile(
    r"(?<![\p{Han}\p{Katakana}ー\d])[おご]?+([\p{Han}\p{Katakana}ーA-Za-z]++)(?=[はがをにでとのもへや]|から|す[るれ]|し[たてま]|\P{Hiragana}|$)"
)
_KANJI_OR_KATAKANA = regex.compile(r"\p{Han}{2,}|[\p{Katakana}ー]{2,}")
_ARABIC_DEFINITE = regex.compile(r"[وف]?(?:[بك]?ال|لل)(\w{3,})")
_CLAUSE = regex.compile(r"[\w'’ -]+")
_WORD = regex.compile(r"(?:\b(?:[cdjlmnst]|qu|dell|nell|all|sull|dall|un)['’])|\w+(?:['’-]\w+)*", regex.IGNORECASE)
# What a noun follows, and what joins two nouns into one name.
_BEFORE_A_NOUN = {
    "ca": "el la l' els les un una del dels al als de d' meu meva",
    "es": "el la los las un una unos unas del al de mi mis tu su sus nuestro nuestra este esta con en",
    "fr": "le la l' les un une des du de d' au aux mon ma mes son sa ses notre nos ce cet cette ces en à",
    "it": "il lo la l' i gli le un uno una un' del della dell' dei delle di al alla all' nel nella nell' mio mia in",
    "nl": "de het een mijn onze ons deze dit met van",
    "pt": "o a os as um uma do da dos das de no na nos nas ao à meu minha meus minhas com em",
}
_LINKS = frozenset({"de", "d'", "du", "au", "à", "di", "da", "do"})
# Their nouns change with their place in a sentence, so a list needs the dictionary form. By simplemma's codes.
_INFLECTED = {
    **{code: code for code in "bg cs da el et fi hi hu hy is ka lt lv mk pl ro ru sk sl sq sv tr uk".split()},  # noqa: SIM905
    **{"bs": "hbs", "hr": "hbs", "sh": "hbs", "sr": "hbs", "no": "nb"},
}
# The endings of verbs and adjectives in their dictionary form.
_NOT_A_NOUN = {
    "hi": "ना$",
    "pl": "(?<!ś)ć$|[nwłt]y$|[kg]i$",
    "ru": "(?<!ос)ть(?:ся)?$|ти(?:сь)?$|чь$|[ыи]й$|[нвкш]ой$",
    "tr": "m[ae]k$",
    "uk": "ти(?:ся)?$|[иі]й$",
}


def noun_phrases(text: str, language: str) -> Iterator[Phrase]:
    found: Iterator[Phrase]
    if language == "zh":
        found = (each for each in _chinese(plain_letters(text)) if not _CHINESE_PERSON.search(each.form))
    elif language == "ja":
        found = _japanese(plain_letters(text))
    elif language in ("th", "lo", "km", "my"):
        found = _unspaced(text, language)
    else:
        found = (each for clause in _CLAUSE.findall(plain_letters(text)) for each in _spaced(clause, language))
    return (each for each in found if _says_something(each.form, language))


def _says_something(phrase: str, language: str) -> bool:
    lower = phrase.lower()
    too_short = phrase.isascii() and len(phrase) < 3 and phrase not in ("AI", "IA", "KI", "UX")
    return not (too_short or lower in stop_words(language) or lower in STOP_WORDS or any(map(str.isdigit, phrase)))


def _chinese(text: str) -> Iterator[Phrase]:
    import rjieba

    for hashtag in _CHINESE_HASHTAG.findall(text):
        if [tag for _, tag in rjieba.tag(hashtag)] != [_CHINESE_PLACE]:
            yield Phrase(hashtag, hashtag, True, tagged=True)
    text = STICKER.sub(" ", text)
    yield from (Phrase(name.lower(), name, True) for name in _NAME.findall(text))
    tagged = rjieba.tag(text)
    for word, tag in tagged:
        if len(word) > 1 and HAN.match(word) and tag in _CHINESE_NOUNS | _CHINESE_MAYBE:
            yield Phrase(word, word, tag in _CHINESE_NOUNS)
    for (first, first_tag), (second, second_tag) in pairwise(tagged):
        whole = len(first) > 1 and len(second) > 1 and len(first + second) <= _LONGEST_CHINESE
        if (
            whole
            and first != second
            and second_tag in _CHINESE_NOUNS
            and first_tag in {*_CHINESE_NOUNS, _CHINESE_PLACE}
        ):
            yield Phrase(first + second, first + second, True)


def _japanese(text: str) -> Iterator[Phrase]:
    for noun in _JAPANESE_NOUN.findall(text):
        if not noun.isascii() or _NAME.fullmatch(noun):
            yield from (Phrase(each.lower(), each, len(each) > 1) for each in (noun, *_KANJI_OR_KATAKANA.findall(noun)))


def _unspaced(text: str, language: str) -> Iterator[Phrase]:
    """The dictionary cuts many compounds in two, so pairs count too."""
    for run in text.split():
        found = [word if UNSPACED.match(word) and _says_something(word, language) else "" for word in words(run)]
        pairs = (first + second for first, second in pairwise(found) if first and second)
        yield from (Phrase(each, each, None) for each in (*found, *pairs) if each)


def _spaced(clause: str, language: str) -> Iterator[Phrase]:
    found: list[str] = _WORD.findall(clause.replace("’", "'"))
    for place, word in enumerate(found):
        if word.endswith("'") or not _says_something(word, language):
            continue
        # A capital says nothing at the start of a sentence.
        word = word.lower() if not place and language != "de" and word.istitle() else word
        phrase = _single(word, found[place - 1].lower() if place else "", language)
        yield phrase
        if language not in _INFLECTED and language not in ("de", "ko") and phrase.is_noun is not False:
            yield from _extended(phrase, found[place + 1 : place + 3], language)


def _single(word: str, before: str, language: str) -> Phrase:
    if language in _INFLECTED:
        from simplemma import lemmatize

        lemma = word if word.isascii() and not word.islower() else lemmatize(word, _INFLECTED[language])
        is_noun = not regex.search(_NOT_A_NOUN[language], lemma) if language in _NOT_A_NOUN else None
        return Phrase(lemma.lower(), lemma, is_noun)
    if language == "ko":
        bare = stem(word)
        # Verbs end in these two as well.
        return Phrase(bare, bare, bool(KOREAN_PARTICLE.search(word)) and word[-1] not in "은는")
    if language == "ar":
        definite = _ARABIC_DEFINITE.fullmatch(word)
        return Phrase(definite[1], f"ال{definite[1]}", True) if definite else Phrase(word, word, False)
    key = stem(word.lower())
    if language == "de":
        return Phrase(key, word, bool(before) and word[0].isupper())
    return Phrase(key, word, before in _BEFORE_A_NOUN[language].split() if language in _BEFORE_A_NOUN else None)


def _extended(head: Phrase, after: list[str], language: str) -> Iterator[Phrase]:
    """Such as "masa madre" and "pain au levain"."""
    tail = after[: 2 if language in _BEFORE_A_NOUN and after[:1] and after[0] in _LINKS else 1]
    if tail and not tail[-1].endswith("'") and _says_something(tail[-1], language):
        rest = " ".join(tail).replace("' ", "'")
        yield Phrase(f"{head.key} {rest.lower()}", f"{head.form} {rest}", head.is_noun)
