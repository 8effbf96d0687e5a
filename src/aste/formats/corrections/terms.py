"""Spans as a person types them: the words, and "#2" for their second occurrence."""

import re

from aste.schema import Span
from aste.text.words import split_words

_NUMBERED = re.compile(r"(?P<term>.*\S)\s*#\s*(?P<number>\d{1,6})", re.DOTALL)
_CAUGHT_IN_COPYING = ' .,;:!?"“”„()'


def _letters(text: str) -> tuple[str, list[tuple[int, int]]]:
    """The text without case, curly quotes and spaces at punctuation; and where each character's word is."""
    sentence, letters, places = split_words(text), [""], [(0, 0)]
    for word, place in zip(sentence.words, sentence.offsets, strict=True):
        if letters[-1][-1:].isalnum() and word[0].isalnum() and places[-1][1] < place[0]:
            letters.append(" ")
            places.append((places[-1][1], place[0]))
        letters.append(word.casefold())
        places += [place] * len(letters[-1])
    return "".join(letters), places[1:]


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
        """For a span of whole words. A number also makes `find` take the words as they are."""
        found = self._occurrences(span.text)[0]
        literal = _NUMBERED.fullmatch(span.text) or span.text.strip(_CAUGHT_IN_COPYING + "-") != span.text
        return span.text if len(found) == 1 and not literal else f"{span.text} #{found.index(span) + 1}"

    def find(self, term: str) -> Span:
        numbered = _NUMBERED.fullmatch(term)
        repeated = self._occurrences(numbered["term"])[0] if numbered else []
        if numbered and 0 < int(numbered["number"]) <= len(repeated):
            return repeated[int(numbered["number"]) - 1]
        whole, partial = self._occurrences(term.strip(_CAUGHT_IN_COPYING))
        if len(whole) == 1:
            return whole[0]
        if whole:
            raise ValueError(
                f"{term!r} occurs {len(whole)} times: write '{term} #1' or '{term} #2' to say which"
            )
        if repeated:
            raise ValueError(f"{term!r} is not in the text, which has only {len(repeated)} of them")
        if partial:  # Widening could turn "comfortable" into "uncomfortable".
            raise ValueError(f"{term!r} is only a part of {partial[0].text!r}: copy whole words")
        raise ValueError(f"{term!r} is not in the text: copy the words as they stand there")
