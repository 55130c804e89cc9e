"""Where buzzwords come from: recent headlines, or a list that `byline trends` saved."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime
from functools import cache
from pathlib import Path
from typing import Annotated, Literal, Protocol, Self, runtime_checkable

from pydantic import AwareDatetime, BaseModel, Field, ValidationError

from byline.errors import BylineError
from byline.headlines.buzzwords import Buzzwords
from byline.headlines.settings import HeadlineSettings
from byline.posts import Post

_START_BYTES, _MOST_BYTES = 200, 50 * 10**6
_A_DAY = datetime(2000, 1, 1, tzinfo=UTC)
Words = Annotated[list[Annotated[str, Field(min_length=1, max_length=200)]], Field(max_length=1_000)]


@runtime_checkable
class Trends(Protocol):
    def words(self, community: str | None, at: datetime | None) -> Sequence[str]:
        """The community's own where it has any headlines, and else everyone's. Only what came before `at` counts."""


class RecentHeadlines:
    def __init__(self, posts: Sequence[Post], settings: HeadlineSettings) -> None:
        @cache
        def communities() -> frozenset[str | None]:
            return frozenset(post.community for post in posts if post.title)

        @cache
        def index(community: str | None, now: bool) -> Buzzwords:
            own = [post for post in posts if post.community == community] if community else posts
            if now and not any(post.time for post in own):
                own = [replace(post, time=_A_DAY) for post in own]
            return Buzzwords(own, settings)

        self._communities, self._index = communities, index

    def words(self, community: str | None, at: datetime | None) -> Sequence[str]:
        return self._index(community if community and community in self._communities() else None, at is None).at(at)


class SavedTrends(BaseModel):
    byline_trends: Literal[1] = 1  # The format's version. It comes first, and marks the file.
    until: AwareDatetime | None  # When the newest headline that they come from appeared.
    buzzwords: Words
    communities: dict[str, Words] = {}

    @classmethod
    def at_path(cls, path: Path) -> Self | None:
        """None where the path holds anything else."""
        if not path.is_file():
            return None
        from byline.sources.files import opening, read_file, to_text

        with opening(path), path.open("rb") as file:
            # A shell on Windows redirects in UTF-16.
            if (
                not file.read(_START_BYTES)
                .translate(None, b"\0\xff\xfe\xef\xbb\xbf \t\r\n")
                .startswith(b'{"byline_trends"')
            ):
                return None
        try:
            return cls.model_validate_json(to_text(read_file(path, _MOST_BYTES), str(path)))
        except ValidationError:
            raise BylineError(
                f"The trends in {path} are damaged, or from a newer Byline. Save them again with `byline trends`."
            ) from None

    def words(self, community: str | None, at: datetime | None) -> Sequence[str]:
        if at is not None and (self.until is None or at <= self.until):
            return []
        return self.communities.get(community or "", self.buzzwords)
