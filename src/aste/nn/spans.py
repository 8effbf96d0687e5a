"""The span filter (eq 21-23). Span s starts at word s // max_words and has s % max_words + 1 words."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from aste.nn.masking import IMPOSSIBLE, shift, take

NONE, ASPECT, OPINION = range(3)
_WIDTH_FEATURES = 24
_BASE_CANDIDATES, _WORDS_PER_CANDIDATE = 4, 4


class Spans(NamedTuple):
    pooled: Tensor  # [B, S, D]
    logits: Tensor  # [B, S, 3]
    valid: Tensor  # [B, S]


class Candidates(NamedTuple):
    """The spans that go on to be paired."""

    span: Tensor  # [B, K] index into the spans
    start: Tensor  # [B, K]
    end: Tensor  # [B, K] exclusive
    valid: Tensor  # [B, K]
    probability: Tensor  # [B, K]
    features: Tensor  # [B, K, candidate_width]


class SpanFilter(nn.Module):
    def __init__(
        self, input_width: int, width: int, max_words: int, boundaries: bool, dropout: float
    ) -> None:
        super().__init__()
        self.max_words = max_words
        self.candidate_width = input_width * (3 if boundaries else 1) + _WIDTH_FEATURES
        self.widths = nn.Embedding(max_words, _WIDTH_FEATURES)
        # The first layer over eq 22's concatenation, as a sum: parts that spans share are projected once.
        self.from_pooled = nn.Linear(input_width, width)
        self.from_width = nn.Linear(_WIDTH_FEATURES, width, bias=False)
        self.from_summary = nn.Linear(input_width, width, bias=False)
        self.from_boundaries = nn.Linear(input_width, 2 * width, bias=False) if boundaries else None
        self.activation = nn.Sequential(nn.ReLU(), nn.Dropout(dropout))
        self.classifier = nn.Linear(width, 3)
        with torch.no_grad():
            self.classifier.bias[NONE] += 4  # Nearly every span is neither aspect nor opinion.

    def forward(self, words: Tensor, summary: Tensor, mask: Tensor) -> Spans:
        """words [B, W, D], summary [B, D], mask [B, W]"""
        running = [words]
        for extra in range(1, self.max_words):
            running.append(torch.maximum(running[-1], shift(words, extra)))
        pooled = torch.stack(running, 2)  # Eq 21. [B, W, max_words, D]
        shared = self.from_width(self.widths.weight) + self.from_summary(summary)[:, None, None]
        hidden = self.from_pooled(pooled) + shared
        if self.from_boundaries is not None:
            first, last = self.from_boundaries(words).chunk(2, -1)
            hidden = (
                hidden + first[:, :, None] + torch.stack([shift(last, n) for n in range(self.max_words)], 2)
            )
        starts = torch.arange(mask.shape[1], device=mask.device)[:, None]
        valid = starts + torch.arange(self.max_words, device=mask.device) < mask.sum(1)[:, None, None]
        logits = self.classifier(self.activation(hidden)).float()  # Eq 23.
        return Spans(pooled.flatten(1, 2), logits.flatten(1, 2), valid.flatten(1))

    def select(self, spans: Spans, kind: int, words: Tensor, mask: Tensor, gold: Tensor | None) -> Candidates:
        """The likeliest spans of one kind, plus those that gold [B, S] marks.

        A sentence's own length sets how many, so that its batch does not matter.
        """
        log_probability = spans.logits.log_softmax(-1)[..., kind]  # [B, S]
        priority = log_probability.masked_fill(~spans.valid, IMPOSSIBLE)
        allowed = _BASE_CANDIDATES + mask.sum(1, keepdim=True) // _WORDS_PER_CANDIDATE  # [B, 1]
        count = _BASE_CANDIDATES + mask.shape[1] // _WORDS_PER_CANDIDATE
        if gold is not None:
            priority = priority.masked_fill(gold, 1)
            allowed = allowed + gold.sum(1, keepdim=True)
            count = min(int(allowed.max()), priority.shape[1])
        best, index = nn.functional.pad(priority, (0, _BASE_CANDIDATES), value=IMPOSSIBLE).topk(count)
        valid = (best > IMPOSSIBLE) & (torch.arange(count, device=mask.device) < allowed)
        index = index * valid
        start, extra = index // self.max_words, index % self.max_words
        parts = [take(spans.pooled, index), self.widths(extra)]
        if self.from_boundaries is not None:
            parts += [take(words, start), take(words, start + extra)]
        probability = log_probability.gather(1, index).exp()
        return Candidates(index, start, start + extra + 1, valid, probability, torch.cat(parts, -1))
