"""Labels given as word indices, as research data has them."""

from collections.abc import Iterable

from aste.schema import SENTIMENTS, Document, Example, Sentence, Sentiment, Span, Triplet
from aste.text.words import split_on_spaces, split_words, without_surrogates, words_touched

WordRange = tuple[int, int]  # End exclusive.
WordTriplet = tuple[WordRange | None, WordRange, str]

_SPELLINGS = {spelling: name for name in SENTIMENTS for spelling in (name, name[:3])}


def read_sentiment(spelling: str) -> Sentiment:
    if (sentiment := _SPELLINGS.get(spelling.strip().lower())) is None:
        raise ValueError(f"the sentiment {spelling!r} is not positive, neutral or negative")
    return sentiment


def from_words(text: str, sentence: Sentence, labels: Iterable[WordTriplet]) -> tuple[Triplet, ...]:
    def span(start: int, end: int) -> Span:
        if not 0 <= start < end <= len(sentence.words):
            raise ValueError(f"words {start} to {end - 1} are not a span of its {len(sentence.words)} words")
        return Span.of(text, sentence.offsets[start][0], sentence.offsets[end - 1][1])

    return tuple(
        Triplet(span(*aspect) if aspect else None, span(*opinion), read_sentiment(sentiment))
        for aspect, opinion, sentiment in labels
    )


def example_from_words(
    number: int, text: str, labels: Iterable[WordTriplet], *, labels_implicit: bool = False
) -> Example:
    sentence = split_on_spaces(text)
    document = Document(id=str(number), text=text, triplets=from_words(text, sentence, labels))
    return Example(document, sentence, labels_implicit)


def to_words(example: Example) -> tuple[list[str], list[WordTriplet]]:
    """The words as they stand in the text, and the labels over them."""
    text = without_surrogates(example.document.text)
    sentence = example.sentence or split_words(text)

    def words(span: Span) -> WordRange:
        return words_touched(sentence, span.start, span.end)

    labels: list[WordTriplet] = [
        (words(t.aspect) if t.aspect else None, words(t.opinion), t.sentiment)
        for t in example.document.triplets
    ]
    # An accent can attach to a space, and a word here must hold none.
    return ["".join(text[start:end].split()) for start, end in sentence.offsets], labels
