"""Dropout that is cheap on a CPU, where drawing a random number for each value takes a tenth of a step."""

import torch
from torch import Tensor, nn


class ThriftyDropout(nn.Dropout):
    """Splits each 64-bit draw into four."""

    def forward(self, values: Tensor) -> Tensor:
        if not self.training or not 0 < self.p < 1 or values.device.type != "cpu":
            return super().forward(values)
        draws = torch.empty(-(-values.numel() // 4), dtype=torch.int64).random_(-(2**63), None)
        uniform = draws.view(torch.int16)[: values.numel()].view(values.shape)
        keep = uniform >= round(self.p * (2**16 - 1)) - 2**15
        return values * keep.view(torch.uint8).to(values.dtype) * (1 / (1 - self.p))


def use_thrifty_dropout(network: nn.Module) -> None:
    for parent in list(network.modules()):
        for name, child in parent.named_children():
            if type(child) is nn.Dropout:
                setattr(parent, name, ThriftyDropout(child.p))
