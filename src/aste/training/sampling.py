"""Which lessons an epoch holds, and in which batches."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np

from aste.datasets.catalogue import CATALOGUE
from aste.training.lessons import Lesson

# The sources of sentences that a teacher labelled: those with a likely triplet, and those without.
TAUGHT, TAUGHT_EMPTY = "teacher", "teacher-empty"


def names_of(source: str) -> tuple[str, ...]:
    """The keys of `repeats` that apply to a source, the most particular first."""
    return (source, CATALOGUE[source].family) if source in CATALOGUE else (source,)


def epoch_lessons(lessons: Sequence[Lesson], repeats: Mapping[str, float], epoch: int) -> list[Lesson]:
    """Each source as often as `repeats` says. A fraction moves on through the source with each epoch."""
    by_source = defaultdict(list)
    for index, lesson in enumerate(lessons):
        by_source[lesson.source].append(index)
    chosen: list[int] = []
    for source, indices in by_source.items():
        times = next((repeats[name] for name in names_of(source) if name in repeats), 1)
        count = round(times * len(indices))
        order = np.random.default_rng(0).permutation(indices)
        chosen += order.take(range(epoch * count, (epoch + 1) * count), mode="wrap").tolist()
    return [lessons[index] for index in sorted(chosen)]


def epoch_batches(lessons: Sequence[Lesson], size: int, seed: int, epoch: int) -> list[list[Lesson]]:
    """Shuffled batches of similar length. Noise on the lengths gives a lesson new company each epoch."""
    generator = np.random.default_rng([seed, epoch])
    lengths = np.array([lesson.window.piece_count for lesson in lessons])
    order = np.argsort(lengths * generator.uniform(0.85, 1.15, len(lessons)))
    starts = generator.permutation(np.arange(0, len(lessons), size))
    return [[lessons[index] for index in order[start : start + size]] for start in starts]
