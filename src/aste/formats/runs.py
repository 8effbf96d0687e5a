"""A benchmark run: its settings, versions, scores and test predictions as word indices, without text."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import replace

from aste.errors import DataError
from aste.formats.files import located
from aste.formats.word_labels import from_words
from aste.schema import Document, Example, Sentence, Sentiment, Triplet
from aste.storage import replacing
from aste.text.words import split_on_spaces

# Aspect start and end, opinion start and end (ends exclusive), sentiment.
Prediction = tuple[int, int, int, int, Sentiment]
_FORMAT_VERSION = 1


class Run(msgspec.Struct, kw_only=True):
    format_version: int = _FORMAT_VERSION
    recipe: str
    set: str
    seed: int
    settings: dict[str, dict[str, Any]]
    versions: dict[str, str]
    training: dict[str, Any]
    scores: dict[str, dict[str, float]]  # For "dev" and "test".
    predictions: list[list[Prediction]]  # For each test line, in order.

    @property
    def extra_data(self) -> bool:
        """Whether the model learnt from more than this set's train split."""
        data = self.training["data"]
        return data["train"] != [f"{self.set}:train"] or "unlabelled" in data or "continues" in self.training


def write_run(run: Run, path: Path) -> None:
    """Indented, but with the predictions on one line."""
    head = msgspec.json.format(msgspec.json.encode(replace(run, predictions=[])), indent=1)
    with replacing(path) as partial:
        partial.write_bytes(head.removesuffix(b"[]\n}") + msgspec.json.encode(run.predictions) + b"\n}\n")


def read_run(path: Path) -> Run:
    with located(str(path)):
        run = msgspec.json.decode(path.read_bytes(), type=Run)
        if run.format_version > _FORMAT_VERSION:
            raise ValueError(f"format {run.format_version} needs a newer aste")
        return run


def to_indices(triplets: Sequence[Triplet], sentence: Sentence) -> list[Prediction]:
    first = {start: word for word, (start, _) in enumerate(sentence.offsets)}
    after = {end: word + 1 for word, (_, end) in enumerate(sentence.offsets)}
    return [
        (
            first[t.aspect.start],
            after[t.aspect.end],
            first[t.opinion.start],
            after[t.opinion.end],
            t.sentiment,
        )
        for t in triplets
        if t.aspect
    ]


class _Predictions(msgspec.Struct):
    predictions: list[list[tuple[int, int, int, int, str]]]


def read_run_predictions(path: Path, gold: Sequence[Example]) -> list[Document]:
    """Only `predictions` is read, so another tool's file needs nothing else."""
    with located(str(path)):
        lines = msgspec.json.decode(path.read_bytes(), type=_Predictions).predictions
    if len(lines) != len(gold):
        raise DataError(f"{path} has predictions for {len(lines)} texts, and the gold has {len(gold)}.")
    documents = []
    for number, (example, line) in enumerate(zip(gold, lines, strict=True), 1):
        text = example.document.text
        with located(f"{path}, prediction {number}"):
            labels = [((a, b), (c, d), sentiment) for a, b, c, d, sentiment in line]
            triplets = from_words(text, example.sentence or split_on_spaces(text), labels)
        documents.append(replace(example.document, triplets=triplets))
    return documents
