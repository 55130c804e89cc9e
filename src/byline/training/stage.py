"""What the training loop needs to know about one stage of training."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from random import Random

from torch import Tensor, nn
from torch.optim import AdamW, Optimizer

from byline.model.settings import Settings


@dataclass(frozen=True)
class Stage[Example]:
    name: str
    settings: Settings  # Its epochs, batch sizes, schedule and validation.
    optimizers: Sequence[Optimizer]  # Every parameter that they do not hold is frozen.
    examples: Sequence[Example]
    loss: Callable[[Sequence[Example], Random], Tensor]
    # The stage ends on its best-scoring weights or, with nothing to validate on, on its last.
    validation: Sequence[Example] = ()
    score: Callable[[Sequence[Example]], float] | None = None
    metric: str = ""
    length: Callable[[Example], int] = lambda _: 0  # Examples of like length share a micro-batch.
    time_share: float = 1.0  # Of the minutes that remain.

    @property
    def steps_per_epoch(self) -> int:
        return -(-len(self.examples) // self.settings.batch_size)

    @property
    def steps(self) -> int:
        return self.settings.epochs * self.steps_per_epoch

    def rate_factor(self, step: int, share_done: float) -> float:
        """The multiple of the learning rate for update `step`, counted from 1."""
        warmup = max(1, self.settings.warmup_steps)
        if self.settings.schedule == "inverse-sqrt":
            return float(min(step**-0.5, step * warmup**-1.5))
        return min(1.0, step / warmup) * (1 - share_done if self.settings.schedule == "linear" else 1.0)


def adamw(parameters: Iterable[nn.Parameter], settings: Settings) -> Optimizer:
    trainable = [parameter for parameter in parameters if parameter.requires_grad]
    return AdamW(trainable, lr=settings.learning_rate, weight_decay=settings.weight_decay, fused=True)


def chunks[Example](examples: Sequence[Example], size: int) -> Iterator[Sequence[Example]]:
    return (examples[start : start + size] for start in range(0, len(examples), size))
