"""Triplets as annotation tools hold them: labelled regions of text, and relations between those.

A relation from an `Aspect` to an `Opinion` carries the sentiment. An opinion without an aspect has
nothing to link to, so its own label carries it.
"""

from collections.abc import Callable, Iterable, Sequence
from itertools import accumulate
from typing import NamedTuple

import regex

from aste.formats.corrections.collecting import Collector
from aste.formats.tables.columns import name_key
from aste.formats.word_labels import read_sentiment
from aste.schema import SENTIMENTS, Document, Span, Triplet
from aste.text.words import split_words

ASPECT, OPINION = "Aspect", "Opinion"
IMPLICIT = {sentiment: f"No aspect: {sentiment}" for sentiment in SENTIMENTS}
_IMPLICIT_SENTIMENTS = {name_key(label): sentiment for sentiment, label in IMPLICIT.items()}
_LABELS = {name_key(label) for label in (ASPECT, OPINION, *IMPLICIT.values())}

# A way to count offsets: from a text, the code point at which each of its offsets lies.
Unit = Callable[[str], dict[int, int]]


def code_points(text: str) -> dict[int, int]:
    return {place: place for place in range(len(text) + 1)}


def utf16_units(text: str) -> dict[int, int]:
    counts = accumulate((1 + (character > "\uffff") for character in text), initial=0)
    return {count: place for place, count in enumerate(counts)}


def graphemes(text: str) -> dict[int, int]:
    return dict(enumerate(accumulate(map(len, regex.findall(r"\X", text)), initial=0)))


class Region(NamedTuple):
    id: str | int
    label: str
    start: int
    end: int
    text: str | None = None  # If the tool gives it.


class Relation(NamedTuple):
    one: str | int
    other: str | int
    labels: Sequence[str]


def to_regions(document: Document, unit: Unit, first_id: int = 0) -> tuple[list[Region], list[Relation]]:
    offset = {place: count for count, place in unit(document.text).items()}
    regions: dict[tuple[str, Span], Region] = {}

    def region(label: str, span: Span) -> str | int:
        new = Region(first_id + len(regions), label, offset[span.start], offset[span.end], span.text)
        return regions.setdefault((label, span), new).id

    relations = []
    for t in document.triplets:
        if t.aspect:
            relations.append(Relation(region(ASPECT, t.aspect), region(OPINION, t.opinion), [t.sentiment]))
        else:
            region(IMPLICIT[t.sentiment], t.opinion)
    return list(regions.values()), relations


def _bare(text: str) -> str:
    """Label Studio spells out line breaks in a region's text."""
    return regex.sub(r"\\[rn]|\s", "", text)


def find_spans(text: str, regions: Sequence[Region], units: Sequence[Unit]) -> list[Span | None]:
    """Each region's span, in the first of the units that best fits the regions' texts and the words."""
    starts, ends = ({word[side] for word in split_words(text).offsets} for side in (0, 1))

    def span(region: Region, places: dict[int, int]) -> Span | None:
        if region.start not in places or region.end not in places or region.start >= region.end:
            return None
        found = Span.of(text, places[region.start], places[region.end])
        return found if region.text is None or _bare(region.text) == _bare(found.text) else None

    def fit(spans: Iterable[Span | None]) -> int:
        """A span counts, and so does each edge on a word's edge: half as much if a space lies between."""
        edges = [(s.start, s.end) for s in spans if s]
        trimmed = [
            (end - len(text[start:end].lstrip()), start + len(text[start:end].rstrip()))
            for start, end in edges
        ]
        return 5 * len(edges) + sum((start in starts) + (end in ends) for start, end in edges + trimmed)

    readings = ([span(region, places) for region in regions] for places in (unit(text) for unit in units))
    return max(readings, key=fit)


def to_triplets(
    text: str,
    regions: Sequence[Region],
    relations: Sequence[Relation],
    units: Sequence[Unit],
    collector: Collector,
    place: str,
) -> list[Triplet]:
    spans: dict[tuple[str | int, str], Span] = {}
    for region, span in zip(regions, find_spans(text, regions, units), strict=True):
        with collector.at(place):
            if span is None:
                raise ValueError(f"the region {region.start}-{region.end} does not fit the text")
            if name_key(region.label) not in _LABELS:
                raise ValueError(f"{span.text!r} has the unknown label {region.label!r}")
            spans[region.id, name_key(region.label)] = span
    triplets = [
        Triplet(None, span, _IMPLICIT_SENTIMENTS[label])
        for (_, label), span in spans.items()
        if label in _IMPLICIT_SENTIMENTS
    ]
    for one, other, labels in relations:
        with collector.at(place):
            if (other, "aspect") in spans and (one, "opinion") in spans:  # People draw arrows either way.
                one, other = other, one
            aspect, opinion = spans.get((one, "aspect")), spans.get((other, "opinion"))
            names = " and ".join(repr(span.text) for (id, _), span in spans.items() if id in (one, other))
            if not aspect or not opinion:
                raise ValueError(
                    f"the relation of {names or 'two regions'} must join an Aspect and an Opinion"
                )
            if not labels:
                raise ValueError(f"the relation of {names} has no sentiment")
            triplets += [Triplet(aspect, opinion, read_sentiment(label)) for label in labels]
    linked = {end for relation in relations for end in relation[:2]}
    for (id, label), span in spans.items():
        with collector.at(place):
            if id not in linked and label not in _IMPLICIT_SENTIMENTS:
                cure = f", or give it a label such as '{IMPLICIT['positive']}'" * (label == "opinion")
                raise ValueError(f"the {label} {span.text!r} has no relation: link it or delete it{cure}")
    return triplets


def agreed(versions: Sequence[list[Triplet]]) -> list[Triplet]:
    """The triplets of a text that several people have labelled."""
    if any(set(version) != set(versions[0]) for version in versions):
        raise ValueError(f"its {len(versions)} annotations differ: keep one")
    return versions[0]
