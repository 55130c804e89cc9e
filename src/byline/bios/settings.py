"""UTGED's settings. The defaults are the laptop preset."""

from typing import Literal

from pydantic import Field, NonNegativeFloat, NonNegativeInt, PositiveFloat, PositiveInt

from byline.model.settings import Settings

Guidance = Literal["lift", "gradient", "none"]


class BioSettings(Settings):
    dropout: float | None = Field(default=0.1, ge=0, lt=1)
    source_tokens: int = Field(default=384, ge=16)
    target_tokens: int = Field(default=48, ge=2)
    batch_size: PositiveInt = 8
    beams_per_opening: PositiveInt | None = 2

    # The corpus's filters.
    least_posts: PositiveInt = 1
    latest_posts: PositiveInt | None = None
    english_only: bool = False
    least_bio_tokens: PositiveInt = 1
    most_bio_tokens: PositiveInt | None = None
    least_similarity: float | None = Field(default=None, ge=-1, le=1)  # Between a bio and its `similar_posts`.
    similar_posts: PositiveInt = 30

    selection: bool = True
    sentence_encoder: str = "sentence-transformers/all-MiniLM-L6-v2"
    sentence_tokens: int = Field(default=64, ge=8)  # How much of a post it reads.
    redundancy_threshold: float = Field(default=0.8, gt=0, le=1)  # Algorithm 1's lambda.
    pool_size: PositiveInt = 200
    post_tokens: PositiveInt | None = 40  # None keeps each post whole.

    plan: bool = True  # Choose the interests first, and have the backbone word them in place of reading the posts.
    rating: bool = True  # The planner compares the candidates, and tells a main subject from a side one.
    planner_epochs: PositiveInt = 12

    topic_count: int = Field(default=100, ge=2)
    topic_hidden_size: PositiveInt = 200
    vocabulary_size: PositiveInt = 10_000
    least_accounts_per_word: PositiveInt = 5
    topic_epochs: NonNegativeInt = 100
    topic_learning_rate: PositiveFloat = 1e-4  # In joint training.
    topic_loss_weight: float = Field(default=0.01, ge=0, lt=1)  # Eq. 10's alpha.
    joint: bool = True
    prompt_length: NonNegativeInt = 7
    prompt_with_plan: bool = False  # A plan already says what the bio is about.

    guidance: Guidance = "lift"
    guide_words: NonNegativeInt = 30
    guide_with_own_words: bool = True
    guidance_lift: NonNegativeFloat = 2.0  # What a plausible topic word's logit gains.
    guidance_step: NonNegativeFloat = 0.08  # Eq. 9's alpha.
    guidance_gamma: NonNegativeFloat = 1.5
    guidance_iterations: PositiveInt = 1

    @property
    def prompt_vectors(self) -> int:
        return self.prompt_length if self.prompt_with_plan or not self.plan else 0

    @property
    def uses_topics(self) -> bool:
        """With a plan, guidance is to the plan's words."""
        return bool(self.prompt_vectors or (self.guide_words and not self.plan))
