"""What the headline model is told about a post: its text, its author's earlier headlines and the buzzwords."""

from collections.abc import Callable, Iterable, Sequence
from datetime import datetime
from functools import cache
from typing import NamedTuple

from byline.errors import BylineError
from byline.headlines.buzzwords import KeptBuzzwords
from byline.headlines.settings import HeadlineSettings
from byline.headlines.style import Earlier, EarlierHeadlines, likeness
from byline.headlines.trends import RecentHeadlines, Trends
from byline.posts import Post, by_author, by_community, in_time_order
from byline.text.cleaning import clean
from byline.text.memory import remembered
from byline.text.words import content_words, words

_MOST_CHARACTERS = 50_000
_OPENING_CHARACTERS, _OPENING_WORDS = 300, 3
_OPENINGS_KEPT = 20_000


class Brief(NamedTuple):
    draft: str
    earlier: Sequence[str] = ()  # Newest first.
    buzzwords: Sequence[str] = ()
    likeness: Sequence[float] = ()  # Of each earlier headline's post to the draft, where the model reads it.


def draft_text(draft: str) -> str:
    return clean(draft[:_MOST_CHARACTERS])


def draft_lines(draft: str) -> str:
    return "\n".join(filter(None, map(clean, draft[:_MOST_CHARACTERS].splitlines())))


def check_draft(draft: str) -> None:
    if not isinstance(draft, str):
        raise BylineError(f"A draft must be its text, as a string, not {type(draft).__name__}.")
    if not content_words(draft_text(draft)):
        raise BylineError("The draft is empty, or has no word about any subject. Give the text that needs a headline.")


def briefs_for_drafts(
    drafts: Iterable[str],
    history: Sequence[Post],
    trends: Sequence[Post] | Trends,
    at: datetime | None,
    settings: HeadlineSettings,
) -> list[Brief]:
    """Without `at`, the drafts are newer than everything given. Only what the model reads is put in a brief."""
    style = EarlierHeadlines(history)
    buzzwords: Sequence[str] = []
    if settings.trends:
        community = next((post.community for post in reversed(in_time_order(history)) if post.community), None)
        buzzwords = (RecentHeadlines(trends, settings) if isinstance(trends, Sequence) else trends).words(community, at)
    return [brief_for(draft, style, buzzwords, at, settings) for draft in drafts]


def brief_for(
    draft: str, style: EarlierHeadlines, buzzwords: Sequence[str], at: datetime | None, settings: HeadlineSettings
) -> Brief:
    # A history that holds the draft itself would hand the model its present title.
    earlier = style.before(at, _same_text_as(draft)) if settings.reads_history else []
    return _brief(draft, earlier, buzzwords if settings.trends else [], settings)


def _brief(draft: str, earlier: Sequence[Earlier], buzzwords: Sequence[str], settings: HeadlineSettings) -> Brief:
    text = draft_text(draft)
    alike = likeness(text, earlier) if earlier and (settings.similar_headlines or settings.attention) else ()
    return Brief(text, [each.headline for each in earlier], buzzwords, alike)


def _same_text_as(draft: str) -> Callable[[str], bool]:
    """By their words, since one may have kept its markup. Their openings spare reading most texts whole."""
    opening, whole = _opening(draft[:_OPENING_CHARACTERS]), cache(lambda: words(draft_text(draft)))
    return lambda text: _opening(text[:_OPENING_CHARACTERS]) == opening and words(draft_text(text)) == whole()


@remembered(_OPENINGS_KEPT)
def _opening(text: str) -> list[str]:
    return words(clean(text))[:_OPENING_WORDS]


class CorpusBriefs:
    """Briefs for a corpus's own posts, each as it stood just before the post appeared. Trends are per community."""

    def __init__(self, posts: Sequence[Post], settings: HeadlineSettings) -> None:
        self._settings, histories, communities = settings, by_author(posts), by_community(posts)
        self.under = cache(lambda other: self if other == settings else CorpusBriefs(posts, other))
        # Unsigned posts are one person's only where the whole corpus is unsigned.
        self._style = cache(lambda author: EarlierHeadlines(histories[author] if author or len(histories) == 1 else ()))
        self._trends = cache(lambda community: KeptBuzzwords(communities[community], settings))

    def __call__(self, post: Post) -> Brief:
        if post.time is None:
            return Brief(draft_text(post.text))
        earlier, buzzwords = self._style(post.author).before(post.time), self._trends(post.community).at(post.time)
        return _brief(post.text, earlier, buzzwords, self._settings)
