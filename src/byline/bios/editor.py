"""What a bio may say, and what makes one better than another."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from statistics import fmean

from byline.bios.plans import Outline, Subject
from byline.bios.private import has_contact_details, private_matters, roles
from byline.suggestions.editing import Editor
from byline.suggestions.grounding import Source, repeats
from byline.suggestions.ranking import word_overlap
from byline.suggestions.wishes import Wishes
from byline.text.casing import Spellings, case_of, sentences_raised
from byline.text.words import jaccard, stem, stems, words

_POSTS_AS_EVIDENCE, _POSTS_FOR_AN_INTEREST = 3, 2
_POSTS_FOR_FULL_SUPPORT = 3
_WEIGHT_OF_THE_PLAN = 2.0
# An essayist says "we" too.
_COST_OF_SAYING_WE = 0.3
_SHARE_FOR_A_HABIT = 0.8
_CHARACTERS_READ = 1_000
# A private matter is often no pleasure, and "my love of" could land on it.
_FONDNESS = frozenset({"enjoy", "fan", "favourite", "keen", "love", "soft"})
_SHAPELESS = frozenset({"a", "and", "the", "of", "on", "with"})


def bio_editor(
    posts: Sequence[str],
    wishes: Wishes,
    is_word: Callable[[str], bool],
    outline: Outline | None = None,
    topic_words: Sequence[str] = (),
    language: str = "en",
) -> Editor:
    """`posts` come most representative first. Without an outline, a bio is judged by its words alone."""
    names = [" ".join(each.interest) for each in outline.subjects] if outline else []
    known = [*(post[:_CHARACTERS_READ] for post in posts), *wishes.focus, *names]
    source, stated_roles = Source(known), cache(lambda: roles("\n".join(known)))
    most_uses, may_tell = wishes.most_uses_of_a_word(), set(private_matters(", ".join(wishes.focus), language))
    named_by = cache((outline or Outline([])).named_by)

    @cache
    def objects(text: str) -> bool:
        return (
            repeats(text, most_uses, language)
            or source.invents(text, is_word)
            or wishes.shuns(text)
            or not may_tell.issuperset(private_matters(text, language))
            or bool(may_tell and _FONDNESS.intersection(words(text)) - set(words(" ".join(wishes.focus))))
            or has_contact_details(text)
            or any(role not in stated_roles() for role in roles(text))
        )

    def merit(text: str) -> float:
        costs = wishes.cost(text)
        if outline:
            says_we = not {"we", "we're", "our"}.isdisjoint(words(text))
            return _WEIGHT_OF_THE_PLAN * outline.value(named_by(text)) - _COST_OF_SAYING_WE * says_we - costs
        shares = [min(1, source.texts_with[word] / _POSTS_FOR_FULL_SUPPORT) for word in stems(text)]
        return fmean(shares or [0]) - costs

    def evidence(text: str) -> dict[str, list[str]]:
        named, said = named_by(text), set(stems(text))
        shown = list(dict.fromkeys(post for each in named for post in each.posts[:_POSTS_FOR_AN_INTEREST]))
        if not shown:
            shown = sorted(posts, key=lambda post: -len(said.intersection(stems(post))))[:_POSTS_AS_EVIDENCE]
        return {"interests": [each.interest.name for each in named], "topic_words": list(topic_words), "posts": shown}

    finish = _in_the_case_of(posts, names) if outline else str
    # Only English plans are worded in several shapes.
    if outline is None or language != "en":
        return Editor(objects, merit, evidence, variety=3.0, sameness=0.7, finish=finish, language=language)
    likeness = partial(_likeness, cache(partial(_substance_and_shape, named_by)))
    return Editor(objects, merit, evidence, 4.0, 0.75, likeness, finish=finish, language=language)


def _in_the_case_of(posts: Sequence[str], names: Sequence[str]) -> Callable[[str], str]:
    if sum(case_of(post[:80]) == "lower" for post in posts) < _SHARE_FOR_A_HABIT * len(posts):
        return sentences_raised
    spellings = Spellings(" ".join(f"of {name}" for name in names))
    return lambda text: f" {spellings.in_running_text(text)}".replace(" I ", " i ").replace(" I'", " i'")[1:]


def _substance_and_shape(named_by: Callable[[str], list[Subject]], text: str) -> tuple[set[str], set[str]]:
    """The interests that a bio names, and the words that it puts around them."""
    interests = [each.interest for each in named_by(text)]
    own = set(map(stem, words(" ".join(each.name for each in interests))))
    return {each.name for each in interests}, {stem(word) for word in words(text) if word not in _SHAPELESS} - own


def _likeness(parts: Callable[[str], tuple[set[str], set[str]]], first: str, second: str) -> float:
    (substance, shape), (other_substance, other_shape) = parts(first), parts(second)
    if not substance:
        return word_overlap(first, second)
    # One bio that is the other with something added has the same shape.
    same_shape = (
        len(shape & other_shape) / min(len(shape), len(other_shape)) if shape and other_shape else shape == other_shape
    )
    return (jaccard(substance, other_substance) + same_shape) / 2
