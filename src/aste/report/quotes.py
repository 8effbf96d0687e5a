"""The quotes that a report carries: all of them, or a sample that leaves few numbers without one."""

from collections.abc import Sequence

import numpy as np
import regex
from numpy.typing import NDArray

from aste.highlighting import marked
from aste.report.facets import Facet
from aste.report.mentions import Columns
from aste.schema import SENTIMENTS, Span, Triplet

MOST_QUOTES = 60_000
_CONTEXT = 110
_BEFORE = regex.compile(r"(?r)(?:[.!?]\s|\n|<br ?/?>)\s*")
_AFTER = regex.compile(r"[.!?]+(?!\d)|(?=\n|<br ?/?>)")


def choose_quotes(columns: Columns, facets: Sequence[Facet], most: int) -> NDArray[np.int64]:
    """Triplets in random order. A third is drawn evenly; the rest go to the largest cells that have none."""
    order = np.random.default_rng(0).permutation(len(columns.review))
    if len(order) <= most:
        return order
    side = (columns.topic * 3 + columns.sentiment)[order]
    cells = [
        side * len(columns.opinions) + columns.opinion[order],
        columns.term[order] * 3 + columns.sentiment[order],
    ]
    cells += [side * len(facet.values) + facet.codes[columns.review[order]] for facet in facets]
    worth = np.zeros(len(order))
    # The counts that show first, those of topics, outrank finer ones of the same size.
    for weight, keys in [(10, side), *((1, keys) for keys in cells)]:
        _, first, sizes = np.unique(keys, return_index=True, return_counts=True)
        worth[first] = np.maximum(worth[first], weight * sizes)
    worth[: most // 3] = np.inf
    return order[np.sort(np.argsort(-worth, kind="stable")[:most])]


def quote(text: str, edges: Sequence[int], sentiment: int) -> str:
    """The sentence around a triplet, as HTML. An ellipsis marks where a long one is shortened."""
    aspect_start, aspect_end, opinion_start, opinion_end = edges
    named = aspect_start >= 0
    first, last = min(aspect_start, opinion_start) if named else opinion_start, max(aspect_end, opinion_end)
    start, end = max(0, first - _CONTEXT), min(len(text), last + _CONTEXT)
    opening = closing = ""
    if before := _BEFORE.search(text, start, first):
        start = before.end()
    elif start:
        start, opening = text.find(" ", start, first) + 1 or start, "… "
    if after := _AFTER.search(text, last, end):
        end = after.end()
    elif end < len(text):
        end, closing = max(text.rfind(" ", last, end), last), " …"
    part = text[start:end]
    aspect = Span.of(part, aspect_start - start, aspect_end - start) if named else None
    triplet = Triplet(
        aspect, Span.of(part, opinion_start - start, opinion_end - start), SENTIMENTS[sentiment]
    )
    return f"{opening}{marked(part, [triplet])}{closing}"
