"""The syntactic graph (eq 1), from a tree or from a learned arc scorer."""

import torch
from torch import Tensor, nn

from aste.nn.masking import IMPOSSIBLE


class ArcScorer(nn.Module):
    """Scores each word as the head of each other, so that inference needs no parser."""

    _REACH = 12

    def __init__(self, input_width: int, width: int) -> None:
        super().__init__()
        self.dependent = nn.Sequential(nn.Linear(input_width, width), nn.ReLU(), nn.Linear(width, width))
        self.head = nn.Sequential(nn.Linear(input_width, width), nn.ReLU())
        self.by_offset = nn.Sequential(nn.ReLU(), nn.Linear(width, 2 * self._REACH + 1))

    def forward(self, words: Tensor, mask: Tensor) -> Tensor:
        """words [B, W, D], mask [B, W] -> logits [B, W dependents, W heads]"""
        dependents, heads = self.dependent(words), self.head(words)
        positions = torch.arange(mask.shape[1], device=mask.device)
        offsets = (positions - positions[:, None]).clamp(-self._REACH, self._REACH) + self._REACH
        nearness = self.by_offset(dependents).gather(2, offsets.expand(mask.shape[0], -1, -1))
        scores = dependents @ heads.transpose(1, 2) * heads.shape[-1] ** -0.5 + nearness
        return scores.float().masked_fill(~mask[:, None, :], IMPOSSIBLE)


def tree_arcs(heads: Tensor) -> Tensor:
    """heads [B, W] -> [B, W, W], 1 from each word to its head."""
    return (heads[:, :, None] == torch.arange(heads.shape[1], device=heads.device)).float()


def neighbour_arcs(mask: Tensor) -> Tensor:
    """mask [B, W] -> [B, W, W], 1 from each word to the one before."""
    return tree_arcs(torch.arange(mask.shape[1], device=mask.device).expand_as(mask) - 1)


def syntactic_graph(arcs: Tensor, mask: Tensor) -> Tensor:
    """Eq 1, undirected and with self-loops. arcs [B, W, W], mask [B, W] -> [B, W, W]"""
    positions = torch.arange(mask.shape[1], device=mask.device)
    loops = (positions[:, None] == positions).float()
    return (arcs + arcs.transpose(1, 2) + loops).clamp(max=1) * (mask[:, :, None] & mask[:, None, :])
