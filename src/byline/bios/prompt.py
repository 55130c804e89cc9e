"""What a language model is told in order to write bios."""

from collections.abc import Sequence
from dataclasses import replace

from byline.bios.plans import Outline
from byline.bios.private import has_contact_details, private_matters
from byline.bios.wording import voice_of
from byline.errors import BylineError
from byline.suggestions.llm_prompt import Example, Prompt, first_that_fit
from byline.suggestions.wishes import Wishes
from byline.text.languages import language_of
from byline.text.platforms import Limit

_MOST_CHARACTERS = 200
_TOKENS_OF_A_POST, _TOKENS_OF_POSTS = 120, 900
_TOKENS_OF_AN_INTEREST, _TOKENS_OF_INTERESTS = 40, 200
_POSTS = "Posts by one author"
_EXAMPLE = Example(
    {
        _POSTS: [
            "Took the canoe out at dawn and had the lake to myself.",
            "My origami crane finally stands up.",
            "Banjo practice again. The neighbours are very patient.",
        ]
    },
    [
        "I post about canoeing, origami and the banjo.",
        "Banjo, origami and canoes.",
        "Mostly canoeing, with a bit of origami on the side.",
    ],
)


def bio_prompt(
    posts: Sequence[str], outline: Outline | None, wishes: Wishes, limit: Limit, language: str | None
) -> Prompt:
    """`posts` come most representative first. With no `language`, the bios are to be in that of the posts."""
    language = language or language_of("\n".join(posts))
    asked = ", ".join(wishes.focus)

    def may_be_sent(text: str) -> bool:
        # A history may have a post in another language than its own.
        codes = filter(None, {language or "en", language_of(text)})
        private = any(set(private_matters(text, code)) - set(private_matters(asked, code)) for code in codes)
        return not (private or wishes.shuns(text) or has_contact_details(text))

    subjects = outline.subjects if outline else ()
    names = filter(may_be_sent, (each.interest.name for each in subjects))
    interests = first_that_fit(names, _TOKENS_OF_INTERESTS, _TOKENS_OF_AN_INTEREST)
    voice = outline.voice if outline else voice_of(posts)
    pronoun = "we" if voice == "we" else "I"
    rules = [
        f'A bio is one line in the first person ("{pronoun}") that names two or three of the author\'s interests.',
        "Use the author's own words and tone. Add no job, name, number, praise, hashtag or emoji.",
        *([f"Each must name: {', '.join(wishes.focus)}."] if wishes.focus else []),
    ]
    sections = {_POSTS: [""], "The author's interests": [", ".join(interests)] if interests else []}
    most = min(limit.most or _MOST_CHARACTERS, _MOST_CHARACTERS)
    prompt = Prompt("short profile bios for this author", _EXAMPLE, sections, rules, (), language, most)
    sent = first_that_fit(filter(may_be_sent, posts), min(_TOKENS_OF_POSTS, prompt.room()), _TOKENS_OF_A_POST)
    if not (about := [*sent, *interests, *wishes.focus]):
        raise BylineError(
            "No post can be sent to the server: each touches a private matter, a contact detail or a word of --avoid. "
            "Add other posts, or name your interests with --focus."
        )
    return replace(prompt, sections=sections | {_POSTS: sent}, about=about)
