"""What a bio may say, and what makes one better than another."""

from collections import Counter
from collections.abc import Callable, Sequence
from statistics import fmean

from byline.bios.plans import Outline
from byline.bios.private import has_contact_details, private_matters, roles
from byline.suggestions.editing import Editor
from byline.suggestions.grounding import Source, repeats
from byline.suggestions.wishes import Wishes
from byline.text.casing import Spellings, case_of
from byline.text.words import stems

_POSTS_AS_EVIDENCE = 3
_POSTS_FOR_FULL_SUPPORT = 3
_WEIGHT_OF_THE_PLAN = 2.0
_COST_OF_A_MISSED_FOCUS = 10.0
_SHARE_FOR_A_HABIT = 0.8
_CHARACTERS_READ = 1_000


def bio_editor(
    posts: Sequence[str],
    wishes: Wishes,
    is_word: Callable[[str], bool],
    outline: Outline | None = None,
    topic_words: Sequence[str] = (),
    language: str = "en",
) -> Editor:
    """`posts` come most representative first. Without an outline, a bio is judged by its words alone."""
    subjects = outline.subjects if outline else ()
    known = [
        *(post[:_CHARACTERS_READ] for post in posts),
        *wishes.focus,
        *(" ".join(each.interest) for each in subjects),
    ]
    source, whole = Source(known), " \n".join(known)
    asked = ", ".join(wishes.focus)
    most_uses = max(Counter(stems(asked)).values(), default=1)
    cases = [case_of(post[:80]) for post in posts]
    lower_case = outline is not None and cases.count("lower") >= _SHARE_FOR_A_HABIT * len(cases)
    spellings = Spellings(" ".join(f"of {each.interest.name}" for each in subjects))

    def objects(text: str) -> bool:
        return (
            repeats(text, most_uses, language)
            or source.invents(text, is_word)
            or wishes.shuns(text)
            or not set(private_matters(text, language)) <= set(private_matters(asked, language))
            or has_contact_details(text)
            or bool((jobs := roles(text)) and not jobs <= roles(whole))
        )

    def merit(text: str) -> float:
        missed = _COST_OF_A_MISSED_FOCUS * len(wishes.missed(text))
        if outline:
            return _WEIGHT_OF_THE_PLAN * outline.value(outline.named_by(text)) - missed
        shares = [min(1, source.texts_with[word] / _POSTS_FOR_FULL_SUPPORT) for word in stems(text)]
        return fmean(shares or [0]) - missed

    def evidence(text: str) -> dict[str, list[str]]:
        named, said = outline.named_by(text) if outline else [], set(stems(text))
        behind = dict.fromkeys(post for rank in range(2) for each in named for post in each.posts[rank : rank + 1])
        shown = (
            list(behind) or sorted(posts, key=lambda post: -len(said.intersection(stems(post))))[:_POSTS_AS_EVIDENCE]
        )
        return {"interests": [each.interest.name for each in named], "topic_words": list(topic_words), "posts": shown}

    def finish(text: str) -> str:
        return spellings.in_running_text(text).replace("I ", "i ").replace("I'", "i'") if lower_case else text

    return Editor(objects, merit, evidence, variety=3.0, sameness=0.7, finish=finish)
