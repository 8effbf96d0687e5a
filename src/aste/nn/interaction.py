"""How the two channels exchange features: HFIM (eq 15-19), or the Mutual BiAffine it replaces."""

import torch
from torch import Tensor, nn

from aste.nn.graphs import GatedGraphConv, GCNConv, sad_pool
from aste.nn.masking import masked_softmax


def interaction_edges(nodes: Tensor, graph: Tensor, strongest: int) -> Tensor:
    """The branch's graph within and across channels, weighted by cosines rescaled to 0..1.

    nodes [B, 2W, D], graph [B, W, W] -> [B, 2W, 2W]. `strongest` edges a node are kept; 0 keeps all.
    """
    unit = nn.functional.normalize(nodes.float(), dim=-1)
    positions = torch.arange(nodes.shape[1], device=nodes.device)
    edges = graph.repeat(1, 2, 2) * (1 + unit @ unit.transpose(1, 2)) / 2 * (positions[:, None] != positions)
    if strongest:
        weakest_kept = nn.functional.pad(edges, (0, strongest)).topk(strongest).values[..., -1:]
        edges = edges * (edges >= weakest_kept)
    return edges


class HFIM(nn.Module):
    """One branch's pass: GCNConv, SADPool and GatedGraphConv over both channels as 2W nodes."""

    def __init__(self, width: int, strongest_edges: int) -> None:
        super().__init__()
        self.convolution = GCNConv(width)
        self.gated = GatedGraphConv(width)
        self.strongest_edges = strongest_edges

    def forward(self, channels: Tensor, graph: Tensor, attention: Tensor, mask: Tensor) -> Tensor:
        """channels [B, 2, W, D], graph and attention [B, W, W], mask [B, W] -> [B, W, D]

        Returns the first channel: eq 20 reads only one half of eq 18, so only that is computed.
        """
        nodes = channels.flatten(1, 2)  # Eq 15.
        edges = interaction_edges(nodes, graph, self.strongest_edges)
        convolved = (nodes + self.convolution(nodes, edges).relu()).view_as(channels)  # Eq 16.
        pooled = sad_pool(convolved, attention, mask)  # Eq 17.
        into_first = edges.unflatten(1, (2, -1))[:, 0]  # [B, W, 2W]
        return channels[:, 0] + self.gated(pooled.flatten(1, 2), into_first, pooled[:, 0]).relu()  # Eq 18.


class MutualBiAffine(nn.Module):
    """Each branch adds softmax(H W H_other') H_other."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.syntactic = nn.Linear(width, width, bias=False)
        self.semantic = nn.Linear(width, width, bias=False)

    def forward(self, syntactic: Tensor, semantic: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
        """Two of [B, W, D] and mask [B, W] -> two of [B, W, D]"""

        def attend(query: Tensor, other: Tensor) -> Tensor:
            return masked_softmax(query @ other.transpose(1, 2) * other.shape[-1] ** -0.5, mask) @ other

        return (
            syntactic + attend(self.syntactic(syntactic), semantic),
            semantic + attend(self.semantic(semantic), syntactic),
        )
