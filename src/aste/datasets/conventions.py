"""Our span convention is V2's: the opinion without intensifiers, with its negation."""

from msgspec.structs import replace

from aste.schema import Example, Span, Triplet

INTENSIFIERS = frozenset(
    "very really so super extremely pretty quite absolutely incredibly "  # noqa: SIM905
    "highly totally truly most rather fairly".split()
)


def without_intensifiers(example: Example) -> Example:
    """Drop each opinion's leading intensifiers, short of its last word."""

    def trimmed(triplet: Triplet) -> Triplet:
        opinion = triplet.opinion
        while len(parts := opinion.text.split(maxsplit=1)) == 2 and parts[0].lower() in INTENSIFIERS:
            opinion = Span(parts[1], opinion.end - len(parts[1]), opinion.end)
        return replace(triplet, opinion=opinion)

    document = example.document
    return replace(example, document=replace(document, triplets=tuple(map(trimmed, document.triplets))))
