"""D2E2S, assembled."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from transformers import PreTrainedModel

from aste.config import NetworkSettings
from aste.contract import PADDING
from aste.nn.dropout import use_thrifty_dropout
from aste.nn.encoders import WordEncoder
from aste.nn.enhancer import Enhancer, Graphs
from aste.nn.pairs import PairClassifier
from aste.nn.spans import ASPECT, OPINION, Candidates, SpanFilter, Spans


class Reading(NamedTuple):
    """Everything that the losses need from one pass."""

    mask: Tensor  # [B, W]
    graphs: Graphs
    spans: Spans
    aspects: Candidates
    opinions: Candidates
    pair_logits: Tensor  # [B, A, O, 4]
    pair_valid: Tensor  # [B, A, O]


class D2E2S(nn.Module):
    def __init__(self, transformer: PreTrainedModel, settings: NetworkSettings) -> None:
        super().__init__()
        self.encoder = WordEncoder(transformer)
        width = self.encoder.width
        self.enhancer = None if settings.heads_only else Enhancer(width, settings)
        self.dropout = nn.Dropout(settings.dropout)
        self.span_filter = SpanFilter(
            width, settings.span_width, settings.max_span_words, settings.span_boundaries, settings.dropout
        )
        self.pair_classifier = PairClassifier(
            width,
            self.span_filter.candidate_width,
            settings.pair_width,
            context=settings.pair_context,
            implicit_aspects=settings.implicit_aspects,
            dropout=settings.dropout,
        )
        use_thrifty_dropout(self)

    def read(
        self,
        pieces: Tensor,
        piece_mask: Tensor,
        piece_words: Tensor,
        heads: Tensor,
        gold: Tensor | None = None,
    ) -> Reading:
        """One pass over a `Batch`. In training, gold [B, S, 3] marks the spans that must be candidates."""
        mask = heads != PADDING
        words, summary = self.encoder(pieces, piece_mask, piece_words, mask)
        graphs = Graphs()
        if self.enhancer is not None:
            words, graphs = self.enhancer(words, heads, mask)
        words, summary = self.dropout(words), self.dropout(summary)
        spans = self.span_filter(words, summary, mask)
        aspects, opinions = (
            self.span_filter.select(spans, kind, words, mask, None if gold is None else gold[..., kind])
            for kind in (ASPECT, OPINION)
        )
        aspects = self.pair_classifier.with_no_aspect(aspects)
        logits = self.pair_classifier(words, summary, aspects, opinions)
        valid = aspects.valid[:, :, None] & opinions.valid[:, None]
        return Reading(mask, graphs, spans, aspects, opinions, logits, valid)

    def forward(
        self, pieces: Tensor, piece_mask: Tensor, piece_words: Tensor, heads: Tensor
    ) -> tuple[Tensor, ...]:
        """The fields of a `Batch` -> the fields of `Scores`."""
        reading = self.read(pieces, piece_mask, piece_words, heads)
        aspects, opinions = reading.aspects, reading.opinions
        return (
            torch.stack([aspects.start, aspects.end], -1),
            torch.stack([opinions.start, opinions.end], -1),
            aspects.probability,
            opinions.probability,
            reading.pair_logits.softmax(-1)[..., 1:] * reading.pair_valid[..., None],
        )
