"""The table of export formats. Each module has a `FORMAT`, and imports its parser only when it meets a file."""

from importlib import import_module

from byline.sources.export import Format

# The first to recognise a file reads it: a WordPress export is also a feed.
_MODULES = (
    "bluesky_repository",
    "x",
    "mastodon",
    "bluesky_feed",
    "instagram",
    "ghost",
    "json_feed",
    "reddit_dump",
    "xiaohongshu",
    "wordpress",
    "feeds",
    "medium",
    "static_site",
    "reddit_request",
    "substack",
    "linkedin",
)
FORMATS: tuple[Format, ...] = tuple(import_module(f"{__name__}.{name}").FORMAT for name in _MODULES)
