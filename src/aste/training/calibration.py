"""Scores as probabilities, and the threshold, both fitted on dev data."""

from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from aste.config import Calibration
from aste.decoding import calibrate, logit
from aste.metrics.scoring import Comparison, Counts, outcomes

# Validation keeps every plausible triplet, so that any threshold can be tried afterwards.
UNCALIBRATED = Calibration(min_score=0.02)
_THRESHOLDS = np.round(np.arange(0.1, 0.805, 0.01), 2)
_SMOOTHING = 0.06


def fit_calibration(comparisons: Sequence[Comparison]) -> tuple[Calibration, Counts]:
    """From predictions made with `UNCALIBRATED`: the calibration, and the dev counts under it."""
    gold = sum(len(comparison.gold) for comparison in comparisons)
    confidence, right = np.array(outcomes(comparisons), np.float64).reshape(-1, 2).T
    calibration = _platt(logit(confidence), right)
    scores = calibrate(confidence, calibration)
    counts = [Counts(int(right[scores >= t].sum()), int((scores >= t).sum()), gold) for t in _THRESHOLDS]
    # On a few hundred sentences the F1 curve is jagged, and its single highest point is luck.
    kernel = np.exp(-0.5 * ((_THRESHOLDS[:, None] - _THRESHOLDS) / _SMOOTHING) ** 2)
    smoothed = kernel @ np.array([count.f1 for count in counts]) / kernel.sum(1)
    best = int((smoothed - 0.01 * np.abs(_THRESHOLDS - 0.5)).argmax())
    return replace(calibration, min_score=float(_THRESHOLDS[best])), counts[best]


def _platt(logits: NDArray[np.float64], right: NDArray[np.float64]) -> Calibration:
    """Logistic regression, pulled towards no change so that a tiny dev set cannot wreck the scores."""
    features = np.stack([logits, np.ones_like(logits)], 1)
    unchanged = np.array([1.0, 0.0])
    # Stepping by a bound on the curvature converges from anywhere, which Newton's method does not.
    step = np.linalg.inv(features.T @ features / 4 + np.eye(2))
    weights = unchanged
    for _ in range(500):
        predicted = 1 / (1 + np.exp(-features @ weights))
        weights = weights - step @ (features.T @ (predicted - right) + weights - unchanged)
    return Calibration(slope=max(float(weights[0]), 0.05), intercept=float(weights[1]))
