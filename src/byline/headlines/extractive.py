"""Headlines in a language that the model cannot write: the draft's own sentences and clauses."""

from collections import Counter
from math import log, log1p, sqrt
from typing import NamedTuple

import regex

from byline.suggestions.checks import is_presentable
from byline.text.casing import sentences_raised
from byline.text.clauses import HASHTAG, Clause, clauses
from byline.text.platforms import xiaohongshu_units
from byline.text.stopwords import stop_words
from byline.text.words import STICKER, UNSPACED, content_words, stem, words


class Traits(NamedTuple):
    centrality: float  # From 0 to 1: how much of what the draft repeats is in it.
    lateness: float
    shortness: float
    longness: float
    starts_inside: float


_WEIGHTS = Traits(centrality=1.5, lateness=-0.7, shortness=-0.5, longness=-0.8, starts_inside=-0.3)
_BEST_CHINESE_LENGTH, _BEST_JAPANESE_LENGTH, _BEST_LENGTH = (12, 20), (14, 30), (35, 70)
_LEAST_SHARE_OF_THE_BEST_LENGTH = 0.45
_COST_OF_OVERLAP = 0.8
_LAST_RESORT = -5.0
_HIRAGANA = regex.compile(r"\p{Hiragana}")
# Greetings, introductions, thanks and calls to follow.
_COURTESY = regex.compile(
    r"""(?ix)^(?:bonjour|bonsoir|salut|coucou|merci|à\ bientôt|bonne\ (?:journée|lecture|semaine)
    |abonnez|n['’]hésitez|hallo|moin|servus|guten\ (?:morgen|tag|abend)|liebe\ (?:leser\w*|leute|grüße)
    |danke|vielen\ dank|viele\ grüße|bis\ bald|hola|buen[oa]s\ (?:días|tardes|noches)
    |(?:muchas\ )?gracias(?!\ al?\ (?!tod))|hasta\ (?:pronto|luego|la\ próxima)|saludos
    |olá|oi|bom\ dia|boa\ (?:tarde|noite)|obrigad[oa]|ciao|buongiorno|grazie|hoi|bedankt|cześć|dzień\ dobry
    |dziękuję|merhaba|(?:всем\ )?привет|здравствуйте|добрый\ (?:день|вечер)|спасибо|подписывайтесь|привіт|дякую
    |مرحبا\w*|أهلا\w*|السلام\ عليكم|شكرا\w*|नमस्ते|धन्यवाद|안녕\w*|hello|hi
    |je\ m['’]appelle|ich\ heiße|me\ llamo|меня\ зовут)\b
    |^我是.{0,10}$|大家好|你们好|哈[喽啰囉]|^[谢謝]{2}|感谢(?:大家|观看|阅读)|点赞|关注我|私信|评论区|留言|欢迎(?:大家|咨询|联系|关注)
    |こんにちは|こんばんは|おはよう|ありがとうござ|よろしくお願|감사합니다|สวัสดี|ขอบคุณ"""
)
_UP_TO_A_COMMA = regex.compile(r"^大家好(?=\w)|^[^,،，、]{2,20}[,،，、] ?")
# "图3" points at a picture, and "地址" at a street.
_POINTER = regex.compile(r"(?i)[图圖][\d一二三四五六七八九]|\bp\d\b|地址")
_LEAST_SHARE_OF_OWN_SCRIPT = 0.25


def extracts(draft: str, language: str) -> dict[str, float]:
    """Candidates with scores, which are 0 at best."""
    uses = Counter(_subjects(STICKER.sub(" ", draft), language))
    found = [each for each in map(_ungreeted, clauses(draft, language)) if _subjects(each.text, language)]
    standing = [each for each in found if _stands_alone(each.text, language)]
    scored = sorted(zip(_scores(standing, uses, language), standing, strict=True), reverse=True)
    scores: dict[str, float] = {}
    better: dict[int, list[str]] = {}
    for score, clause in scored:
        others = better.setdefault(clause.sentence, [])
        overlaps = any(clause.text in other or other in clause.text for other in others)
        scores.setdefault(sentences_raised(clause.text), score - _COST_OF_OVERLAP * overlaps)
        others.append(clause.text)
    if all(_length(text, language) > _best_length(language)[1] for text in scores):
        scores = _last_resorts(draft, found, language) | scores
    return scores


def _ungreeted(clause: Clause) -> Clause:
    return clause._replace(text=_UP_TO_A_COMMA.sub("", clause.text)) if _COURTESY.match(clause.text) else clause


def _last_resorts(draft: str, found: list[Clause], language: str) -> dict[str, float]:
    """For a draft of a few words, or of hashtags alone."""
    texts = [each.text for each in found if each.opens and each.closes]
    texts += [first or second for first, second in HASHTAG.findall(draft) if UNSPACED.search(first or second)]
    kept = [text for text in texts if not _COURTESY.search(text) and is_presentable(text, language)]
    return {sentences_raised(text): _LAST_RESORT - 0.1 * log1p(place) for place, text in enumerate(kept)}


def _stands_alone(text: str, language: str) -> bool:
    long_enough = _length(text, language) >= _LEAST_SHARE_OF_THE_BEST_LENGTH * _best_length(language)[0]
    # Spanish opens a question with a mark of its own, and French a quotation.
    closed = text.count("¿") <= text.count("?") and text.count("«") == text.count("»")
    if language in ("zh", "ja", "th") and len(UNSPACED.findall(text)) < _LEAST_SHARE_OF_OWN_SCRIPT * len(text):
        return False
    wanted = not (_COURTESY.search(text) or _POINTER.search(text))
    return long_enough and closed and wanted and len(words(text)) > 2 and is_presentable(text, language)


def _scores(found: list[Clause], uses: Counter[str], language: str) -> list[float]:
    return [
        sum(weight * trait for weight, trait in zip(_WEIGHTS, traits, strict=True)) - _WEIGHTS.centrality
        for traits in _traits(found, uses, language)
    ]


def _traits(found: list[Clause], uses: Counter[str], language: str) -> list[Traits]:
    least, most = _best_length(language)
    lengths = [_length(each.text, language) for each in found]
    shared = [
        sum(sorted(log(uses[word] or 1) for word in set(_subjects(each.text, language)))) / sqrt(max(length, least))
        for each, length in zip(found, lengths, strict=True)
    ]
    top = max(shared, default=0) or 1
    places = {sentence: place for place, sentence in enumerate(sorted({each.sentence for each in found}))}
    return [
        Traits(
            centrality=own / top,
            lateness=log1p(places[each.sentence]),
            shortness=max(0, log(least / length)),
            longness=max(0, log(length / most)),
            starts_inside=not each.opens,
        )
        for each, own, length in zip(found, shared, lengths, strict=True)
    ]


def _subjects(text: str, language: str) -> list[str]:
    return [
        stem(word) for word in content_words(text) if word not in stop_words(language) and not _HIRAGANA.match(word)
    ]


def _best_length(language: str) -> tuple[int, int]:
    return {"zh": _BEST_CHINESE_LENGTH, "ja": _BEST_JAPANESE_LENGTH, "ko": (16, 36)}.get(language, _BEST_LENGTH)


def _length(text: str, language: str) -> int:
    return xiaohongshu_units(text) if language in ("zh", "ja") else len(text)
