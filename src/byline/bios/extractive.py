"""Bios in a language that the model cannot write: lists of the phrases that recur in the posts."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from math import ceil, sqrt

from byline.bios.meanings import Meaning, meanings
from byline.bios.plans import Outline, Subject
from byline.bios.private import has_contact_details, private_matters
from byline.bios.private_elsewhere import has_private_list
from byline.bios.wording import Interest
from byline.suggestions.wishes import Wishes, mentions
from byline.text.casing import sentences_raised
from byline.text.noun_phrases import noun_phrases
from byline.text.words import words

_CHARACTERS_READ = 1_000
_LEAST_POSTS, _LEAST_SHARE_OF_POSTS = 2, 0.03
_LEAST_SHARE_OF_OPEN_POSTS = 0.3
_WORDS_PER_PRIVATE_WORD = 50  # A long post may mention one in passing.
_SHARE_FOR_THE_LONGER_PHRASE = 0.6
_MOST_JUDGED = 120
_PRIVATE, _FILLER, _AVOIDED = 0.72, 0.8, 0.85
_NO_INTEREST, _CLEAR_INTEREST = 0.45, 0.8
_CLARITY_OF_THE_UNKNOWN, _CLARITY_OF_A_HASHTAG = 0.4, 0.8
_LEAST_WORTH, _WORTH_OF_CLARITY = 0.35, 0.55
_NEAR_FILLER = 0.7
_PLANS_PER_BIO = 3

# A label, the comma and the last link of a list. No "and" where it would be joined to a word.
_LISTS = {
    "ar": ("اهتمامات: ", "، ", "، "),
    "de": ("Themen: ", ", ", " und "),
    "es": ("Temas: ", ", ", " y "),
    "fa": ("علاقه‌مندی‌ها: ", "، ", " و "),
    "fr": ("Au programme : ", ", ", " et "),
    "hi": ("रुचियाँ: ", ", ", " और "),
    "id": ("Topik: ", ", ", " dan "),
    "it": ("Temi: ", ", ", " e "),
    "ja": ("主な話題：", "、", "、"),
    "ko": ("관심사: ", ", ", ", "),
    "nl": ("Onderwerpen: ", ", ", " en "),
    "pl": ("Tematy: ", ", ", " i "),
    "pt": ("Temas: ", ", ", " e "),
    "ru": ("Темы: ", ", ", " и "),
    "th": ("เรื่องที่สนใจ: ", " ", " และ "),
    "tr": ("Konular: ", ", ", " ve "),
    "uk": ("Теми: ", ", ", " та "),
    "zh": ("分享：", "、", "、"),
}


@dataclass
class _Uses:
    forms: Counter[str] = field(default_factory=Counter)
    posts: dict[str, None] = field(default_factory=dict)
    tagged_in: set[str] = field(default_factory=set)
    may_be_a_noun: bool = False

    @property
    def name(self) -> str:
        return self.forms.most_common(1)[0][0]


def extracted_outline(posts: Sequence[str], language: str, wishes: Wishes) -> Outline:
    found = [each for each in _recurring(posts, language) if not wishes.shuns(each.name)][:_MOST_JUDGED]
    asked_for = [
        Subject(Interest(name), 1.0, [post for post in posts if mentions(post, name)], asked_for=True)
        for name in wishes.focus
    ]
    if not found:
        return Outline.of([], asked_for)
    wished = [each.vector for each in meanings([*wishes.avoid, *wishes.focus]) if each.vector is not None]
    kept = [
        (uses, meaning)
        for uses, meaning in zip(found, meanings([each.name for each in found]), strict=True)
        if _is_a_subject(uses, meaning, language)
        and (meaning.vector is None or all(meaning.vector @ each < _AVOIDED for each in wished))
    ]
    most = max((len(uses.posts) for uses, _ in kept), default=1)
    subjects = (
        Subject(Interest(uses.name), _worth(uses, meaning, most), list(uses.posts), meaning.vector)
        for uses, meaning in kept
    )
    return Outline.of(subjects, asked_for)


def listings(outline: Outline, language: str, count: int) -> dict[str, float]:
    """The editor ranks them by what they name, so all have one score. Successive plans take different shapes."""
    plans = [[each.name for each in plan.interests] for plan in outline.plans(_PLANS_PER_BIO * count)]
    several = [names for names in plans if len(names) > 1]
    return {_listed(names, language, place): 0.0 for place, names in enumerate(several or plans)}


def _listed(names: Sequence[str], language: str, place: int) -> str:
    label, comma, link = _LISTS.get(language, ("", ", ", ", "))
    *others, last = names
    if language == "es" and last.lower().removeprefix("h").startswith("i") and not last.lower().startswith("hie"):
        link = " e "
    listed = comma.join(others) + link + last if others else last
    bar = "｜" if language in ("zh", "ja") else " | "
    shapes = (bar.join(map(sentences_raised, names)), label + listed if label else sentences_raised(listed))
    return (*shapes, " · ".join(map(sentences_raised, names)))[place % 3]


def _recurring(posts: Sequence[str], language: str) -> list[_Uses]:
    """The phrases of several posts, the commonest first."""
    uses: dict[str, _Uses] = defaultdict(_Uses)
    for post in posts:
        for phrase in noun_phrases(post[:_CHARACTERS_READ], language):
            own = uses[phrase.key]
            own.forms[phrase.form] += 1 + bool(phrase.is_noun)
            own.posts[post] = None
            own.tagged_in.update([post] * phrase.tagged)
            own.may_be_a_noun |= phrase.is_noun is not False
    least = max(_LEAST_POSTS, ceil(_LEAST_SHARE_OF_POSTS * len(posts)))
    common = sorted((each for each in uses.values() if len(each.posts) >= least), key=lambda each: -len(each.posts))
    common = common[: 2 * _MOST_JUDGED]
    # What is said only beside an illness or a child gives it away, though no list holds the word.
    open_posts = {post for post in posts if not _is_private(post[:_CHARACTERS_READ], language)}
    return [
        each
        for each in common
        if len(open_posts.intersection(each.posts)) >= _LEAST_SHARE_OF_OPEN_POSTS * len(each.posts)
        and not (private_matters(each.name, language) or has_contact_details(each.name))
        and not any(_stands_for(other, each) for other in common)
    ]


def _is_private(post: str, language: str) -> bool:
    return _WORDS_PER_PRIVATE_WORD * len(private_matters(post, language)) >= len(words(post))


def _stands_for(longer: _Uses, part: _Uses) -> bool:
    """Whether `part` is mostly met inside `longer`."""
    shared = len(longer.posts.keys() & part.posts.keys())
    if longer is part or shared < _SHARE_FOR_THE_LONGER_PHRASE * len(part.posts):
        return False
    return len(longer.name) > len(part.name) and part.name.lower() in longer.name.lower()


def _is_a_subject(uses: _Uses, meaning: Meaning, language: str) -> bool:
    # Where the encoder is the only guard, a doubtful phrase is left out.
    if not has_private_list(language) and (meaning.vector is None or meaning.private > meaning.interest):
        return False
    if meaning.private >= max(_PRIVATE, meaning.interest) or meaning.filler >= max(_FILLER, meaning.interest):
        return False
    return uses.may_be_a_noun or meaning.interest >= max(_CLEAR_INTEREST, meaning.filler)


def _worth(uses: _Uses, meaning: Meaning, most_posts: int) -> float:
    """High for a phrase that is common and is clearly an interest."""
    if meaning.filler >= max(_NEAR_FILLER, meaning.interest):
        clarity = 0.0
    elif meaning.vector is None or meaning.filler > meaning.interest:
        clarity = _CLARITY_OF_THE_UNKNOWN
    else:
        clarity = min(1.0, (meaning.interest - _NO_INTEREST) / (_CLEAR_INTEREST - _NO_INTEREST))
    clarity = max(clarity, _CLARITY_OF_A_HASHTAG * len(uses.tagged_in) / len(uses.posts))
    return sqrt(len(uses.posts) / most_posts) * (_LEAST_WORTH + _WORTH_OF_CLARITY * clarity)
