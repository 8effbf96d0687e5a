"""Micro precision, recall and F1 on exact matches against the untouched gold."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import NamedTuple

from aste.errors import DataError
from aste.schema import Document, Example, Triplet


class Comparison(NamedTuple):
    """One text's gold and predicted triplets."""

    text: str
    gold: tuple[Triplet, ...]
    predicted: tuple[Triplet, ...]


class Counts(NamedTuple):
    correct: int
    predicted: int
    gold: int

    @property
    def precision(self) -> float:
        return 100 * self.correct / max(self.predicted, 1)

    @property
    def recall(self) -> float:
        return 100 * self.correct / max(self.gold, 1)

    @property
    def f1(self) -> float:
        return 200 * self.correct / max(self.predicted + self.gold, 1)

    def summary(self) -> dict[str, float]:
        return {"precision": self.precision, "recall": self.recall, "f1": self.f1, **self._asdict()}


# What must match at each level. None leaves the triplet out.
LEVELS: dict[str, Callable[[Triplet], Hashable]] = {
    "triplets": lambda t: (t.aspect, t.opinion, t.sentiment),
    "pairs": lambda t: (t.aspect, t.opinion),
    "aspects": lambda t: t.aspect,
    "opinions": lambda t: t.opinion,
}
identity = LEVELS["triplets"]


def compare(
    gold: Iterable[Example], predictions: Iterable[Document], *, explicit_only: bool = False
) -> list[Comparison]:
    """Pair predictions with gold, in order. Implicit aspects count only where the gold labels them."""
    examples, documents = list(gold), list(predictions)
    if len(examples) != len(documents):
        raise DataError(f"There are {len(documents)} predictions for {len(examples)} gold texts.")
    comparisons = []
    for number, (example, document) in enumerate(zip(examples, documents, strict=True), 1):
        if example.document.text != document.text:
            raise DataError(
                f"Prediction {number} is for another text than gold text {number}: "
                f"{document.text!r:.60} against {example.document.text!r:.60}."
            )
        implicit = example.labels_implicit and not explicit_only
        wanted, found = (
            tuple({identity(t): t for t in side.triplets if t.aspect or implicit}.values())
            for side in (example.document, document)
        )
        comparisons.append(Comparison(document.text, wanted, found))
    return comparisons


def counts_by_text(comparisons: Iterable[Comparison], level: str = "triplets") -> Iterator[Counts]:
    for comparison in comparisons:
        gold = set(map(LEVELS[level], comparison.gold)) - {None}
        predicted = set(map(LEVELS[level], comparison.predicted)) - {None}
        yield Counts(len(gold & predicted), len(predicted), len(gold))


def score(comparisons: Iterable[Comparison], level: str = "triplets") -> Counts:
    return Counts(*map(sum, zip((0, 0, 0), *counts_by_text(comparisons, level), strict=True)))


def outcomes(comparisons: Iterable[Comparison]) -> list[tuple[float, bool]]:
    """Each predicted triplet's score, and whether it is right."""
    return [
        (triplet.score, identity(triplet) in map(identity, comparison.gold))
        for comparison in comparisons
        for triplet in comparison.predicted
    ]
