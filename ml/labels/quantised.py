"""Serving with 8-bit integers, which a processor with VNNI multiplies twice as fast as bfloat16."""

import torch
from torch import Tensor, nn

LARGEST, ZERO = 127, 128


class QuantisedLinear(nn.Module):
    """Each token has a scale of its own, so its result does not depend on what else is in the batch."""

    def __init__(self, linear: nn.Linear, dtype: torch.dtype) -> None:
        super().__init__()
        weights = linear.weight.detach()
        self.scales = weights.abs().amax(1).clamp(min=1e-9) / LARGEST
        self.packed = torch.ops.onednn.qlinear_prepack((weights / self.scales[:, None]).round().to(torch.int8), None)
        self.zero_points = torch.zeros(len(weights), dtype=torch.long)
        self.bias = torch.zeros(1, dtype=dtype) if linear.bias is None else linear.bias.detach().to(dtype)

    def forward(self, x: Tensor) -> Tensor:
        scale = x.abs().amax(-1, keepdim=True).clamp_(min=1e-6).div_(LARGEST - 1)  # one spare, for its own rounding
        signed = (x / scale).round_().to(torch.int8)
        integers = signed.view(torch.uint8).bitwise_xor_(ZERO)  # adds it, since signed ones take a slow path
        product = torch.ops.onednn.qlinear_pointwise(
            integers, 1.0, ZERO, self.packed, self.scales, self.zero_points, None, 1.0, 0, x.dtype, "none", [], ""
        )
        return torch.addcmul(self.bias, product, scale, out=product)


def quantise(module: nn.Module, dtype: torch.dtype) -> None:
    for name, child in module.named_children():
        if isinstance(child, nn.Linear):
            setattr(module, name, QuantisedLinear(child, dtype))
        else:
            quantise(child, dtype)
