"""Graph layers as dense masked products. `edges[b, i, j]` weighs the message from node j to node i."""

import torch
from torch import Tensor, nn


class GCN(nn.Module):
    """SynGCN and SemGCN (eq 14): each layer adds ReLU(mean of the neighbours times W)."""

    def __init__(self, width: int, layers: int, dropout: float) -> None:
        super().__init__()
        self.layers = nn.ModuleList(nn.Linear(width, width) for _ in range(layers))
        self.dropout = nn.Dropout(dropout)

    def forward(self, channels: Tensor, edges: Tensor) -> Tensor:
        """channels [B, C, W, D], edges [B, W, W] -> [B, C, W, D]"""
        mean = (edges / edges.sum(-1, keepdim=True).clamp(min=1e-6))[:, None]
        for layer in self.layers:
            channels = channels + self.dropout(layer(mean @ channels).relu())
        return channels


class GCNConv(nn.Module):
    """Eq 9: D^-1/2 (A + I) D^-1/2 H Theta."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.theta = nn.Linear(width, width, bias=False)
        self.bias = nn.Parameter(torch.zeros(width))

    def forward(self, nodes: Tensor, edges: Tensor) -> Tensor:
        """nodes [B, N, D], edges [B, N, N] without self-loops -> [B, N, D]"""
        scale = (edges.sum(-1, keepdim=True) + 1).rsqrt()  # [B, N, 1]
        messages = self.theta(nodes) * scale
        return (edges @ messages + messages) * scale + self.bias


class GatedGraphConv(nn.Module):
    """Eq 11 and 12: m_i = sum_j e_ji Theta h_j, then h_i = GRU(m_i, h_i)."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.theta = nn.Linear(width, width, bias=False)
        self.from_message = nn.Linear(width, 3 * width)
        self.from_state = nn.Linear(width, 3 * width)

    def forward(self, nodes: Tensor, edges: Tensor, receivers: Tensor) -> Tensor:
        """nodes [B, N, D], edges [B, M, N] into the receivers [B, M, D] -> [B, M, D]"""
        reset_m, update_m, new_m = self.from_message(self.theta(edges @ nodes)).chunk(3, -1)
        reset_h, update_h, new_h = self.from_state(receivers).chunk(3, -1)
        new = (new_m + (reset_m + reset_h).sigmoid() * new_h).tanh()
        return new + (update_m + update_h).sigmoid() * (receivers - new)


def sad_pool(channels: Tensor, attention: Tensor, mask: Tensor) -> Tensor:
    """Eq 6 and 7: ReLU(H (1 + mean + max)) of the attention that each word receives.

    channels [B, C, W, D], attention [B, W, W] with padded rows zero, mask [B, W] -> [B, C, W, D]
    """
    received = attention.sum(1) / mask.sum(1, keepdim=True) + attention.amax(1)  # [B, W]
    return (channels * (1 + received)[:, None, :, None]).relu()
