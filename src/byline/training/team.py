"""The processes that share a run under `accelerate launch` or `torchrun`. A lone process is a team of one."""

import os
from collections.abc import Iterable, Sequence
from functools import cache

import torch
from torch import Tensor, nn


class Team:
    def __init__(self) -> None:
        self.place, self.size, self._state = 0, 1, None
        if int(os.environ.get("WORLD_SIZE", 1)) > 1:
            from accelerate import PartialState

            # It also gives each process a GPU of its own.
            self._state = state = PartialState(cpu=not torch.cuda.is_available())
            self.place, self.size = state.process_index, state.num_processes

    @property
    def leads(self) -> bool:
        """Only the leader writes files."""
        return self.place == 0

    def total(self, values: Sequence[float]) -> list[float]:
        if self._state is None:
            return list(values)
        return self._summed(torch.tensor(values, dtype=torch.float64, device=self._state.device)).tolist()

    def leaders(self, value: float) -> float:
        """For whatever steers the run and may differ between processes, such as the time."""
        return self.total([value if self.leads else 0.0])[0]

    def add_gradients(self, parameters: Sequence[nn.Parameter]) -> None:
        """A parameter that no process used keeps no gradient, so that its optimiser passes it over."""
        if self._state is None:
            return
        uses = self.total([each.grad is not None for each in parameters])
        if used := [each for each, count in zip(parameters, uses, strict=True) if count]:
            flat = torch.cat([(torch.zeros_like(each) if each.grad is None else each.grad).flatten() for each in used])
            for each, summed in zip(used, self._summed(flat).split([each.numel() for each in used]), strict=True):
                each.grad = summed.view_as(each)

    @torch.no_grad()
    def follow_leader(self, tensors: Iterable[Tensor]) -> None:
        for tensor in tensors if self._state else ():
            tensor.copy_(self._summed(tensor * self.leads))

    def wait(self) -> None:
        self.total([0.0])

    @staticmethod
    def _summed(tensor: Tensor) -> Tensor:
        from accelerate.utils import reduce

        summed: Tensor = reduce(tensor, "sum")
        return summed


team = cache(Team)
