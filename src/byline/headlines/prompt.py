"""What a language model is told in order to write headlines."""

from collections.abc import Sequence
from dataclasses import replace

from byline.headlines.briefs import Brief
from byline.headlines.habits import Habits
from byline.suggestions.grounding import Source
from byline.suggestions.llm_prompt import Example, Prompt, first_that_fit, fitted
from byline.suggestions.wishes import Wishes, mentions
from byline.text.casing import Spellings
from byline.text.languages import language_of
from byline.text.platforms import Limit

_MOST_CHARACTERS = 120
_EARLIER_HEADLINES = 8
_TOKENS_OF_A_HEADLINE, _TOKENS_OF_HEADLINES = 80, 250
_TOKENS_OF_A_WORD, _TOKENS_OF_WORDS = 30, 60
_DRAFT = "Article"
_EXAMPLE = Example(
    {_DRAFT: ["My canoe leaked all summer. I found the crack under the seat, sanded it and sealed it with epoxy."]},
    ["How I sealed my leaking canoe", "Epoxy for a cracked canoe", "The canoe leak that hid under the seat"],
)


def headline_prompt(brief: Brief, read: Sequence[str], wishes: Wishes, limit: Limit, language: str | None) -> Prompt:
    """`read` are the earlier headlines to show. With no `language`, the headlines are to be in that of the draft."""
    habits, spellings, source = Habits.of(brief.earlier, brief.draft), Spellings(brief.draft), Source([brief.draft])
    # The editor adds the habits, so they are not shown, and the room that they take is set aside.
    bare = (habits.bare(headline, spellings) for headline in read[:_EARLIER_HEADLINES])
    earlier = first_that_fit(bare, _TOKENS_OF_HEADLINES, _TOKENS_OF_A_HEADLINE)
    # To name a word that the draft lacks would only put it in the model's mind.
    buzzwords = _listed([word for word in brief.buzzwords if source.has(word) and not wishes.shuns(word)])
    shunned = _listed([subject for subject in wishes.avoid if mentions(brief.draft, subject)])
    rules = {
        "A headline is a few of the article's own words, with no name or number that it lacks.": True,
        "Follow the style of the earlier headlines, but not their subjects.": earlier,
        "Each is a question.": habits.asks,
        "None is a question.": habits.shuns_questions,
        f"Use one of these words where it fits: {buzzwords}.": buzzwords,
        f"Each must name: {', '.join(wishes.focus)}.": wishes.focus,
        f"Never use: {shunned}.": shunned,
    }
    sections = {"Earlier headlines by the author": earlier, _DRAFT: [""]}
    prompt = Prompt(
        "short headlines for this article",
        _EXAMPLE,
        sections,
        [rule for rule, applies in rules.items() if applies],
        [brief.draft, *wishes.focus],
        language or language_of(brief.draft),
        min(limit.most or _MOST_CHARACTERS, _MOST_CHARACTERS),
        limit.length(habits.dressed("", spellings)),
    )
    return replace(prompt, sections=sections | {_DRAFT: [fitted(brief.draft, prompt.room())]})


def _listed(words: Sequence[str]) -> str:
    return ", ".join(first_that_fit(words, _TOKENS_OF_WORDS, _TOKENS_OF_A_WORD))
