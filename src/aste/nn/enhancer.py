"""From the encoder's words to the enhanced words of eq 20: two channels, two branches, fusion."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from aste.config import NetworkSettings
from aste.nn.encoders import AttentionWeights, LSTMChannel
from aste.nn.graphs import GCN
from aste.nn.interaction import HFIM, MutualBiAffine
from aste.nn.syntax import ArcScorer, neighbour_arcs, syntactic_graph, tree_arcs


class Graphs(NamedTuple):
    """Each is [B, W, W], or None where its branch is off."""

    syntactic: Tensor | None = None
    semantic: Tensor | None = None
    arc_logits: Tensor | None = None


class Branch(nn.Module):
    """SynGCN or SemGCN, and the HFIM pass that follows it."""

    def __init__(self, settings: NetworkSettings) -> None:
        super().__init__()
        self.gcn = GCN(settings.graph_width, settings.graph_layers, settings.dropout)
        self.hfim = (
            HFIM(settings.graph_width, settings.hfim_edges) if settings.interaction == "hfim" else None
        )

    def forward(self, own: Tensor, other: Tensor, graph: Tensor, attention: Tensor, mask: Tensor) -> Tensor:
        """own and other channel [B, W, D], graph and attention [B, W, W], mask [B, W] -> [B, W, D]"""
        if self.hfim is None:
            return self.gcn(own[:, None], graph)[:, 0]
        return self.hfim(self.gcn(torch.stack([own, other], 1), graph), graph, attention, mask)


class Enhancer(nn.Module):
    def __init__(self, input_width: int, settings: NetworkSettings) -> None:
        super().__init__()
        width, heads = settings.graph_width, settings.attention_heads
        self.bert_channel = self.lstm_channel = self.arc_scorer = self.attention = self.biaffine = None
        if settings.channels != "lstm":
            resize = nn.Identity() if input_width == width else nn.Linear(input_width, width)
            self.bert_channel = nn.Sequential(resize, nn.LayerNorm(width))
        if settings.channels != "bert":
            self.lstm_channel = LSTMChannel(
                input_width, settings.lstm_width, width, heads, settings.lstm_dropout
            )
        if settings.syntactic and settings.syntax == "learned":
            self.arc_scorer = ArcScorer(input_width, width)
        # SADPool reads the attention even where the semantic branch is off.
        if settings.semantic or (settings.syntactic and settings.interaction == "hfim"):
            self.attention = AttentionWeights(width, heads)
        if settings.interaction == "biaffine":
            self.biaffine = MutualBiAffine(width)
        self.links_neighbours = settings.syntax == "neighbours"
        self.syntactic = Branch(settings) if settings.syntactic else None
        self.semantic = Branch(settings) if settings.semantic else None
        self.fusion = nn.Sequential(
            nn.LayerNorm(2 * width),
            nn.Linear(2 * width, width),
            nn.ReLU(),
            nn.Dropout(settings.dropout),
            nn.Linear(width, input_width),
        )
        # Starting small keeps the untrained modules from drowning the pretrained features.
        self.gate = nn.Parameter(torch.full((input_width,), 0.1))

    def forward(self, words: Tensor, heads: Tensor, mask: Tensor) -> tuple[Tensor, Graphs]:
        """words [B, W, D], heads and mask [B, W] -> enhanced words [B, W, D], and the graphs."""
        channels = [] if self.bert_channel is None else [self.bert_channel(words)]
        if self.lstm_channel is not None:
            channels.append(self.lstm_channel(words, mask))
        bert, lstm = channels[0], channels[-1]  # A lone channel feeds both branches.

        attention = tree = arc_logits = None
        if self.attention is not None:
            attention = self.attention(bert, mask).mean(1) * mask[:, :, None]  # Eq 2.
        syntactic, semantic = lstm, bert
        if self.syntactic is not None:
            if self.arc_scorer is not None:
                # Only trees teach the arc scorer, and it teaches the encoder nothing.
                arc_logits = self.arc_scorer(words.detach(), mask)
                arcs = arc_logits.detach().softmax(-1)
            else:
                arcs = neighbour_arcs(mask) if self.links_neighbours else tree_arcs(heads)
            tree = syntactic_graph(arcs, mask)
            syntactic = self.syntactic(lstm, bert, tree, attention, mask)
        if self.semantic is not None:
            semantic = self.semantic(bert, lstm, attention, attention, mask)
        if self.biaffine is not None:
            syntactic, semantic = self.biaffine(syntactic, semantic, mask)

        fused = self.fusion(torch.cat([syntactic, semantic], -1))  # Eq 20.
        graphs = Graphs(tree, None if self.semantic is None else attention, arc_logits)
        return words + self.gate * fused, graphs
