"""Raw reviews of seven domains, from the end of DMASTE's Amazon files. No profiling is done on these."""

from functools import cache
from itertools import islice

from aste.datasets.catalogue import resolve
from aste.text.sentences import sentence_texts


@cache
def _all_rows() -> list[dict[str, str]]:
    domains = [source.load()[::-1] for source in resolve("amazon", "train", needs_labels=False)]
    return [
        {
            "product": example.source,
            "rating": example.document.meta["rating"],
            "review": example.document.text,
        }
        for examples in zip(*domains, strict=False)
        for example in examples
    ]


def rows(count: int) -> list[dict[str, str]]:
    return _all_rows()[:count]


def reviews(count: int) -> list[str]:
    return [row["review"] for row in rows(count)]


def sentences(count: int, most_words: int = 1000) -> list[str]:
    """Distinct ones."""
    seen: set[str] = set()
    every = (sentence for row in _all_rows() for sentence in sentence_texts(row["review"]))
    return list(
        islice((s for s in every if len(s.split()) <= most_words and not (s in seen or seen.add(s))), count)
    )


def long_reviews(count: int) -> list[str]:
    return sorted(reviews(5000), key=len)[-count:]
