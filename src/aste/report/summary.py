"""The report's main table: for each topic, the reviews that praise it and that complain."""

from collections import Counter, defaultdict
from typing import NamedTuple

from aste.report.mentions import Columns

_WORDS_SHOWN = 5


class TopicSummary(NamedTuple):
    topic: str | None  # None for opinions that name no aspect.
    reviews: int
    positive: int
    neutral: int
    negative: int
    praise_words: str
    complaint_words: str


def summarise(columns: Columns) -> list[TopicSummary]:
    """The most mentioned first. A review counts once in each figure."""
    sides = columns.topic * 3 + columns.sentiment
    counts = Counter(dict(columns.by_review(sides)))
    words: defaultdict[int, Counter[str]] = defaultdict(Counter)
    for key, count in columns.by_review(sides * len(columns.opinions) + columns.opinion):
        side, opinion = divmod(key, len(columns.opinions))
        words[side][columns.opinions[opinion]] = count

    def commonest(side: int) -> str:
        return ", ".join(word for word, _ in words[side].most_common(_WORDS_SHOWN))

    rows = [
        TopicSummary(
            columns.topics[topic] or None,
            reviews,
            counts[3 * topic],
            counts[3 * topic + 1],
            counts[3 * topic + 2],
            commonest(3 * topic),
            commonest(3 * topic + 2),
        )
        for topic, reviews in columns.by_review(columns.topic)
    ]
    return sorted(rows, key=lambda row: (-row.reviews, row.topic or ""))
