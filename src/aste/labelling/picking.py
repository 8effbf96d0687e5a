"""The sentences most worth labelling: those that the model doubts, in words that others do not cover."""

import heapq
from collections import Counter
from collections.abc import Iterable, Sequence
from math import log, sqrt
from random import Random

from msgspec.structs import replace

from aste.exports.sentences import distinct_sentences
from aste.extractor import Extractor
from aste.progress import Progress, counted, say
from aste.schema import Document
from aste.text.words import split_words

DOUBTFUL_SCORE = 0.05  # The extractor that `choose` is given must keep triplets down to this.
_POOL = 10_000  # Reading these takes seconds, and more would hardly change the choice.
_NEAR_DUPLICATE = 0.8  # The share of their words that two sentences have in common.


def choose(
    reviews: Iterable[Document],
    extractor: Extractor,
    count: int,
    *,
    at_random: bool,
    seed: int,
    skip: set[str],
) -> list[Document]:
    """Distinct sentences whose keys are not in `skip`, with the triplets that the model would give."""
    sentences = distinct_sentences(reviews, extractor.config.language, set(skip))
    pool, total = _sample(sentences, count if at_random else max(_POOL, 10 * count), seed)
    chosen = _prelabel(extractor, pool)
    if at_random:
        say(f"Drew {len(pool):,} of {counted(total, 'distinct sentence')} at random.")
    else:
        chosen = _pick(chosen, count)
        among = f"a random {len(pool):,} of " if len(pool) < total else ""
        say(f"Picked {len(chosen):,} from {among}{counted(total, 'distinct sentence')}.")
    least = extractor.config.calibration.min_score
    return [replace(d, triplets=tuple(t for t in d.triplets if t.score >= least)) for d in chosen]


def _sample(sentences: Iterable[Document], count: int, seed: int) -> tuple[list[Document], int]:
    """A uniform sample in random order, and how many sentences there were."""
    random, total = Random(seed), 0

    def draw(_: Document) -> float:
        nonlocal total
        total += 1
        return random.random()

    return heapq.nsmallest(count, sentences, key=draw), total


def _prelabel(extractor: Extractor, sentences: Sequence[Document]) -> list[Document]:
    documents = []
    with Progress("Reading", len(sentences), 0, "sentences") as progress:
        for document in extractor.annotate(sentences):
            documents.append(document)
            progress.update(len(documents))
    return documents


def _pick(documents: Sequence[Document], count: int) -> list[Document]:
    """Best first, so that a person may stop early. Fewer than `count` if the rest are near duplicates."""
    words = [
        {w.lower() for w in split_words(document.text).words if w[0].isalnum()} for document in documents
    ]
    frequency = Counter(word for own in words for word in own)
    # Neither a word in every sentence nor one that occurs once says much about the domain.
    weight = {word: log(1 + times) * log(1 + len(words) / times) for word, times in frequency.items()}
    doubts = list(map(_doubt, documents))
    covered: Counter[str] = Counter()

    def worth(index: int) -> float:
        novelty = sum(weight[word] / (1 + covered[word]) for word in sorted(words[index]))
        return doubts[index] * novelty / max(len(words[index]), 1)

    # Worth only falls as sentences are picked, so a stale one need be refreshed only when it comes first.
    queue = sorted((-worth(index), index) for index in range(len(documents)))
    picked: list[int] = []
    while queue and len(picked) < count:
        _, index = heapq.heappop(queue)
        if queue and (now := (-worth(index), index)) > queue[0]:
            heapq.heappush(queue, now)
        elif not any(_are_near_duplicates(words[index], words[other]) for other in picked):
            picked.append(index)
            covered.update(words[index])
    return [documents[index] for index in picked]


def _doubt(document: Document) -> float:
    """The root keeps long lists of guesses from winning; the floor gives sentences with none a chance."""
    return sqrt(0.02 + sum(triplet.score * (1 - triplet.score) for triplet in document.triplets))


def _are_near_duplicates(words: set[str], others: set[str]) -> bool:
    return len(words & others) >= _NEAR_DUPLICATE * len(words | others)
