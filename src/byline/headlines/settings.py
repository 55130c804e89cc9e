"""MEBART's settings. The defaults are the laptop preset."""

from pydantic import Field, NonNegativeFloat, NonNegativeInt, PositiveInt

from byline.model.settings import Settings


class HeadlineSettings(Settings):
    # The length normalisation and coverage penalty of Wu et al. (2016).
    length_offset: NonNegativeFloat = 5.0
    coverage_weight: NonNegativeFloat = 0.2
    validate_every: PositiveInt | None = 200
    examples_per_corpus: PositiveInt | None = None

    style: bool = True
    style_tokens: int = Field(default=64, ge=8)
    pasted_headlines: NonNegativeInt = 3  # Earlier headlines that the encoder also reads as text.

    trends: bool = True
    trend_tokens: int = Field(default=48, ge=8)
    buzzword_count: PositiveInt = 24
    step_days: PositiveInt = 7
    least_recent_headlines: PositiveInt = 50
    tf_min: PositiveInt = 2
    tf_max: float = Field(default=0.2, gt=0, le=1)  # As a share of the earlier headlines.

    pretraining_epochs: NonNegativeInt = 1
    # How often training hides each input, so that the model also writes well without it.
    style_dropout: float = Field(default=0.15, ge=0, lt=1)
    trend_dropout: float = Field(default=0.5, ge=0, lt=1)
