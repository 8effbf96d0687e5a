"""From the network's scores to triplets."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from aste.config import Calibration
from aste.contract import NO_ASPECT, Scores
from aste.features import Window
from aste.schema import SENTIMENTS, Span, Triplet


def logit(probabilities: ArrayLike) -> NDArray[np.float64]:
    # Closer to 0 or 1, float32 rounding would show in the calibrated score.
    clipped = np.clip(np.asarray(probabilities, np.float64), 1e-6, 1 - 1e-4)
    return np.log(clipped / (1 - clipped))


def calibrate(confidence: ArrayLike, calibration: Calibration) -> NDArray[np.float64]:
    return 1 / (1 + np.exp(-calibration.slope * logit(confidence) - calibration.intercept))


def decode(
    scores: Scores, windows: Sequence[Window], texts: Sequence[str], calibration: Calibration
) -> list[list[Triplet]]:
    """For each window, the pairs that reach the minimum score, with their likeliest sentiment."""
    spans = scores.aspect_probabilities[:, :, None] * scores.opinion_probabilities[:, None, :]
    confidence = scores.sentiments.max(-1) * np.sqrt(spans)  # [B, A, O]
    calibrated = calibrate(confidence, calibration)
    found: list[list[Triplet]] = [[] for _ in windows]
    for row, a, o in np.argwhere((calibrated >= calibration.min_score) & (confidence > 0)).tolist():
        window, text = windows[row], texts[row]
        aspect, opinion = scores.aspects[row, a].tolist(), scores.opinions[row, o].tolist()
        named = aspect[0] != NO_ASPECT
        edges = aspect + opinion if named else opinion
        if window.core[0] <= (min(edges) + max(edges)) / 2 < window.core[1]:
            found[row].append(
                Triplet(
                    _span(text, window, *aspect) if named else None,
                    _span(text, window, *opinion),
                    SENTIMENTS[int(scores.sentiments[row, a, o].argmax())],
                    round(float(calibrated[row, a, o]), 6),
                )
            )
    return found


def _span(text: str, window: Window, start: int, end: int) -> Span:
    offsets = window.sentence.offsets
    return Span.of(text, offsets[start][0], offsets[end - 1][1])


def best_of_overlapping(triplets: Iterable[Triplet]) -> tuple[Triplet, ...]:
    """Of triplets that overlap in both spans keep the best, and return them in reading order."""
    kept: list[Triplet] = []
    by_block: defaultdict[int, list[Triplet]] = defaultdict(list)  # Keeps a huge text linear.
    for triplet in sorted(triplets, key=lambda t: (-t.score, _position(t))):
        blocks = range(triplet.opinion.start // 64, triplet.opinion.end // 64 + 1)
        if not any(triplet.overlaps(rival) for block in blocks for rival in by_block[block]):
            kept.append(triplet)
            for block in blocks:
                by_block[block].append(triplet)
    return tuple(sorted(kept, key=_position))


def _position(triplet: Triplet) -> tuple[int, int, int, int]:
    aspect = triplet.aspect or triplet.opinion
    return aspect.start, triplet.opinion.start, aspect.end, triplet.opinion.end
