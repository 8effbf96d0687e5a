"""The report: one HTML file that holds every count, and its quotes, compressed."""

import base64
import zlib
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
from markupsafe import Markup
from msgspec.structs import replace
from numpy.typing import NDArray

from aste.errors import DataError
from aste.exports.flat import meta_columns
from aste.formats.jsonl import to_json
from aste.formats.tables.columns import name_key, named_column
from aste.highlighting import TEMPLATES, render
from aste.progress import counted
from aste.report.dates import DateOrder
from aste.report.facets import Column, Facet, UnusableColumnError
from aste.report.mentions import Mentions
from aste.report.quotes import MOST_QUOTES, choose_quotes, quote
from aste.report.summary import summarise
from aste.report.topics import Topics
from aste.schema import Document

_FACET_BYTES = 4_500_000  # Keeps a report on 200,000 reviews small enough to send.
_SCRIPTS = ("report-data.js", "report-parts.js", "report-quotes.js", "report-sections.js", "report-main.js")


def _packed(content: bytes) -> str:
    return base64.b64encode(zlib.compress(content, 5)).decode()


def _packed_numbers(numbers: NDArray[np.integer]) -> dict[str, Any]:
    width = np.min_scalar_type(int(numbers.max(initial=0))).itemsize
    return {"width": width, "data": _packed(numbers.astype(f"<u{width}").tobytes())}


def check_columns(documents: Iterable[Document], by: Sequence[str]) -> None:
    """Find a mistyped column before the extraction, not after it."""
    names = meta_columns(documents) if by else []
    for name in by:
        named_column(name, names, "The input")


def at_least(documents: Iterable[Document], min_score: float) -> Iterator[Document]:
    return (replace(d, triplets=tuple(t for t in d.triplets if t.score >= min_score)) for d in documents)


class Report:
    def __init__(
        self,
        documents: Iterable[Document],
        *,
        language: str = "en",
        topics: Topics | None = None,
        by: Sequence[str] = (),
        date_order: DateOrder | None = None,
    ) -> None:
        self._mentions = mentions = Mentions(language)
        wanted = set(map(name_key, by))
        collected: dict[str, Column] = {}
        for document in documents:
            if mentions.add(document):
                review = len(mentions.texts) - 1
                for name, value in document.meta.items():
                    if name not in collected:
                        collected[name] = Column(name, wanted=name_key(name) in wanted)
                    collected[name].add(review, value)
        if not mentions.texts:
            raise DataError(f"There is no review in the model's language ('{language}') to report on.")
        self.columns = mentions.finish(topics)
        self._by = [named_column(name, list(collected), "The input") for name in by]
        self.left_out: dict[str, str] = {}
        facets = []
        for name, column in collected.items():
            try:
                facets.append(column.facet(len(mentions.texts), date_order))
            except UnusableColumnError as reason:
                if name in self._by:
                    raise DataError(f"Cannot compare by '{name}': {reason}.") from reason
                self.left_out[name] = str(reason)
        self._facets = self._within_budget(facets)

    def _within_budget(self, facets: list[Facet]) -> list[tuple[Facet, dict[str, Any]]]:
        kept, size = {}, 0
        for facet in sorted(facets, key=lambda f: (f.name not in self._by, not f.period, len(f.values))):
            packed = _packed_numbers(facet.codes)
            size += len(packed["data"]) + sum(map(len, facet.values))
            if size <= _FACET_BYTES or facet.name in self._by:
                kept[facet.name] = packed
            else:
                self.left_out[facet.name] = "the file would grow too large"
        return [(facet, kept[facet.name]) for facet in facets if facet.name in kept]

    def accounting(self) -> str:
        mentions = self._mentions
        line = f"It counts {counted(len(mentions.texts), 'review')}."
        if mentions.blank:
            line += f" Left out for having no text: {mentions.blank:,}."
        if mentions.foreign:
            languages = ", ".join(f"{name} {count:,}" for name, count in mentions.foreign.most_common(5))
            line += (
                f" Left out for being mostly in another language: {mentions.foreign.total():,} ({languages})."
            )
        return line

    def html(self, title: str, most_quotes: int = MOST_QUOTES) -> str:
        columns, mentions = self.columns, self._mentions
        facets = sorted(
            (facet for facet, _ in self._facets), key=lambda f: (f.name not in self._by, not f.period)
        )
        chosen = choose_quotes(columns, facets[:8], most_quotes)
        quoted = zip(
            *(part[chosen].tolist() for part in (columns.review, columns.edges, columns.sentiment)),
            strict=True,
        )
        quotes = [
            (mentions.ids[review], quote(mentions.texts[review], edges, side))
            for review, edges, side in quoted
        ]
        words = {"topics": columns.topics, "terms": columns.terms, "opinions": columns.opinions}
        numbers = {
            "reviewSteps": np.diff(columns.review, prepend=0),
            "term": columns.term,
            "opinion": columns.opinion,
            "sentiment": columns.sentiment,
            "termTopic": columns.term_topics,
            "quoted": chosen,
        }
        data = {
            "reviews": len(mentions.texts),
            "by": self._by[0] if self._by else None,
            "words": _packed(to_json(words)),
            "quotes": _packed(to_json(quotes)),
            "numbers": {name: _packed_numbers(values) for name, values in numbers.items()},
            "facets": [facet._asdict() | {"codes": packed} for facet, packed in self._facets],
        }
        return render(
            "report.html",
            title=title,
            accounting=self.accounting(),
            triplets=len(columns.review),
            quotes=len(quotes),
            left_out=self.left_out,
            summary=summarise(columns)[:25],
            data=data,
            script=Markup("".join((TEMPLATES / name).read_text(encoding="utf-8") for name in _SCRIPTS)),
        )
