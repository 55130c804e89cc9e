"""A run's state in one safetensors file, from which it continues exactly."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from pydantic import BaseModel
from safetensors import SafetensorError, safe_open
from safetensors.torch import save_file
from torch import Tensor
from torch.optim import Optimizer

from byline.errors import BylineError

Tensors = Mapping[str, Tensor]


class StageRecord(BaseModel):
    name: str
    metric: str
    steps: int = 0
    examples: int = 0
    seconds: float = 0.0
    best_score: float | None = None
    best_step: int = 0
    validation_items: int = 0
    finished: bool = False


class RunRecord(BaseModel):
    fingerprint: str  # Of the data and the settings.
    stages: list[StageRecord] = []


def save_checkpoint(path: Path, record: RunRecord, groups: Mapping[str, Tensors]) -> None:
    tensors = {
        f"{group}/{name}": tensor.detach().cpu().contiguous()
        for group, members in groups.items()
        for name, tensor in members.items()
    }
    partial = path.with_name(path.name + ".partial")
    try:
        save_file(tensors, partial, metadata={"record": record.model_dump_json()})
    except SafetensorError as error:
        partial.unlink(missing_ok=True)
        raise BylineError(
            f"{path} could not be written ({error}). Free some space and run the command again."
        ) from error
    partial.replace(path)


def load_checkpoint(path: Path, fingerprint: str) -> tuple[RunRecord, dict[str, dict[str, Tensor]]]:
    """The saved run, or a new one where there is no file."""
    if not path.exists():
        return RunRecord(fingerprint=fingerprint), {}
    groups: dict[str, dict[str, Tensor]] = {}
    try:
        with safe_open(path, framework="pt") as file:
            record = RunRecord.model_validate_json(file.metadata()["record"])
            for key in file.keys():  # noqa: SIM118
                group, _, name = key.partition("/")
                groups.setdefault(group, {})[name] = file.get_tensor(key).clone()
    except (SafetensorError, OSError, ValueError, KeyError, TypeError) as error:
        raise BylineError(f"The checkpoint {path} is damaged. Delete it to start again.") from error
    if record.fingerprint != fingerprint:
        raise BylineError(
            f"The checkpoint {path} is from a run with other data or settings. "
            "Repeat that run's command to resume it, or delete the file to start again."
        )
    return record, groups


def optimizer_tensors(optimizers: Sequence[Optimizer]) -> dict[str, Tensor]:
    return {
        f"{index}.{parameter}.{name}": value
        for index, optimizer in enumerate(optimizers)
        for parameter, state in optimizer.state_dict()["state"].items()
        for name, value in state.items()
    }


def restore_optimizers(optimizers: Sequence[Optimizer], tensors: Tensors) -> None:
    states: list[dict[int, dict[str, Any]]] = [{} for _ in optimizers]
    for key, value in tensors.items():
        index, parameter, name = key.split(".")
        states[int(index)].setdefault(int(parameter), {})[name] = value
    for optimizer, state in zip(optimizers, states, strict=True):
        optimizer.load_state_dict({"state": state, "param_groups": optimizer.state_dict()["param_groups"]})
