"""What both jobs return."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Suggestion:
    text: str
    score: float  # Higher is better. It orders the suggestions of one call, and means nothing across calls.
    length: int  # As the platform counts; with no platform, in characters as a reader sees them.
    # For a bio, "interests", "topic_words" and "posts". For a headline, "earlier_headlines", "buzzwords" and "habits".
    # For both, "method": one of "model", "extractive" and "llm".
    evidence: dict[str, list[str]]
