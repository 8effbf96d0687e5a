"""The terms of eq 28, and the loss of the learned arc scorer."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from aste.contract import NO_ASPECT, PADDING
from aste.nn.masking import IMPOSSIBLE
from aste.nn.network import Reading
from aste.nn.spans import NONE, OPINION

_LENIENCE = 0.85  # Short of 1, since nothing else shows that a sentence can be free of opinion.


class Targets(NamedTuple):
    """Labels are probabilities: 1 for gold, and a teacher's score in distillation."""

    spans: Tensor  # [B, S, 3]
    aspects: Tensor  # [B, T] each triplet's span, or NO_ASPECT
    opinions: Tensor  # [B, T]
    sentiments: Tensor  # [B, T, 3], all 0 for padding
    labels_implicit: Tensor  # [B]
    heads: Tensor  # [B, W], PADDING where no tree is known


def span_loss(reading: Reading, targets: Targets) -> Tensor:
    """Eq 24, for the average sentence."""
    log_probabilities = reading.spans.logits.log_softmax(-1)
    entropy = -(targets.spans * log_probabilities).sum(-1)  # [B, S]
    if (reading.aspects.span == NO_ASPECT).any():
        # Where implicit aspects were not labelled, a text without triplets may be "Love it!".
        unsure = ~targets.labels_implicit & (targets.sentiments.sum((1, 2)) == 0)  # [B]
        lenient = -log_probabilities[..., [NONE, OPINION]].logsumexp(-1)
        entropy = entropy.lerp(lenient, _LENIENCE * unsure[:, None])
    return (entropy * reading.spans.valid).sum(1).mean()


def triplet_loss(reading: Reading, targets: Targets) -> Tensor:
    """Eq 27, for the average sentence."""
    is_aspect = reading.aspects.span[:, :, None] == targets.aspects[:, None]  # [B, A, T]
    is_opinion = reading.opinions.span[:, :, None] == targets.opinions[:, None]  # [B, O, T]
    is_pair = is_aspect[:, :, None] & is_opinion[:, None]  # [B, A, O, T]
    sentiments = (is_pair[..., None] * targets.sentiments[:, None, None]).sum(3)  # [B, A, O, 3]
    total = sentiments.sum(-1, keepdim=True)
    wanted = torch.cat([(1 - total).clamp(min=0), sentiments / total.clamp(min=1)], -1)
    labelled = (reading.aspects.span != NO_ASPECT) | targets.labels_implicit[:, None]  # [B, A]
    entropy = -(wanted * reading.pair_logits.log_softmax(-1)).sum(-1)
    return (entropy * (reading.pair_valid & labelled[:, :, None])).sum((1, 2)).mean()


def separation_loss(syntactic: Tensor, semantic: Tensor, mask: Tensor, *, as_printed: bool) -> Tensor:
    """Eq 3-5: log(1 + 1 / symmetric KL) between the rows of two graphs [B, W, W]; mask [B, W].

    As printed, the rows are summed, and the attention goes through a second softmax. That one
    flattens it, so the loss never lets go until each word attends to a single other.
    """
    padded = ~mask[:, None, :]
    log_syntactic = syntactic.masked_fill(padded, IMPOSSIBLE).log_softmax(-1)
    scores = semantic if as_printed else (semantic + 1e-9).log()
    log_semantic = scores.masked_fill(padded, IMPOSSIBLE).log_softmax(-1)
    divergence = ((log_syntactic.exp() - log_semantic.exp()) * (log_syntactic - log_semantic)).sum(-1)
    rows = torch.log1p(1 / (divergence + 1e-4)) * mask  # [B, W]
    return rows.sum(1).mean() if as_printed else rows.sum() / mask.sum()


def arc_loss(logits: Tensor, heads: Tensor) -> Tensor:
    """Cross-entropy of logits [B, W, W] against a parser's heads [B, W], for the average word."""
    return nn.functional.cross_entropy(logits.flatten(0, 1), heads.flatten(), ignore_index=PADDING)


def total_loss(reading: Reading, targets: Targets, alpha: float, *, separation_as_printed: bool) -> Tensor:
    """Eq 28."""
    loss = span_loss(reading, targets) + triplet_loss(reading, targets)
    syntactic, semantic, arc_logits = reading.graphs
    if alpha and syntactic is not None and semantic is not None:
        loss = loss + alpha * separation_loss(
            syntactic, semantic, reading.mask, as_printed=separation_as_printed
        )
    if arc_logits is not None and (targets.heads != PADDING).any():
        loss = loss + arc_loss(arc_logits, targets.heads)
    return loss
