"""One author: their interests, their headlines' habits, their style index and their best posts."""

import polars as pl

from byline.errors import BylineError
from byline.headlines.habits import Habits
from byline.headlines.style import EarlierHeadlines
from byline.insights import Similarity
from byline.insights.findings import BestPost, Portrait
from byline.insights.lines import Lines
from byline.insights.styles import LEAST_LINES, style_index
from byline.orders import Options
from byline.text.cleaning import clean
from byline.writer import Writer

_BEST_POSTS, _CHARACTERS, _POSTS_READ = 5, 200, 10_000
_LEAST_PEERS = 10


def portrait_of(lines: Lines, name: str | None, styles: pl.DataFrame, kind: Similarity, writer: Writer) -> Portrait:
    """With no `name`, all posts are one person's. `styles` are those of every author."""
    own = lines if name is None else Lines.of(lines.table.having("author", name))
    posts, nouns = own.sample(_POSTS_READ), f"{own.noun}s"
    (bios,) = writer.fill_from(lambda posts: writer.bio_order(Options.of("bio"), posts), [posts])
    interests = [] if isinstance(bios, BylineError) else [name for bio in bios for name in bio.evidence["interests"]]
    headlines = [each.headline for each in EarlierHeadlines(posts).before(None)]
    habits, index = Habits.of(headlines).described(), style_index(own.frame, kind)
    liked = own.table.frame().with_columns(line=pl.coalesce("title", "text").str.head(_CHARACTERS)).drop_nulls("likes")
    best = (
        liked.sort("likes", "line", descending=True).head(_BEST_POSTS).select("line", "likes", pl.col("time").dt.date())
    )

    style = f"A style index needs {LEAST_LINES} {nouns} or more."
    if index is not None:
        style = f"The mean similarity of two of these {nouns}: 0 if they share nothing, and 1 if all are the same."
        if len(peers := styles.filter(pl.col("author").ne_missing(name))["own"]) >= _LEAST_PEERS:
            style += f" It is above that of {(peers < index).sum() / len(peers):.0%} of {len(peers):,} other authors."
    no_habits = "No series name, letter case, emoji or final mark is in most recent headlines."
    return Portrait(
        name=name,
        interests=list(dict.fromkeys(interests)),
        habits=habits,
        style_index=index,
        best_posts=[BestPost(line=clean(line), likes=likes, day=day) for line, likes, day in best.iter_rows()],
        sentences={
            "interests": "Several posts support each of these."
            if interests
            else "No interest shows clearly in several posts.",
            "habits": "Most recent headlines have these."
            if habits
            else no_habits
            if headlines
            else "These posts have no headlines.",
            "style_index": style,
            "best_posts": "The posts with the most likes." if len(best) else "These posts have no likes.",
        },
    )
