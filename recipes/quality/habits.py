"""How often a first headline has an author's habit, by definitions that share no code with Byline's own."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from samples import Draft

RECENT, LEAST_HEADLINES, HAS, LACKS = 10, 5, 0.8, 0.1
LEAST_TELLING, PLANTED_AUTHORS = 3, 25


def prefix(title: str) -> str:
    found = re.match(r"\W*(\w[^:|\]]{0,30}?)[ #\d]*(?:: |\] | [|-] )", title)
    return found[1].lower() if found else ""


def is_title_case(title: str, text: str) -> bool | None:
    """None where it has under two long words that could show it. A name, which `text` capitalises, cannot."""
    found = re.findall(r"(?<= )[A-Za-z][a-z]{3,}\b", title)
    telling = [word for word in found if word not in ("with", "from", "into") and word.capitalize() not in text]
    return all(word[0].isupper() for word in telling) if len(telling) > 1 else None


HABITS: dict[str, Callable[[str], object]] = {
    "Lower case": lambda title: re.match(r"\W*[a-z]+\b", title),
    "Emoji": lambda title: re.search("[\U0001f300-\U0001faff\u2600-\u27bf]", title),
    "Final full stop": lambda title: re.search(r"[^.]\.$", title),
    "Final exclamation mark": lambda title: title.endswith("!"),
    "Final question mark": lambda title: title.endswith("?"),
}
# Few public authors have these habits, so they are also given to the headlines of some who do not.
PLANTED: dict[str, Callable[[str, int], str]] = {
    "Series prefix": lambda title, number: f"Field notes #{number + 1}: {title}",
    "Lower case": lambda title, _: title.lower(),
    "Title Case": lambda title, _: title.title(),
    "Emoji": lambda title, number: f"{title} {'🌱✨📌'[number % 3]}",
    "Final full stop": lambda title, _: title.rstrip(".!?") + ".",
    "Final exclamation mark": lambda title, _: title.rstrip(".!?") + "!",
}


def verdict(habit: str, draft: Draft, headline: str) -> tuple[float, bool] | None:
    """The share of the author's recent headlines that have the habit, and whether `headline` has it."""
    recent = [post.title for post in draft.history[-RECENT:]]
    if habit == "Series prefix":
        names = list(map(prefix, recent))
        share = max((names.count(name) for name in names if name), default=0) / len(recent)
        return share, bool(prefix(headline)) and prefix(headline) in names
    if habit == "Title Case":
        cases = [is_title_case(post.title, post.text) for post in draft.history[-RECENT:]]
        shown, own = [case for case in cases if case is not None], is_title_case(headline, draft.post.text)
        return (sum(shown) / len(shown), own) if len(shown) >= LEAST_TELLING and own is not None else None
    return sum(bool(HABITS[habit](title)) for title in recent) / len(recent), bool(HABITS[habit](headline))


def report_habits(written: Sequence[tuple[Draft, str]], write: Callable[[Draft], Sequence[str]]) -> None:
    """`written` pairs drafts with their first headlines. Each author counts once in a figure."""
    written = [(draft, text) for draft, text in written if len(draft.history) >= LEAST_HEADLINES]
    authors = list({draft.post.author: draft for draft, _ in reversed(written)}.values())[-PLANTED_AUTHORS:]
    print("| Habit | Authors who have it | Authors who were given it | Authors who do not |\n| --- | --- | --- | --- |")
    for habit in ("Series prefix", "Title Case", *HABITS):
        found = [(draft.post.author, *own) for draft, text in written if (own := verdict(habit, draft, text))]
        planted = []
        for draft in authors if habit in PLANTED else ():
            history = [replace(post, title=PLANTED[habit](post.title, row)) for row, post in enumerate(draft.history)]
            draft = draft._replace(history=history)
            planted += [own[1] for text in write(draft)[:1] if (own := verdict(habit, draft, text))]
        groups = (
            {author: shows for author, share, shows in reversed(found) if share >= HAS}.values(),
            planted,
            {author: shows for author, share, shows in reversed(found) if share <= LACKS}.values(),
        )
        print(f"| {habit} | " + " | ".join(f"{sum(own)} of {len(own)}" for own in groups) + " |", flush=True)
