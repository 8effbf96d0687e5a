"""Word splitting, in the convention of the benchmarks: "wasn't" is "was" and "n't"."""

import html
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import lru_cache

import regex

from aste.schema import Sentence

_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}]"
_LETTER = rf"[[\p{{L}}\p{{N}}]--{_UNSPACED}]"
_INSIDE = rf"[{_LETTER}\p{{M}}\u00ad\u200c\u200d]"
_APOSTROPHE = r"(?:['’`´]|&\#0?39;|&\#x27;|&apos;|&rsquo;)"
_CLITIC = rf"(?:[nN]{_APOSTROPHE}[tT]|{_APOSTROPHE}(?i:s|re|ve|ll|d|m))(?!{_LETTER})"
# A word ends after 5,000 characters, since the matcher keeps state for each one.
_WORD = regex.compile(
    rf"""
      (?:https?://|www\.)[^\s<>"]*[^\s<>".,;:!?)]
    | {_CLITIC}
    | {_LETTER} (?: (?!{_CLITIC}) (?: {_INSIDE}
                                    | (?:[-‐‑]|{_APOSTROPHE})(?={_LETTER})
                                    | (?<=\d)[.,:/](?=\d) ) ){{0,4999}}+
    | &\#?[a-zA-Z0-9]{{2,8}};
    | \.{{2,}} | -{{2,}}
    | (?![\s\p{{Cc}}\p{{Cf}}]) \X   # Punctuation, an emoji, or a character of a script without spaces.
    """,
    regex.VERBOSE | regex.VERSION1,
)
_UNBROKEN = regex.compile(r"\S+")
_SURROGATE = regex.compile(r"\p{Cs}")
_PLAIN_PUNCTUATION = str.maketrans("’‘`´“”‐‑", "''''\"\"--", "\u00ad")


def without_surrogates(text: str) -> str:
    """Replace halves of broken emoji, which no tokenizer accepts, keeping every offset."""
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)


@lru_cache(maxsize=1 << 16)
def _normalise(word: str) -> str:
    plain = html.unescape(without_surrogates(word)).translate(_PLAIN_PUNCTUATION)
    return unicodedata.normalize("NFKC", plain).strip() or word


def split_words(text: str, start: int = 0, end: int | None = None) -> Sentence:
    """The words of `text[start:end]`."""
    return _sentence(text, _WORD.finditer(text, start, end))


def split_on_spaces(text: str) -> Sentence:
    """The words of a text that a data set has already split."""
    return _sentence(text, _UNBROKEN.finditer(text))


def words_touched(sentence: Sentence, start: int, end: int) -> tuple[int, int]:
    """The range of the words that overlap `start:end` of the text."""
    first = bisect_right(sentence.offsets, start, key=lambda word: word[1])
    return first, bisect_left(sentence.offsets, end, key=lambda word: word[0])


def _sentence(text: str, matches: Iterator["regex.Match[str]"]) -> Sentence:
    offsets = tuple(match.span() for match in matches)
    return Sentence(tuple(_normalise(text[start:end]) for start, end in offsets), offsets)
