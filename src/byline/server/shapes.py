"""What the API takes and gives. No field is a path or a model's name."""

from typing import Annotated, Any

from pydantic import AliasChoices, BaseModel, BeforeValidator, ConfigDict, Field

from byline.insights import Similarity
from byline.orders import MOST_SUGGESTIONS
from byline.posts import Post
from byline.suggestions.suggestion import Suggestion
from byline.suggestions.wishes import MOST_AVOID
from byline.text.platforms import PLATFORMS

MOST_POSTS = 10_000
Name = Annotated[str, Field(max_length=1_000)]
Time = Annotated[
    str, Field(max_length=40, description="ISO 8601. With no zone, UTC.", examples=["2026-03-31T14:00:00Z"])
]
Subjects = Name | Annotated[list[Name], Field(max_length=MOST_AVOID)] | None


class Strict(BaseModel):
    # An unknown field may mark a post as private, so it is refused and not passed over.
    model_config = ConfigDict(extra="forbid", strict=True)


class SentPost(Strict):
    text: str = Field("", validation_alias=AliasChoices("text", "body", "content"))
    title: str | None = Field(None, validation_alias=AliasChoices("title", "headline"))
    time: Time | None = Field(None, validation_alias=AliasChoices("time", "created_at"))
    likes: int | None = Field(None, ge=-(10**12), le=10**12, validation_alias=AliasChoices("likes", "score"))
    id: Name | int | None = None
    author: Name | None = None
    community: Name | None = None

    def post(self) -> Post:
        fields: dict[str, Any] = dict(self) | {"id": None if self.id is None else str(self.id)}
        return Post(**fields)


def _strings_as(field: str) -> BeforeValidator:
    """So that a mistake in a post gets one message, and not a second for its being no string."""
    return BeforeValidator(lambda sent: {field: sent} if isinstance(sent, str) else sent, SentPost | str)


Texts = Annotated[list[Annotated[SentPost, _strings_as("text")]], Field(max_length=MOST_POSTS)]
Titles = Annotated[list[Annotated[SentPost, _strings_as("title")]], Field(max_length=MOST_POSTS)]


class Asked(Strict):
    author: Name | None = Field(None, description="Whose posts to read, where they are by several authors.")
    platform: Name | None = Field(None, description=f"One of: {', '.join(PLATFORMS)}.", examples=["x"])
    n: int = Field(5, ge=1, le=MOST_SUGGESTIONS)
    focus: Subjects = Field(None, description="Words or interests to name.")
    avoid: Subjects = Field(None, description="Words or interests to leave out.")


class BioRequest(Asked):
    posts: Texts = Field(description="A bare string is a post's text.")


class HeadlineRequest(Asked):
    draft: str
    history: Titles | None = Field(None, description="The author's earlier posts. A bare string is a title.")
    trends: Titles | None = Field(None, description="Anyone's recent posts, in place of the server's trends.")
    at: Time | None = None


class ReportRequest(Strict):
    posts: Texts
    author: Name | None = None
    similarity: Similarity = "jaccard"


class Suggestions(BaseModel):
    suggestions: list[Suggestion]


class Reading(BaseModel):
    posts: list[dict[str, Any]] = Field(
        description="The newest that fit in a request. None until one author is chosen."
    )
    read: int
    left_out: dict[str, int] = Field(description="How many rows were left out, by the reason.")
    authors: dict[str, int] = Field(description="Up to 1,000 of the busiest, with their numbers of posts.")
    note: str


class Limits(BaseModel):
    bio: int | None
    headline: int | None


class Problem(BaseModel):
    detail: str = Field(description="The cause and the remedy.")


def posts_of(sent: list[SentPost] | None) -> list[Post] | None:
    return None if sent is None else [each.post() for each in sent]
