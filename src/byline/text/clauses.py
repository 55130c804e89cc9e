"""The sentences and clauses of a text that can stand alone, in languages other than English."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import regex

from byline.text.cleaning import EMOJI
from byline.text.sentences import sentences
from byline.text.stopwords import dangling_words, stop_words
from byline.text.words import STICKER


class Clause(NamedTuple):
    text: str
    sentence: int  # The place of its sentence in the text.
    opens: bool  # Whether it starts where its sentence does.
    closes: bool


class _Links(NamedTuple):
    """Alternatives, as in a regular expression."""

    equal: str = "(?!)"  # What follows one of these can stand alone.
    dependent: str = "(?!)"


_LINKS = {
    "ar": _Links("و?لكن|ثم", "لأن|إذا|عندما|حيث|بينما|رغم|مما"),
    "de": _Links("aber|doch|denn|und", "weil|wenn|als|obwohl|damit|nachdem|bevor|während|seit|da|um|wobei"),
    "es": _Links("pero|y|así que", "porque|aunque|si|cuando|mientras|ya que|como|donde|lo que"),
    "fr": _Links("mais|et|car|donc|puis", "parce qu\\w*|si|quand|lorsque|puisque|comme|alors qu\\w*|même si|ce qui|où"),
    "hi": _Links("लेकिन|मगर|और|इसलिए", "क्योंकि|अगर|जब"),
    "it": _Links("ma|però|e|quindi", "perché|se|quando|mentre|anche se|siccome|dove"),
    "ja": _Links("でも|しかし|そして|それで|だから|ただ|また|さて|ちなみに|実は|そこで"),
    "ko": _Links("하지만|그리고|그래서|그런데|근데"),
    "nl": _Links("maar|want|en", "omdat|als|toen|hoewel|terwijl|zodat"),
    "pl": _Links("ale|a|więc", "bo|ponieważ|jeśli|gdy|kiedy|chociaż"),
    "pt": _Links("mas|e|então|porém", "porque|se|quando|embora|enquanto|já que|como|onde"),
    "ru": _Links("но|а|и|зато|поэтому|однако", "потому что|если|когда|хотя|чтобы|пока|так как"),
    "th": _Links("แต่ว่า|แต่(?!ง|ละ)|และ|แล้วก็", "เพราะ|ถ้า|เมื่อ|ซึ่ง"),
    "uk": _Links("але|а|і|тому|проте", "бо|якщо|коли|хоча|щоб"),
    "zh": _Links(
        "但是|但(?![愿凡])|不过(?!如此)|不過|可是|所以|而且|然后|然後|另外|其实|其實|于是|因此|并且|总之|毕竟|反正|首先",
        "同时|还有|结果|因为|因為|如果|虽然|雖然|由于|为了|即使|无论|不管|只要|除了|不仅|比如|包括|或者|以及|尤其|特别是|还是|也|就|都|还|才|却|而|并|再|又|让",
    ),
}
HASHTAG = regex.compile(r"#(\p{L}[^#\s]{0,40}?)(?:\[话题\])?#|(?<![A-Za-z])#(\p{L}\w*)")
_RUN_OF_HASHTAGS = regex.compile(r"(?:#\w+\s*){2,}|#\w+\s*$")
_BULLET = regex.compile(r"\n|[•●▪►◆■★☆※①-⑩]|(?<!\S)\d{1,2}(?:、|[.)）](?=\p{Han}))")
_ASIDE = regex.compile(r" ?[(（][^()（）]{0,200}[)）]")
_NO_END = regex.compile(r"(?:\b(?:Sra?|Dra|Prof|Mme|Mlle|Nr|ca|bzw|ggf|inkl|sog|vgl|ул|им|см)|\b\d\d)\.$")
_EDGES = regex.compile(
    r"^[^\p{L}\p{N}¿«„“\"《「『【$€£]+|(?:[^\p{L}\p{M}\p{N}?？؟»“”\"》」』】)）%$€£+#]|(?<!\w)[+#])+$"
)
_SPACE_AS_A_MARK = r"(?<=[^\x00-\x7f]) (?=[^\x00-\x7f])"
_MOST_CLAUSES, _LONGEST_TOPIC = 3, 5
_CHINESE_LEAD_IN = regex.compile(r"(?:的时候|的時候|[之以]?[后後]|之前|的话|的話|来说|[是说在有的]|觉得|发现|如下)$")
_JAPANESE_CLAUSE_END = regex.compile(r"(?<=[すただるい]が|ので|けど|けれど)、")
_JAPANESE_POLITE_END = regex.compile(r"(?<=[すた])(?=(?:が|ので|けど)、)(?<=です|ます|した)")


def clauses(text: str, language: str) -> Iterator[Clause]:
    """Without emoji, hashtags, asides in brackets and final marks, but for a question's."""
    unspaced = language in ("zh", "ja", "th")
    split = {"zh": _chinese, "ja": _japanese, "th": _thai}.get(language, _spaced)
    for place, sentence in enumerate(_sentences(text, language, unspaced=unspaced)):
        for part, opens, closes in split(sentence, language):
            bare = _opening(_LINKS.get(language, _Links()).equal, unspaced=unspaced).sub("", _trimmed(part))
            if bare := _trimmed(bare):
                yield Clause(bare, place, opens, closes)


