"""Telling languages apart, to spot text that is mostly in another language than the model's."""

from collections.abc import Iterable
from itertools import islice

import pycld2
import regex

_UNREADABLE = regex.compile(r"[\p{C}]+")  # The detector refuses control characters.
_SAMPLE_CHARACTERS = 2000
_NO_EVIDENCE = ("un", "xx", "sco")  # Unknown, a script alone, and Scots, which short English is taken for.


def other_language(text: str, language: str) -> str | None:
    """The name of the text's language, if it is clearly not `language`. A few words seldom are."""
    sample = text[:_SAMPLE_CHARACTERS]
    if not sample.isprintable():
        sample = _UNREADABLE.sub(" ", sample)
    reliable, _, ((name, code, _, _), *others) = pycld2.detect(sample, isPlainText=True)
    if not reliable or code.partition("-")[0] in (language, *_NO_EVIDENCE):
        return None
    if any(other == language and share >= 40 for _, other, share, _ in others):
        return None
    return name.replace("_", " ").title()


def main_language(texts: Iterable[str]) -> str | None:
    """The code of the language that most of the texts are in."""
    sample = _UNREADABLE.sub(" ", " ".join(text[:_SAMPLE_CHARACTERS] for text in islice(texts, 500)))
    code = pycld2.detect(sample, isPlainText=True)[2][0][1].partition("-")[0]
    return None if code in _NO_EVIDENCE else code
