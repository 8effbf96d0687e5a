"""Sentence splitting. Line breaks and block-level HTML tags end a sentence too."""

from collections.abc import Iterator

import regex
from sentencex import get_sentence_boundaries

from aste.schema import Sentence
from aste.text.words import split_words, without_surrogates

_BLOCK_TAGS = "br|p|div|li|ul|ol|h[1-6]|hr|tr|td|table|blockquote"
_INLINE_TAGS = "a|b|i|u|em|strong|span|font|img|sub|sup"
# Attributes need an equals sign, so that "<a bit slow>" stays text.
_TAG = regex.compile(
    rf"(?i)</?(?:(?P<block>{_BLOCK_TAGS})|{_INLINE_TAGS})(?:\s+[\w-]+=[^<>]{{0,1000}})?\s*/?>|&nbsp;"
)
# The splitter's time grows faster than its input, so a very long line reaches it in stretches
# that end where a sentence clearly does, or failing that, where one may.
_LINE = regex.compile(r"[^\n\r\v\f\x85\u2028\u2029]+")
_CLEAR_END = regex.compile(r"(?<=\p{Ll}{4}[.!?])\s(?=\p{Lu})|(?<=[。！？])")
_ANY_END = regex.compile(r"\p{Sentence_Terminal}++(?!\d)")
_SHORT_STRETCH, _LONG_STRETCH = 2000, 8000


def split_sentences(text: str, language: str = "en") -> Iterator[Sentence]:
    """Every sentence that has a word, in order."""
    visible = _TAG.sub(lambda tag: ("\n" if tag["block"] else " ") * len(tag[0]), without_surrogates(text))
    for start, end in _stretches(visible):
        found = get_sentence_boundaries(language, visible[start : min(end, start + _LONG_STRETCH)])
        starts = sorted({start, *(start + boundary["start_index"] for boundary in found)})
        for first, last in zip(starts, [*starts[1:], end], strict=True):
            sentence = split_words(visible, first, last)
            if sentence.words:
                yield sentence


def _stretches(text: str) -> Iterator[tuple[int, int]]:
    for line in _LINE.finditer(text):
        start, end = line.span()
        while end - start > _SHORT_STRETCH and (
            cut := _CLEAR_END.search(text, start + _SHORT_STRETCH, min(end, start + _LONG_STRETCH))
            or _ANY_END.search(text, min(end, start + _LONG_STRETCH - 10), end)
        ):
            yield start, cut.end()
            start = cut.end()
        yield start, end


def sentence_texts(text: str, language: str = "en") -> Iterator[str]:
    return (text[s.offsets[0][0] : s.offsets[-1][1]] for s in split_sentences(text, language))
