"""Spans as a person types them: the words, and "#2" for their second occurrence."""

import re

from aste.schema import Span
from aste.text.words import split_words

_NUMBERED = re.compile(r"(?P<term>.*\S)\s*#\s*(?P<number>\d{1,6})", re.DOTALL)


def _letters(text: str) -> tuple[str, list[tuple[int, int]]]:
    """The text without case, spaces and curly quotes; and for each character left, where its word is."""
    sentence = split_words(text)
    words = [word.casefold() for word in sentence.words]
    return "".join(words), [place for word, place in zip(words, sentence.offsets, strict=True) for _ in word]


class Terms:
    def __init__(self, text: str) -> None:
        self._text = text
        self._letters, self._places = _letters(text)

    def _occurrences(self, term: str) -> tuple[list[Span], list[Span]]:
        """As whole words, and as parts of words (widened to those)."""
        wanted, places = _letters(term)[0], self._places
        whole: list[Span] = []
        partial: list[Span] = []
        start = self._letters.find(wanted) if wanted else -1
        while start >= 0:
            end = start + len(wanted)
            cuts = (start and places[start - 1] == places[start]) or places[end : end + 1] == [
                places[end - 1]
            ]
            (partial if cuts else whole).append(Span.of(self._text, places[start][0], places[end - 1][1]))
            start = self._letters.find(wanted, start + 1)
        return whole, partial

    def name(self, span: Span) -> str:
        """For a span of whole words."""
        found = self._occurrences(span.text)[0]
        plain = len(found) == 1 and not _NUMBERED.fullmatch(span.text)
        return span.text if plain else f"{span.text} #{found.index(span) + 1}"

    def find(self, term: str) -> tuple[Span, bool]:
        """The span, and whether it had to be widened to whole words."""
        if numbered := _NUMBERED.fullmatch(term):
            found = self._occurrences(numbered["term"])[0]
            if 0 < int(numbered["number"]) <= len(found):
                return found[int(numbered["number"]) - 1], False
        whole, partial = self._occurrences(term)
        if len(whole) > 1:
            raise ValueError(
                f"{term!r} occurs {len(whole)} times: write '{term} #1' or '{term} #2' to say which"
            )
        if not whole and len(set(partial)) != 1:
            raise ValueError(f"{term!r} is not in the text: copy whole words as they stand there")
        return (whole or partial)[0], not whole
