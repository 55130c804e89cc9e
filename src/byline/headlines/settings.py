"""MEBART's settings. The defaults are the laptop preset."""

from pydantic import Field, NonNegativeFloat, NonNegativeInt, PositiveInt

from byline.model.settings import Settings


class HeadlineSettings(Settings):
    # The length normalisation and coverage penalty of Wu et al. (2016).
    length_offset: NonNegativeFloat = 5.0
    coverage_weight: NonNegativeFloat = 0.2
    beams_per_opening: PositiveInt | None = 2
    validate_every: PositiveInt | None = 200
    source_tokens: int = Field(default=288, ge=16)
    examples_per_corpus: PositiveInt | None = None
    least_support: float = Field(default=0.0, ge=0, le=1)  # The share of a training headline's words in its input.
    least_popularity: float = Field(default=0.0, ge=0, lt=1)  # A quantile of the likes in a post's community.

    style: bool = True
    style_tokens: int = Field(default=64, ge=8)
    pasted_headlines: NonNegativeInt = 3  # The newest headlines, which the encoder also reads as text.
    similar_headlines: NonNegativeInt = 2  # And those of the posts that are most like the draft.
    attention: bool = True  # A third vector, from all earlier headlines weighed by that likeness.
    habits: bool = True  # The model writes bare headlines, and rules add the author's habits.
    whole_draft: bool = True  # A long draft is condensed. Otherwise it is cut.

    trends: bool = True  # Buzzwords are found, and a headline that has one is preferred.
    trend_extractor: bool = False  # The network reads them too.
    trend_tokens: int = Field(default=48, ge=8)
    buzzword_count: PositiveInt = 24
    step_days: PositiveInt = 7
    least_recent_headlines: PositiveInt = 50
    tf_min: PositiveInt = 2
    tf_max: float = Field(default=0.2, gt=0, le=1)  # As a share of the earlier headlines.

    pretraining_epochs: NonNegativeInt = 0
    # How often training hides each input, so that the model also writes well without it.
    style_dropout: float = Field(default=0.15, ge=0, lt=1)
    trend_dropout: float = Field(default=0.5, ge=0, lt=1)

    @property
    def has_trend_extractor(self) -> bool:
        return self.trends and self.trend_extractor

    @property
    def reads_history(self) -> bool:
        return bool(self.style or self.pasted_headlines or self.similar_headlines or self.attention or self.habits)
