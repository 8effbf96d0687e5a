"""The dev figures that a model folder records."""

from collections.abc import Sequence
from typing import Any

from aste.extractor import Extractor
from aste.metrics.scoring import compare, score
from aste.schema import Example


def dev_figures(extractor: Extractor, dev: Sequence[Example], *, presplit: bool) -> dict[str, Any]:
    found = list(extractor.annotate_examples(dev, presplit=presplit))
    by_source = {}
    for source in dict.fromkeys(example.source for example in dev if example.document.triplets):
        own, theirs = zip(
            *((e, d) for e, d in zip(dev, found, strict=True) if e.source == source), strict=True
        )
        every, explicit = (score(compare(own, theirs, explicit_only=only)).f1 for only in (False, True))
        by_source[source] = {"texts": len(own), "f1": every, "explicit_f1": explicit}
    return {"dev": score(compare(dev, found)).summary(), "dev_by_source": by_source}
