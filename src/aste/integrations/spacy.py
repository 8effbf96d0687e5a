"""The spaCy component `aste`.

Results are kept in span groups, which `DocBin` and `n_process` carry with no further option.
"""

from collections.abc import Iterable, Iterator
from itertools import tee
from typing import TYPE_CHECKING, Any, NamedTuple

import msgspec
from spacy.language import Language
from spacy.tokens import Doc, Span, SpanGroup

from aste import schema

if TYPE_CHECKING:
    from aste.extractor import Extractor

ASPECTS, OPINIONS = "aste_aspects", "aste_opinions"


class SpacyTriplet(NamedTuple):
    aspect: Span | None
    opinion: Span
    sentiment: schema.Sentiment
    score: float


def _tokens(doc: Doc, span: schema.Span, label: str) -> Span:
    """Where spaCy splits words differently, the tokens that cover the span."""
    found = doc.char_span(span.start, span.end, label, alignment_mode="expand")
    assert found is not None
    return found


def _exact(doc: Doc) -> tuple[schema.Triplet, ...]:
    stored = doc.spans[OPINIONS].attrs["triplets"] if OPINIONS in doc.spans else ()
    return msgspec.convert(stored, tuple[schema.Triplet, ...])


def _as_spans(doc: Doc, triplets: Iterable[schema.Triplet]) -> list[SpacyTriplet]:
    return [
        SpacyTriplet(
            _tokens(doc, t.aspect, "aspect") if t.aspect else None,
            _tokens(doc, t.opinion, t.sentiment),
            t.sentiment,
            t.score,
        )
        for t in triplets
    ]


Doc.set_extension("triplets", getter=lambda doc: _as_spans(doc, _exact(doc)), force=True)
Doc.set_extension("aste", getter=lambda doc: schema.Document(text=doc.text, triplets=_exact(doc)), force=True)


class Component:
    def __init__(self, **options: Any) -> None:
        self._options = options
        self._extractor: Extractor | None = None
        self._loaded()  # A wrong model fails when the pipeline is built.

    def __getstate__(self) -> dict[str, Any]:
        """A spawned worker loads the model for itself."""
        return vars(self) | {"_extractor": None}

    def _loaded(self) -> "Extractor":
        from aste.loading import load  # spaCy imports this module whether or not it is used.

        self._extractor = self._extractor or load(**self._options)
        return self._extractor

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], batch_size: int = 128) -> Iterator[Doc]:
        """The extractor sizes its own batches, by sentence length."""
        docs, ahead = tee(docs)
        for doc, document in zip(docs, self._loaded().extract_many(doc.text for doc in ahead), strict=True):
            found = _as_spans(doc, document.triplets)
            doc.spans[ASPECTS] = list(dict.fromkeys(t.aspect for t in found if t.aspect))
            opinions = list(dict.fromkeys(t.opinion for t in found))
            attrs = {"triplets": msgspec.to_builtins(document.triplets)}
            doc.spans[OPINIONS] = SpanGroup(doc, name=OPINIONS, spans=opinions, attrs=attrs)
            yield doc


@Language.factory(
    "aste",
    assigns=["doc.spans"],
    default_config={
        "model": "default",
        "revision": None,
        "device": "cpu",
        "threads": None,
        "min_score": None,
    },
)
def make_component(
    nlp: Language,
    name: str,
    model: str,
    revision: str | None,
    device: str,
    threads: int | None,
    min_score: float | None,
) -> Component:
    return Component(model=model, revision=revision, device=device, threads=threads, min_score=min_score)
