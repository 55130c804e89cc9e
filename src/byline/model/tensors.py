"""Small tensor helpers that several models use."""

from collections.abc import Sequence

import torch
from torch import Tensor

LARGEST_INT8 = 127
_LEAST_SCALE = 1e-20


def best_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def padded(rows: Sequence[Sequence[int]], fill: int, device: torch.device) -> tuple[Tensor, Tensor]:
    """The rows as one tensor, [rows, longest], and a mask that is true where a value is real."""
    longest = max(map(len, rows))
    values = torch.tensor([[*row, *[fill] * (longest - len(row))] for row in rows], dtype=torch.long, device=device)
    lengths = torch.tensor([len(row) for row in rows], device=device)
    return values, torch.arange(longest, device=device) < lengths[:, None]


def stacked(texts: Sequence[Tensor], fill: float = 0.0) -> Tensor:
    """Tensors of [length, width] as one. The gradient of torch's pad_sequence copies the whole batch for each."""
    longest = max(map(len, texts))
    return torch.stack([torch.nn.functional.pad(text, (0, 0, 0, longest - len(text)), value=fill) for text in texts])


def rounded_rows(rows: Tensor, largest: int = LARGEST_INT8) -> tuple[Tensor, Tensor]:
    """The rows in 8 bits, and each one's scale."""
    peaks = torch.maximum(rows.amax(1, keepdim=True), -rows.amin(1, keepdim=True))
    scales = (peaks / largest).clamp_min(_LEAST_SCALE)
    return (rows / scales).round_().to(torch.int8), scales
