"""All triplets of all reviews, as columns: what the summary counts and the report carries."""

from array import array
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from aste.report.topics import Topics, group, spelling
from aste.schema import SENTIMENTS, Document
from aste.text.language import other_language
from aste.text.words import without_surrogates

NO_TOPIC = ""  # Of opinions that name no aspect. It is topic 0 and term 0.


class Mentions:
    """Reviews with no text, or mostly in another language, are counted apart and left out."""

    def __init__(self, language: str) -> None:
        self._language = language
        self.texts: list[str] = []
        self.ids: list[str] = []
        self.blank = 0
        self.foreign: Counter[str] = Counter()
        self._terms: dict[str, int] = {NO_TOPIC: 0}
        self._opinions: dict[str, int] = {}
        self._rows = array("i")
        self._spelling = lru_cache(maxsize=1 << 17)(lambda text: spelling(without_surrogates(text)))

    def add(self, document: Document) -> bool:
        """Whether the review counts."""
        if not document.text.strip():
            self.blank += 1
            return False
        if name := other_language(document.text, self._language):
            self.foreign[name] += 1
            return False
        review, terms, opinions = len(self.texts), self._terms, self._opinions
        self.texts.append(document.text)
        self.ids.append(document.id)
        for t in document.triplets:
            term = terms.setdefault(self._spelling(t.aspect.text), len(terms)) if t.aspect else 0
            opinion = opinions.setdefault(self._spelling(t.opinion.text), len(opinions))
            edges = (t.aspect.start, t.aspect.end) if t.aspect else (-1, -1)
            self._rows.extend(
                (review, term, opinion, SENTIMENTS.index(t.sentiment), *edges, t.opinion.start, t.opinion.end)
            )
        return True

    def finish(self, topics: Topics | None) -> "Columns":
        return Columns(
            np.array(self._rows, np.int64).reshape(-1, 8), list(self._terms), list(self._opinions), topics
        )


class Columns:
    """One entry for each triplet, in the order of the reviews."""

    def __init__(
        self, rows: NDArray[np.int64], terms: list[str], opinions: list[str], topics: Topics | None
    ) -> None:
        self.review, self.term, self.opinion, self.sentiment = rows.T[:4]
        self.edges = rows[:, 4:]  # Aspect start and end, opinion start and end.
        self.terms, self.opinions = terms, opinions
        self.term_counts = dict(zip(terms[1:], np.bincount(self.term)[1:].tolist(), strict=True))
        self.topic_of = group(self.term_counts, topics)
        self.topics = list(dict.fromkeys([NO_TOPIC, *self.topic_of.values()]))
        place = {name: index for index, name in enumerate(self.topics)}
        self.term_topics = np.array([0, *(place[self.topic_of[term]] for term in terms[1:])])
        self.topic = self.term_topics[self.term]

    def by_review(self, keys: NDArray[np.int64]) -> Iterable[tuple[int, int]]:
        """Each key that occurs, and the number of reviews that have it."""
        reviews = int(self.review.max(initial=0)) + 1
        found, counts = np.unique(np.unique(keys * reviews + self.review) // reviews, return_counts=True)
        return zip(found.tolist(), counts.tolist(), strict=True)
