"""Does text as people type it ("wasn't", "great!") score like the benchmark's pre-split words?

Usage: python benchmarks/quality/raw_text.py [MODEL]
"""

import re
import sys

import aste
from aste.datasets.pooling import assemble
from aste.metrics.scoring import compare, score
from aste.schema import Document, Example, Span, Triplet

SPLIT_SPACE = re.compile(r"(?i) (?=[.,!?;:)%]|n't\b|'(?:s|re|ve|ll|d|m)\b)|(?<=[($]) ")


def as_typed(example: Example) -> Example:
    document = example.document
    gaps = [match.start() for match in SPLIT_SPACE.finditer(document.text)]
    text = SPLIT_SPACE.sub("", document.text)

    def moved(span: Span) -> Span:
        return Span.of(text, *(edge - sum(gap < edge for gap in gaps) for edge in (span.start, span.end)))

    triplets = tuple(
        Triplet(t.aspect and moved(t.aspect), moved(t.opinion), t.sentiment) for t in document.triplets
    )
    return Example(Document(text=text, triplets=triplets))


if __name__ == "__main__":
    extractor, dev = aste.load(*sys.argv[1:]), assemble(["v2"]).dev
    forms = {
        "pre-split words": (dev, True),
        "plain strings": (dev, False),
        "as typed": ([*map(as_typed, dev)], False),
    }
    for name, (examples, presplit) in forms.items():
        counts = score(compare(examples, extractor.annotate_examples(examples, presplit=presplit)))
        print(f"{name}: F1 {counts.f1:.2f} on {len(examples)} dev texts")
