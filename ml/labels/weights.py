"""A label model's weights on disk: int8 changes to the backbone's matrices, and the rest in half precision."""

from collections.abc import Mapping

import torch
from torch import Tensor

BACKBONE_PREFIX = "encoder.backbone."
SCALE_SUFFIX = ":scale"


def compress(trained: Mapping[str, Tensor], bare: Mapping[str, Tensor]) -> dict[str, Tensor]:
    stored = {}
    for name, weights in trained.items():
        if not name.startswith(BACKBONE_PREFIX):
            stored[name] = weights.cpu().half().contiguous()
            continue
        change = weights.cpu() - bare[name.removeprefix(BACKBONE_PREFIX)]
        if not change.any():
            continue
        if change.dim() == 1:
            stored[name] = change.half()
        else:
            scale = change.abs().amax(1, keepdim=True).clamp(min=1e-12) / 127
            stored[name], stored[name + SCALE_SUFFIX] = (change / scale).round().to(torch.int8), scale
    return stored


def expand(stored: Mapping[str, Tensor], untrained: Mapping[str, Tensor]) -> dict[str, Tensor]:
    """The whole state of a network, from the stored tensors and its state on a bare backbone."""
    state = {}
    for name, weights in untrained.items():
        if not name.startswith(BACKBONE_PREFIX):
            state[name] = stored[name].float()
        elif name in stored:
            state[name] = weights + stored[name].float() * stored.get(name + SCALE_SUFFIX, 1.0)
        else:
            state[name] = weights
    return state
