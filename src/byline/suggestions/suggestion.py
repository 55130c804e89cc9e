"""What both jobs return."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Suggestion:
    text: str
    score: float  # Higher is better. It orders the suggestions of one call, and means nothing across calls.
    length: int  # As the platform counts; with no platform, in characters as a reader sees them.
    # For a bio, "topic_words" and "posts". For a headline, "earlier_headlines" and "buzzwords".
    evidence: dict[str, list[str]]
