"""The sentiment classifier (eq 25 and 26) over every pair of an aspect and an opinion candidate."""

import torch
from torch import Tensor, nn

from aste.contract import NO_ASPECT
from aste.nn.masking import shift, take
from aste.nn.spans import Candidates

_LEVELS = 7  # Ranges of up to 2 ** 7 words, the longest window.
_GAP_EDGES = (0, 1, 2, 3, 4, 6, 8, 12, 16, 24)


def range_max(words: Tensor, start: Tensor, end: Tensor) -> Tensor:
    """The maximum over each range of words, 0 for an empty one, without a ranges x words tensor.

    Any range is the union of two runs whose length is a power of two.
    words [B, W, D], start and end [B, N] -> [B, N, D]
    """
    runs = [words]
    for level in range(_LEVELS - 1):
        runs.append(torch.maximum(runs[-1], shift(runs[-1], 2**level)))
    table = torch.cat(runs, 1)  # [B, levels * W, D]
    filled = end > start
    sizes = 2 ** torch.arange(_LEVELS, device=words.device)
    levels = ((end - start)[..., None] >= sizes[1:]).sum(-1)
    base = levels * words.shape[1]
    left, right = (base + start) * filled, (base + end - sizes[levels]) * filled
    return torch.maximum(take(table, left), take(table, right)) * filled[..., None]


class PairClassifier(nn.Module):
    """Classes: none, then `SENTIMENTS`."""

    def __init__(
        self,
        input_width: int,
        candidate_width: int,
        width: int,
        *,
        context: bool,
        implicit_aspects: bool,
        dropout: float,
    ) -> None:
        super().__init__()
        self.no_aspect = nn.Parameter(torch.randn(candidate_width) * 0.1) if implicit_aspects else None
        # The first layer over eq 25's concatenation, as a sum: each span is projected once.
        self.from_aspect = nn.Linear(candidate_width, width)
        self.from_opinion = nn.Linear(candidate_width, width, bias=False)
        self.from_summary = nn.Linear(input_width, width, bias=False)
        self.from_gap = nn.Embedding(2 * (len(_GAP_EDGES) + 1), width)
        nn.init.normal_(self.from_gap.weight, std=0.1)
        self.context = _PairContext(input_width, width) if context else None
        self.classifier = nn.Sequential(nn.ReLU(), nn.Dropout(dropout), nn.Linear(width, 4))

    def with_no_aspect(self, aspects: Candidates) -> Candidates:
        """Put the candidate for opinions without a named aspect first, if this model has one."""
        if self.no_aspect is None:
            return aspects
        nowhere = torch.full_like(aspects.span[:, :1], NO_ASPECT)
        certain = torch.ones_like(aspects.probability[:, :1])
        features = self.no_aspect.expand(nowhere.shape[0], 1, -1)
        extra = Candidates(nowhere, nowhere, nowhere, certain > 0, certain, features)
        return Candidates(*(torch.cat(parts, 1) for parts in zip(extra, aspects, strict=True)))

    def forward(self, words: Tensor, summary: Tensor, aspects: Candidates, opinions: Candidates) -> Tensor:
        """words [B, W, D], summary [B, D] -> logits [B, A, O, 4]"""
        aspect, opinion = self.from_aspect(aspects.features), self.from_opinion(opinions.features)
        # The words between the spans; for "no aspect", those before the opinion. [B, A, O]
        gap_start = torch.minimum(aspects.end[:, :, None], opinions.end[:, None]).clamp(min=0)
        gap_end = torch.maximum(aspects.start[:, :, None], opinions.start[:, None])
        distance = ((gap_end - gap_start)[..., None] >= torch.tensor(_GAP_EDGES, device=words.device)).sum(-1)
        gap = self.from_gap(2 * distance + (aspects.start[:, :, None] < opinions.start[:, None]).long())
        hidden = (aspect + self.from_summary(summary)[:, None])[:, :, None] + opinion[:, None] + gap
        if self.context is not None:
            hidden = hidden + self.context(words, aspect, opinion, gap_start, gap_end)
        return self.classifier(hidden).float()


class _PairContext(nn.Module):
    """What eq 25 lacks: the pooled words between the spans, and the product of the two spans."""

    def __init__(self, input_width: int, width: int) -> None:
        super().__init__()
        narrow = max(1, width // 2)
        self.word = nn.Linear(input_width, narrow)
        self.aspect = nn.Linear(width, narrow)
        self.opinion = nn.Linear(width, narrow)
        self.output = nn.Linear(2 * narrow, width, bias=False)

    def forward(self, words: Tensor, aspect: Tensor, opinion: Tensor, start: Tensor, end: Tensor) -> Tensor:
        """words [B, W, D], aspect [B, A, width], opinion [B, O, width], gaps [B, A, O] -> [B, A, O, width]"""
        product = self.aspect(aspect).tanh()[:, :, None] * self.opinion(opinion).tanh()[:, None]
        between = range_max(self.word(words), start.flatten(1), end.flatten(1)).view_as(product)
        return self.output(torch.cat([between, product], -1))
