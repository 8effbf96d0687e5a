"""What kind of mistake each wrong or missing triplet is."""

from collections import Counter
from collections.abc import Callable, Iterable
from typing import NamedTuple

from aste.metrics.scoring import Comparison, identity
from aste.schema import Triplet

MISTAKES = ("sentiment", "boundary", "pairing", "missed", "spurious")


class Verdict(NamedTuple):
    kind: str  # "correct", or one of MISTAKES.
    gold: Triplet | None
    predicted: Triplet | None


def _shares_a_span(gold: Triplet, predicted: Triplet) -> bool:
    same_aspect = gold.aspect and predicted.aspect and gold.aspect.overlaps(predicted.aspect)
    return bool(same_aspect) or gold.opinion.overlaps(predicted.opinion)


_NEAREST_FIRST: dict[str, Callable[[Triplet, Triplet], bool]] = {
    "correct": lambda gold, predicted: identity(gold) == identity(predicted),
    "sentiment": lambda gold, predicted: (gold.aspect, gold.opinion) == (predicted.aspect, predicted.opinion),
    "boundary": Triplet.overlaps,
    "pairing": _shares_a_span,
}


def verdicts(comparison: Comparison) -> list[Verdict]:
    """Each gold and each predicted triplet stands in exactly one verdict."""
    gold, predicted = list(comparison.gold), list(comparison.predicted)
    found = []
    for kind, matches in _NEAREST_FIRST.items():
        for wanted in tuple(gold):
            if partner := next((triplet for triplet in predicted if matches(wanted, triplet)), None):
                gold.remove(wanted)
                predicted.remove(partner)
                found.append(Verdict(kind, wanted, partner))
    return (
        found + [Verdict("missed", t, None) for t in gold] + [Verdict("spurious", None, t) for t in predicted]
    )


def count_mistakes(comparisons: Iterable[Comparison]) -> dict[str, int]:
    counts = Counter(verdict.kind for comparison in comparisons for verdict in verdicts(comparison))
    return {kind: counts[kind] for kind in MISTAKES}
