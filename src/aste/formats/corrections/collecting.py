"""Gathering the checked texts of a file, and everything that is wrong with it, before anything is said."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import msgspec
from msgspec.structs import replace

from aste.errors import DataError
from aste.formats.jsonl import as_gold
from aste.progress import counted, say
from aste.schema import Document, Example, Span, Triplet
from aste.text.words import split_words, words_touched


def on_whole_words(document: Document) -> tuple[Document, list[str]]:
    """Spans without white space at their ends and widened to whole words, and what was widened."""
    if not document.triplets:
        return document, []
    text, sentence, widened = document.text, split_words(document.text), {}

    def aligned(span: Span) -> Span:
        first, last = words_touched(sentence, span.start, span.end)
        if first >= last:
            raise ValueError(f"the label at {span.start}-{span.end} is on no word")
        whole = Span.of(text, sentence.offsets[first][0], sentence.offsets[last - 1][1])
        if whole.start < span.start or whole.end > span.end:
            widened[span] = f"{span.text!r} cuts through a word, and became {whole.text!r}"
        return whole

    triplets = (
        replace(t, aspect=t.aspect and aligned(t.aspect), opinion=aligned(t.opinion))
        for t in document.triplets
    )
    return replace(document, triplets=tuple(dict.fromkeys(triplets))), list(widened.values())


class Collector:
    def __init__(self, path: Path, how_to_check: str) -> None:
        self._path, self._how_to_check = path, how_to_check
        self._documents: list[Document] = []
        self._problems: list[str] = []
        self.unchecked = 0

    @contextmanager
    def at(self, place: str) -> Iterator[None]:
        """Note whatever is wrong inside the block, and go on."""
        try:
            yield
        except (ValueError, msgspec.MsgspecError) as error:
            self._problems.append(f"{place}: {error}")

    def tell(self, place: str, message: str) -> None:
        say(f"{self._path}, {place}: {message}.")

    def add(self, place: str, document: Document, triplets: Iterable[Triplet]) -> None:
        with self.at(place):
            aligned, widened = on_whole_words(replace(document, triplets=tuple(triplets)))
            for message in widened:
                self.tell(place, message)
            pairs = [(t.aspect, t.opinion) for t in aligned.triplets]
            if len(set(pairs)) < len(pairs):
                self.tell(place, "one pair has several sentiments, and a model can learn only one")
            self._documents.append(aligned)

    def examples(self) -> list[Example]:
        if self._problems:
            lines = "".join(f"\n  {problem}" for problem in self._problems)
            raise DataError(f"{self._path} has {counted(len(self._problems), 'problem')} to mend:{lines}")
        if not self._documents:
            raise DataError(f"Nobody has checked any text in {self._path}. {self._how_to_check}")
        if self.unchecked:
            say(
                f"{self._path}: using {counted(len(self._documents), 'checked text')}, and leaving out "
                f"{self.unchecked:,} that nobody has checked. {self._how_to_check}"
            )
        return as_gold(self._documents)
