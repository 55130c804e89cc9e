"""The one training loop.

All randomness of an update is seeded from the run's seed and the numbers of the update and the micro-batch. A resumed
run therefore repeats an unbroken one, with no generator state to save, and several processes repeat a single one.
"""

import logging
import math
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from itertools import islice
from pathlib import Path
from random import Random
from typing import Any

import torch
from torch import Tensor, nn

from byline.errors import BylineError
from byline.model.frozen import mixed_precision
from byline.model.weights import assign, learned
from byline.progress import progress_bar
from byline.training.checkpoint import (
    StageRecord,
    load_checkpoint,
    optimizer_tensors,
    restore_optimizers,
    save_checkpoint,
)
from byline.training.stage import Stage, chunks
from byline.training.team import team

log = logging.getLogger(__name__)

SECONDS_BETWEEN_CHECKPOINTS = 15.0
_MOST_TIME_SAVING = 0.03
_VALIDATION_ITEMS_PER_MINUTE = 8
_MOST_GRADIENT_NORM = 1.0


class Trainer:
    """Runs stages in turn on one model, and continues from `checkpoint` where that file exists."""

    def __init__(self, model: nn.Module, checkpoint: Path, fingerprint: str, minutes: float | None) -> None:
        self.model, self._path, self._minutes = model, checkpoint, minutes
        self._tensors, self._team = learned(model), team()
        self.record, saved = load_checkpoint(checkpoint, fingerprint)
        self._best: dict[str, Tensor] = saved.get("best", {})
        self._saved_optimizers = saved.get("optimizers", {})
        self._next_save = 0.0
        steps = sum(stage.steps for stage in self.record.stages)
        if self._team.total([steps != self._team.leaders(steps)])[0]:
            raise BylineError(
                f"The processes see different checkpoints at {checkpoint}. Give -o a folder that all share."
            )
        if saved:
            assign(self._tensors, saved["model"])
            stage = self.record.stages[-1]
            log.info("Resuming from %s: %s, update %d.", checkpoint, stage.name, stage.steps)

    def run(self, stage: Stage[Any]) -> None:
        """Leaves the model in evaluation mode."""
        self.model.eval()
        record = next((record for record in self.record.stages if record.name == stage.name), None)
        if record is None:
            record = StageRecord(name=stage.name, metric=stage.metric, validation_items=self._validation_items(stage))
            self.record.stages.append(record)
        elif record.finished:
            return
        else:
            restore_optimizers(stage.optimizers, self._saved_optimizers)
        with _training_only(self.model, stage):
            self._train(stage, record)
        if self._best:
            assign(self._tensors, self._best)
        record.finished, self._best = True, {}
        self.model.eval()
        self._save([])

    def _train(self, stage: Stage[Any], record: StageRecord) -> None:
        spent_before = sum(other.seconds for other in self.record.stages if other is not record)
        allowed = (
            math.inf if self._minutes is None else max(1e-9, (60 * self._minutes - spent_before) * stage.time_share)
        )
        started = time.monotonic() - record.seconds
        every = stage.settings.validate_every or stage.steps_per_epoch

        def share_done() -> float:
            record.seconds = self._team.leaders(time.monotonic() - started)
            return min(1.0, max(record.steps / stage.steps, record.seconds / allowed))

        with progress_bar(stage.name) as show:
            while not record.steps or share_done() < 1:
                loss = self.update(stage, record, share_done() if record.steps else 0.0, started + allowed)
                if record.steps % every == 0:
                    self._validate(stage, record)
                show(share_done(), f"update {record.steps}, loss {loss:.3f}")
                if time.monotonic() >= self._next_save:
                    self._save(stage.optimizers)
            if record.steps % every:
                self._validate(stage, record)
            share_done()

    def update(
        self, stage: Stage[Any], record: StageRecord, share_done: float = 0, deadline: float = math.inf
    ) -> float:
        """Make the stage's next update, and return its loss."""
        settings = stage.settings
        epoch, place = divmod(record.steps, stage.steps_per_epoch)
        order = _shuffled(len(stage.examples), f"{settings.seed} {stage.name} epoch {epoch}")
        # Equal batches, since batch normalisation cannot learn from a last one of a single example.
        batch = sorted((stage.examples[row] for row in order[place :: stage.steps_per_epoch]), key=stage.length)
        loss, seen = self._team.total(self._backward(stage, batch, record.steps, deadline))
        self._team.add_gradients([each for each in self.model.parameters() if each.requires_grad])
        # A stage that updates running statistics has one micro-batch, which is the leader's.
        self._team.follow_leader(each for each in self._tensors.values() if not isinstance(each, nn.Parameter))
        record.examples += round(seen)
        if not math.isfinite(loss):
            raise BylineError(
                f"Training diverged at update {record.steps + 1}. "
                f"Delete {self._path}, and train with a lower rate (--set learning_rate=1e-4)."
            )
        record.steps += 1
        for optimizer in stage.optimizers:
            for group in optimizer.param_groups:
                group["lr"] = optimizer.defaults["lr"] * stage.rate_factor(record.steps, share_done)
                nn.utils.clip_grad_norm_(group["params"], _MOST_GRADIENT_NORM)
            optimizer.step()
            optimizer.zero_grad()
        return loss / seen

    def _backward(self, stage: Stage[Any], batch: Sequence[Any], step: int, deadline: float) -> tuple[float, int]:
        """The gradients of this process's micro-batches. Returns their summed loss and their number of examples."""
        self.model.train()
        total, seen, parts = 0.0, 0, enumerate(chunks(batch, stage.settings.micro_batch_size))
        for number, part in islice(parts, self._team.place, None, self._team.size):
            random = Random(f"{stage.settings.seed} {stage.name} update {step}" + f" part {number}" * bool(number))
            torch.manual_seed(random.getrandbits(63))
            with mixed_precision(next(self.model.parameters()).device):
                loss = stage.loss(part, random)
            (loss * len(part) / len(batch)).backward()
            total, seen = total + loss.item() * len(part), seen + len(part)
            if time.monotonic() > deadline:
                break
        return total, seen

    def _validation_items(self, stage: Stage[Any]) -> int:
        """Fewer in a short run, which validation would otherwise fill."""
        count = min(len(stage.validation), stage.settings.validation_items or len(stage.validation))
        return count if self._minutes is None else min(count, math.ceil(self._minutes * _VALIDATION_ITEMS_PER_MINUTE))

    def _validate(self, stage: Stage[Any], record: StageRecord) -> None:
        if stage.score is None or not record.validation_items:
            return
        self.model.eval()
        rows = _shuffled(len(stage.validation), "validation")[: record.validation_items]
        with torch.no_grad():
            score = self._team.leaders(stage.score(sorted((stage.validation[row] for row in rows), key=stage.length)))
        log.info(
            "%s, update %d: %s %.2f on %d validation items", stage.name, record.steps, stage.metric, score, len(rows)
        )
        if record.best_score is None or score >= record.best_score:
            record.best_score, record.best_step = score, record.steps
            self._best = {name: tensor.detach().to("cpu", copy=True) for name, tensor in self._tensors.items()}

    def _save(self, optimizers: Sequence[torch.optim.Optimizer]) -> None:
        if not self._team.leads:
            return
        started = time.monotonic()
        groups = {"model": self._tensors, "best": self._best, "optimizers": optimizer_tensors(optimizers)}
        save_checkpoint(self._path, self.record, groups)
        self._next_save = started + max(SECONDS_BETWEEN_CHECKPOINTS, (time.monotonic() - started) / _MOST_TIME_SAVING)


@lru_cache(maxsize=2)
def _shuffled(count: int, seed: str) -> list[int]:
    return Random(seed).sample(range(count), count)


@contextmanager
def _training_only(model: nn.Module, stage: Stage[Any]) -> Iterator[None]:
    trained = {id(p) for optimizer in stage.optimizers for group in optimizer.param_groups for p in group["params"]}
    frozen = [parameter for parameter in model.parameters() if parameter.requires_grad and id(parameter) not in trained]
    for parameter in frozen:
        parameter.requires_grad_(False)
    try:
        yield
    finally:
        for parameter in frozen:
            parameter.requires_grad_(True)