def _sentences(text: str, language: str, *, unspaced: bool) -> Iterator[str]:
    text = HASHTAG.sub("\n", text) if unspaced else _RUN_OF_HASHTAGS.sub("\n", text)
    text = _ASIDE.sub("", HASHTAG.sub(lambda tag: tag[1] or tag[2], EMOJI.sub("\n", STICKER.sub("\n", text))))
    if unspaced:
        text = regex.sub(r"(?<=[!?])(?![!?])|[~～…]+|\.{2,}", "\n", text)
    else:
        text = regex.sub(r"(?<= [!?]|…) |(?<=[.!?] ») ", "\n", _with_headings_apart(text, language))
    for line in _BULLET.split(text):
        start = ""
        for sentence in sentences(line):
            if _NO_END.search(sentence) and (language == "de" or not sentence[-2].isdigit()):
                start += sentence + " "
            elif any(map(str.isalpha, sentence)):
                yield start + sentence
                start = ""
        if start:
            yield start


def _with_headings_apart(text: str, language: str) -> str:
    """A draft comes as one line, where only a capital on a stop word shows that a heading has ended."""

    def apart(word: regex.Match[str]) -> str:
        lower = word[1].lower()
        if language == "de":  # Its nouns have capitals, and "Weg" is a stop word too.
            opens = lower in dangling_words("de") or lower in ("das", "ein", "es", "ich", "wir")
        else:  # Not "La Rochelle", or the polite "Вы".
            opens = lower in stop_words(language) and word[2].islower() and not lower.startswith(("вы", "ва"))
        return "\n" + word[1] if opens else word[0]

    return regex.sub(r"(?<=\p{Ll},?) (\p{Lu}\p{Ll}*)(?=['’ ](\w))", apart, text)


def _trimmed(text: str) -> str:
    return _EDGES.sub("", text.replace("¡", ""))


@cache
def _opening(links: str, *, unspaced: bool) -> regex.Pattern[str]:
    # In Japanese, "また" and "ただ" also start longer words.
    end = r"(?!\p{Hiragana})" if unspaced else ",? "
    return regex.compile(rf"^(?:{links}){end}", regex.IGNORECASE)


def _chinese(sentence: str, language: str) -> Iterator[tuple[str, bool, bool]]:
    """Chinese joins whole statements with commas or spaces, so most runs of its clauses are statements too."""
    parts = [part for each in regex.split(rf"[，；;]|,(?!\d)|{_SPACE_AS_A_MARK}", sentence) if (part := each.strip())]
    dependent = _opening(_LINKS[language].dependent, unspaced=True)
    for start, first in enumerate(parts):
        for end in range(start + 1, min(start + _MOST_CLAUSES, len(parts)) + 1):
            whole = not start and end == len(parts)
            last = parts[end - 1]
            unfinished = end < len(parts) and (_CHINESE_LEAD_IN.search(last) or last.endswith(("：", ":", "、")))
            # A few characters after a statement name the subject of the next one.
            unfinished = unfinished or (start + 1 < end < len(parts) and len(last) <= _LONGEST_TOPIC)
            if whole or not (unfinished or dependent.match(first) or regex.match("因为|如果|虽然|为了", last)):
                yield "，".join(parts[start:end]).replace("：，", "："), not start, end == len(parts)


def _japanese(sentence: str, language: str) -> Iterator[tuple[str, bool, bool]]:
    """The verb comes last, so a sentence can lose its start, and its end only after a finished verb."""
    yield sentence, True, True
    for end in _JAPANESE_CLAUSE_END.finditer(sentence):
        yield sentence[end.end() :], False, True
    if finished := _JAPANESE_POLITE_END.search(sentence):
        yield sentence[: finished.start()], True, False


def _thai(sentence: str, language: str) -> Iterator[tuple[str, bool, bool]]:
    """A space is Thai's full stop."""
    for place, part in enumerate(regex.split(_SPACE_AS_A_MARK, sentence)):
        if not _opening(_LINKS[language].dependent, unspaced=True).match(part):
            yield part, not place, True


def _spaced(sentence: str, language: str) -> Iterator[tuple[str, bool, bool]]:
    yield sentence, True, True
    links = _LINKS.get(language, _Links())
    if _opening(links.dependent, unspaced=False).match(sentence) or sentence.rstrip().endswith(("?", "؟")):
        return
    # Russian puts a dash where English has "is".
    marks = r"[;:؛] " if language in ("ru", "uk") else r"[;:؛] | [–—] "
    for cut in regex.finditer(rf"{marks}|[,،] (?=(?:({links.equal})|({links.dependent})) )", sentence):
        yield sentence[: cut.start()], True, False
        if not cut[2]:
            yield sentence[cut.end() :], False, True
