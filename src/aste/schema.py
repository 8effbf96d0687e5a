"""The values that the whole package shares. Offsets are code points, end exclusive."""

from typing import Any, Literal, Self, get_args

from msgspec import Struct

Sentiment = Literal["positive", "neutral", "negative"]
SENTIMENTS: tuple[Sentiment, ...] = get_args(Sentiment)


class Span(Struct, frozen=True):
    """A stretch of a document: `document.text[start:end] == text`."""

    text: str
    start: int
    end: int

    @classmethod
    def of(cls, text: str, start: int, end: int) -> Self:
        return cls(text[start:end], start, end)

    def overlaps(self, other: "Span") -> bool:
        return self.start < other.end and other.start < self.end


class Triplet(Struct, frozen=True):
    """One opinion. `aspect` is None when the text does not name what the opinion is about."""

    aspect: Span | None
    opinion: Span
    sentiment: Sentiment
    score: float = 1.0

    def overlaps(self, other: "Triplet") -> bool:
        """Whether both the aspects and the opinions overlap. Two unnamed aspects do."""
        if self.aspect is None or other.aspect is None:
            return self.aspect is other.aspect and self.opinion.overlaps(other.opinion)
        return self.aspect.overlaps(other.aspect) and self.opinion.overlaps(other.opinion)


class Document(Struct, frozen=True, kw_only=True):
    """A text with its triplets, gold or predicted. `meta` holds the other columns of its row."""

    id: str = "1"
    text: str
    triplets: tuple[Triplet, ...] = ()
    meta: dict[str, Any] = {}

    def _repr_html_(self) -> str:
        """Notebooks look for this method on the object itself."""
        from aste.highlighting import render

        return render("notebook.html", documents=[self])


class Sentence(Struct, frozen=True):
    """Words as the model reads them, and where each stands in the document."""

    words: tuple[str, ...]
    offsets: tuple[tuple[int, int], ...]
    heads: tuple[int, ...] | None = None  # Each word's syntactic head; a root is its own head.


class Example(Struct, frozen=True):
    """A labelled document, with what its data set knows beyond the labels."""

    document: Document
    sentence: Sentence | None = None  # The data set's own words.
    labels_implicit: bool = False  # Whether opinions without a named aspect were labelled.
    source: str = ""  # The name of its data set or file.
    guessed: bool = False  # Its file still has a model's scores, so nobody may have checked it.
