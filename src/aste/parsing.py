"""Dependency trees from a spaCy pipeline, run on our own words."""

from collections.abc import Sequence
from functools import cache
from importlib.metadata import version
from typing import TYPE_CHECKING

from msgspec.structs import replace

from aste.errors import ModelError, needs_extra
from aste.features import Window

if TYPE_CHECKING:
    from spacy.language import Language


@cache
def _load(pipeline: str) -> "Language":
    with needs_extra("parser"):
        import spacy
    try:
        return spacy.load(pipeline, exclude=["ner", "lemmatizer", "attribute_ruler", "tagger"])
    except OSError as error:
        raise ModelError(
            f"The spaCy pipeline '{pipeline}' is not installed. Run: python -m spacy download {pipeline}"
        ) from error


class Parser:
    def __init__(self, pipeline: str) -> None:
        self._nlp = _load(pipeline)
        self.versions = {"spacy": version("spacy"), self._nlp.meta["name"]: self._nlp.meta["version"]}
        if "parser" not in self._nlp.pipe_names:
            raise ModelError(f"The spaCy pipeline '{pipeline}' has no dependency parser.")

    def parse(self, windows: Sequence[Window]) -> list[Window]:
        """The same windows, each with one tree over its words."""
        from spacy.tokens import Doc

        docs = (
            Doc(self._nlp.vocab, words=list(words), sent_starts=[True, *[False] * (len(words) - 1)])
            for words in (window.sentence.words for window in windows)
        )
        return [
            window._replace(sentence=replace(window.sentence, heads=tuple(token.head.i for token in doc)))
            for window, doc in zip(windows, self._nlp.pipe(docs), strict=True)
        ]
