"""Helpers that keep padding out of every result."""

import torch
from torch import Tensor

# Low enough to vanish in a softmax, and still finite in float16.
IMPOSSIBLE = -1e4


def masked_softmax(scores: Tensor, mask: Tensor) -> Tensor:
    """Row softmax over real words. scores [B, W, W], mask [B, W] -> [B, W, W], padded rows zero."""
    return scores.float().masked_fill(~mask[:, None, :], IMPOSSIBLE).softmax(-1) * mask[:, :, None]


def take(values: Tensor, indices: Tensor) -> Tensor:
    """Each sentence's own rows. values [B, N, D], indices [B, K] -> [B, K, D]."""
    first_row = torch.arange(values.shape[0], device=values.device)[:, None] * values.shape[1]
    rows = values.flatten(0, 1).index_select(0, (indices + first_row).flatten())
    return rows.view(indices.shape[0], indices.shape[1], values.shape[2])


def shift(values: Tensor, steps: int) -> Tensor:
    """Row i becomes row i + steps, with zeros past the end. [B, W, D] -> [B, W, D]."""
    return torch.nn.functional.pad(values, (0, 0, 0, steps))[:, steps:]
