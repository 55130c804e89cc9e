"""The settings that both jobs have. The defaults are the laptop preset."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field, NonNegativeFloat, NonNegativeInt, PositiveFloat, PositiveInt

Job = Literal["bio", "headline"]
Precision = Literal["int8", "float32"]


class Settings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    backbone: str = "facebook/bart-base"
    lora_rank: NonNegativeInt = 16  # 0 trains every weight.
    dropout: float | None = Field(default=0.0, ge=0, lt=1)  # None keeps the backbone's own rates.
    source_tokens: int = Field(default=256, ge=16)
    target_tokens: int = Field(default=32, ge=2)

    beams: PositiveInt = 4
    # A finished hypothesis's log-probability is divided by ((offset + length) / (offset + 1)) ** power.
    length_offset: NonNegativeFloat = 0.0
    length_power: float = 1.0
    coverage_weight: NonNegativeFloat = 0.0
    # How many beams may start with the same two tokens. With None, they often differ only in their last words.
    beams_per_opening: PositiveInt | None = None

    validation_share: float = Field(default=0.1, ge=0, lt=0.5)
    test_share: float = Field(default=0.1, ge=0, lt=0.5)
    training_examples: PositiveInt | None = None  # A seeded sample of the training split's posts or accounts.

    seed: NonNegativeInt = 0
    epochs: PositiveInt = 5
    batch_size: PositiveInt = 16  # Examples in one update.
    micro_batch_size: PositiveInt = 8  # Examples in memory at once.
    learning_rate: PositiveFloat = 5e-4
    schedule: Literal["linear", "constant", "inverse-sqrt"] = "linear"
    warmup_steps: NonNegativeInt = 20
    weight_decay: NonNegativeFloat = 0.0
    validate_every: PositiveInt | None = None  # In updates; None is once an epoch.
    validation_items: PositiveInt | None = 128  # None is all of them.

    @property
    def shares(self) -> tuple[float, float]:
        return self.validation_share, self.test_share
