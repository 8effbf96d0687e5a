"""`aste data stats`: counts, what the model cannot represent, and overlap between splits."""

from collections import Counter
from collections.abc import Sequence
from itertools import combinations

from aste.config import ModelConfig
from aste.datasets.pooling import keys_of
from aste.decoding import best_of_overlapping
from aste.features import Featurizer
from aste.metrics.scoring import identity
from aste.research.tabulating import Table
from aste.schema import Example
from aste.training.lessons import APART, TOO_WIDE, WIDENED, make_lessons


def label_counts(examples: Sequence[Example]) -> tuple[int, int, int, int, int]:
    """Neutral, positive and negative triplets, texts and triplets, as the file lists them."""
    counts = Counter(triplet.sentiment for example in examples for triplet in example.document.triplets)
    return counts["neutral"], counts["positive"], counts["negative"], len(examples), counts.total()


def describe(
    splits: dict[str, list[Example]], config: ModelConfig, tokenizer_json: str, *, presplit: bool
) -> list[Table]:
    featurizer = Featurizer(tokenizer_json, config.unknown_piece, config.limits)
    max_words = config.network.max_span_words
    counts, limits = [], []
    for name, examples in splits.items():
        neutral, positive, negative, texts, total = label_counts(examples)
        distinct = [{identity(t): t for t in example.document.triplets}.values() for example in examples]
        implicit = sum(t.aspect is None for example in examples for t in example.document.triplets)
        repeated, empty = total - sum(map(len, distinct)), sum(not triplets for triplets in distinct)
        counts.append(
            [name, *map(str, (texts, total, positive, neutral, negative, implicit, repeated, empty))]
        )
        _, flaws = make_lessons(examples, featurizer, max_words, presplit=presplit, language=config.language)
        overlapping = sum(len(triplets) - len(best_of_overlapping(triplets)) for triplets in distinct)
        limits.append([name, *map(str, (flaws[TOO_WIDE], flaws[APART], flaws[WIDENED], overlapping))])
    keys = {name: keys_of(examples) for name, examples in splits.items()}
    shared = [[a, b, str(len(keys[a] & keys[b]))] for a, b in combinations(keys, 2) if keys[a] & keys[b]]
    return [
        Table(
            [
                "Data",
                "Texts",
                "Triplets",
                "Positive",
                "Neutral",
                "Negative",
                "No aspect",
                "Repeated",
                "Texts with none",
            ],
            counts,
        ),
        Table(
            ["Data", f"Span over {max_words} words", "Across sentences", "Inside a word", "Overlaps another"],
            limits,
            "Triplets that the model cannot represent. Scoring counts them as misses.",
        ),
        Table(
            ["Data", "Other data", "Shared texts"],
            shared,
            "Texts are compared lower-cased, by letters and digits. Splits that share none are not listed.",
        ),
    ]
