"""Putting training data together without letting a scored sentence in."""

import math
import random
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import regex

from aste.datasets.catalogue import CATALOGUE, Source, resolve
from aste.errors import DataError
from aste.schema import Example

_NOT_ALPHANUMERIC = regex.compile(r"[^\p{L}\p{N}]+")
_HELD_OUT_SHARE = 0.2


def text_key(text: str) -> str:
    """Equal for texts that differ only in case, spacing and punctuation."""
    return _NOT_ALPHANUMERIC.sub("", text.lower()) or text


def keys_of(examples: Iterable[Example]) -> set[str]:
    return {text_key(example.document.text) for example in examples}


class TrainingData(NamedTuple):
    train: list[Example]
    dev: list[Example]
    sources: dict[str, list[str]]
    notes: list[str]  # What was dropped or held out.


def assemble(data: Sequence[str], dev: Sequence[str] = (), *, parses: bool = False) -> TrainingData:
    """One catalogued set with its own dev split is left as published; anything else is filtered."""
    sources = [source for name in data for source in resolve(name, "train")]
    dev_sources = [source for name in dev for source in resolve(name, "dev")]
    if not dev and all(source.split == "train" for source in sources):
        dev_sources = [Source(source.name, "dev") for source in sources]
    names = {"train": list(map(str, sources)), "dev": list(map(str, dev_sources))}
    parts = [source.load(parses=parses) for source in sources]
    dev_parts = [source.load(parses=parses) for source in dev_sources]
    if len(sources) == 1 and sources[0].split == "train" and dev_sources == [(sources[0].name, "dev")]:
        return TrainingData(parts[0], dev_parts[0], names, [])
    if sources == dev_sources:
        texts = [example for part in parts for example in part]
        return TrainingData(
            texts, texts, names, ["The dev data is the training data: its F1 shows only the fit."]
        )

    used = {*sources, *dev_sources}
    catalogued = {source.name for source in used if source.split}
    held_out = {Source(name, split) for name in catalogued for split in CATALOGUE[name].held_out} - used
    test_keys = keys_of(e for source in held_out if source.split == "test" for e in source.load())
    scored = test_keys | keys_of(e for source in held_out if source.split == "dev" for e in source.load())
    scored |= keys_of(example for part in dev_parts for example in part)
    notes: list[str] = []
    train = _pool(parts, scored, "training", "a dev or test set", notes)
    validation = _pool(dev_parts, test_keys, "dev", "a test set", notes)
    if not dev_sources:
        train, validation = _hold_out(train)
        notes.append(f"Held out {len(validation)} texts, by review, as the dev set.")
    if not train or not validation:
        raise DataError(" ".join([*notes, "Too few texts are left to both train and validate."]))
    return TrainingData(train, validation, names, notes)


def _pool(
    parts: list[list[Example]], barred: set[str], role: str, why: str, notes: list[str]
) -> list[Example]:
    pooled: list[Example] = []
    earlier: set[str] = set()
    leaked = repeated = 0
    for part in parts:
        for example in part:
            key = text_key(example.document.text)
            if key in barred:
                leaked += 1
            elif key in earlier:
                repeated += 1
            else:
                pooled.append(example)
        earlier |= keys_of(part)
    if leaked:
        notes.append(f"Dropped {leaked} {role} texts that occur in {why}.")
    if repeated:
        notes.append(f"Dropped {repeated} {role} texts that an earlier set already has.")
    return pooled


def _hold_out(examples: list[Example]) -> tuple[list[Example], list[Example]]:
    """Sentences of one review share its id, and stay on one side; so do copies of a text."""
    reviews = list(dict.fromkeys(example.document.id for example in examples))
    chosen = set(random.Random(0).sample(reviews, math.ceil(len(reviews) * _HELD_OUT_SHARE)))
    keys = keys_of(example for example in examples if example.document.id in chosen)
    train = [example for example in examples if text_key(example.document.text) not in keys]
    return train, [example for example in examples if text_key(example.document.text) in keys]
