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
# Below this many dev triplets, the best epoch and threshold are luck, and lose to fixed ones.
_TRIPLETS_TO_CHOOSE = 200
_FIXED_CONFIDENCE = 0.2
_PULL_ON_FEW = 30


def enough_to_choose(dev_triplets: int) -> bool:
    return dev_triplets >= _TRIPLETS_TO_CHOOSE


def fit_calibration(comparisons: Sequence[Comparison]) -> tuple[Calibration, Counts]:
    """From predictions made with `UNCALIBRATED`: the calibration, and the dev counts under it."""
    gold = sum(len(comparison.gold) for comparison in comparisons)
    confidence, right = np.array(outcomes(comparisons), np.float64).reshape(-1, 2).T
    calibration = _platt(logit(confidence), right, 1 if enough_to_choose(gold) else _PULL_ON_FEW)
    scores = calibrate(confidence, calibration)

    def counts_at(threshold: float) -> Counts:
        return Counts(int(right[scores >= threshold].sum()), int((scores >= threshold).sum()), gold)

    if enough_to_choose(gold):
        # Any lower, and it would let in triplets that validation never saw.
        lowest = np.ceil(calibrate(UNCALIBRATED.min_score, calibration) * 1000) / 1000
        threshold = max(_smoothed_peak([counts_at(t).f1 for t in _THRESHOLDS]), float(lowest))
    else:
        threshold = round(float(calibrate(_FIXED_CONFIDENCE, calibration)), 3)
    return replace(calibration, min_score=threshold), counts_at(threshold)


def _smoothed_peak(f1s: list[float]) -> float:
    """On a few hundred sentences the F1 curve is jagged, and its single highest point is luck."""
    kernel = np.exp(-0.5 * ((_THRESHOLDS[:, None] - _THRESHOLDS) / _SMOOTHING) ** 2)
    smoothed = kernel @ np.array(f1s) / kernel.sum(1)
    return float(_THRESHOLDS[(smoothed - 0.01 * np.abs(_THRESHOLDS - 0.5)).argmax()])


def _platt(logits: NDArray[np.float64], right: NDArray[np.float64], slope_pull: float) -> Calibration:
    """Logistic regression, pulled towards no change so that a tiny dev set cannot wreck the scores."""
    features = np.stack([logits, np.ones_like(logits)], 1)
    unchanged, pull = np.array([1.0, 0.0]), np.array([slope_pull, 1.0])
    # Stepping by a bound on the curvature converges from anywhere, which Newton's method does not.
    step = np.linalg.inv(features.T @ features / 4 + np.diag(pull))
    weights = unchanged
    for _ in range(500):
        predicted = 1 / (1 + np.exp(-features @ weights))
        weights = weights - step @ (features.T @ (predicted - right) + pull * (weights - unchanged))
    return Calibration(slope=max(float(weights[0]), 0.05), intercept=float(weights[1]))
