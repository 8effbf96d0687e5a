"""How far a figure can be trusted. Texts are the unit that is resampled, with a fixed seed."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from aste.metrics.scoring import Comparison, counts_by_text, outcomes

_ROUNDS = 10_000


class PairedTest(NamedTuple):
    difference: float
    interval: tuple[float, float]
    p_value: float


def _counts(comparisons: Sequence[Comparison]) -> NDArray[np.float64]:
    return np.array(list(counts_by_text(comparisons)), np.float64)  # [texts, 3]


def _f1(totals: NDArray[np.float64]) -> NDArray[np.float64]:
    return 200 * totals[..., 0] / np.maximum(totals[..., 1] + totals[..., 2], 1)


def _resampled_f1(counts: NDArray[np.float64]) -> NDArray[np.float64]:
    """The seed is fixed, so two systems on the same texts see the same resamples."""
    generator, texts = np.random.default_rng(0), len(counts)
    draws = (np.bincount(generator.integers(texts, size=texts), minlength=texts) for _ in range(_ROUNDS))
    return _f1(np.array([weights @ counts for weights in draws]))


def _central(values: NDArray[np.float64]) -> tuple[float, float]:
    low, high = np.percentile(values, [2.5, 97.5])
    return float(low), float(high)


def bootstrap_interval(comparisons: Sequence[Comparison]) -> tuple[float, float]:
    """The 95% percentile interval of triplet F1."""
    return _central(_resampled_f1(_counts(comparisons)))


def paired_test(first: Sequence[Comparison], second: Sequence[Comparison]) -> PairedTest:
    """First minus second in F1: a paired bootstrap interval, and a two-sided randomisation test."""
    one, other = _counts(first), _counts(second)
    difference = float(_f1(one.sum(0)) - _f1(other.sum(0)))
    generator, change = np.random.default_rng(1), other - one
    swapped = np.array([generator.integers(2, size=len(one)) @ change for _ in range(_ROUNDS)])
    by_chance = _f1(one.sum(0) + swapped) - _f1(other.sum(0) - swapped)
    as_large = int((np.abs(by_chance) >= abs(difference) - 1e-9).sum())
    interval = _central(_resampled_f1(one) - _resampled_f1(other))
    return PairedTest(difference, interval, (as_large + 1) / (_ROUNDS + 1))


def calibration_error(comparisons: Sequence[Comparison]) -> float:
    """The expected gap between score and precision, over ten bins of equal width."""
    scores, right = np.array(outcomes(comparisons), np.float64).reshape(-1, 2).T
    gaps = np.bincount(np.minimum(scores * 10, 9).astype(np.int64), scores - right)
    return float(np.abs(gaps).sum() / max(len(scores), 1))
