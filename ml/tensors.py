"""Padding, and reductions that ignore it."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor


def padded(rows: Sequence[Sequence[int]], device: torch.device, width: int | None = None) -> tuple[Tensor, Tensor]:
    """Ids padded with zeros, and a mask of the real ones. Never narrower than one column."""
    width = width or max(1, max(map(len, rows), default=0))
    ids = np.zeros((len(rows), width), dtype=np.int64)
    for target, row in zip(ids, rows, strict=True):
        target[: len(row)] = row[:width]
    lengths = torch.tensor([len(row) for row in rows], device=device)
    return torch.from_numpy(ids).to(device), torch.arange(width, device=device) < lengths[:, None]


def masked_softmax(scores: Tensor, mask: Tensor, dim: int) -> Tensor:
    """Zeros, not NaN, where everything is masked."""
    return scores.masked_fill(~mask, torch.finfo(scores.dtype).min).softmax(dim) * mask


def masked_mean(values: Tensor, mask: Tensor) -> Tensor:
    return (values * mask[..., None]).sum(-2) / mask.sum(-1, keepdim=True).clamp(min=1)
