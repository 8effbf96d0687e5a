"""Putting training data together without letting a scored sentence in."""

import math
import random
from collections.abc import Collection, Iterable, Sequence
from typing import Any, NamedTuple

import regex

from aste.datasets.catalogue import CATALOGUE, Source, resolve
from aste.errors import DataError
from aste.formats.research import IMPLICIT_OPINION
from aste.schema import Example
from aste.text.sentences import sentence_texts

_NOT_ALPHANUMERIC = regex.compile(r"[^\p{L}\p{N}]+")
_HELD_OUT_SHARE = 0.2
# The families that our own figures are measured on. They share sentences with each other and with the rest.
_SCORED_FAMILIES = ("v2", "memd", "asote", "cebab")


def text_key(text: str) -> str:
    """Equal for texts that differ only in case, spacing and punctuation."""
    return _NOT_ALPHANUMERIC.sub("", text.lower()) or text


def keys_of(examples: Iterable[Example]) -> set[str]:
    return {text_key(example.document.text) for example in examples}


def keys_within(examples: Iterable[Example]) -> set[str]:
    """Of each text and of each of its sentences."""
    texts = [example.document.text for example in examples]
    parts = (part for text in texts for part in sentence_texts(text) if any(map(str.isalnum, part)))
    return {*map(text_key, texts), *map(text_key, parts)}


def scored_keys(used: Collection[Source], splits: Collection[str] = ("dev", "test")) -> set[str]:
    """The sentences that must stay out of training on the `used` sources."""
    names = {source.name for source in used if source.split}
    if len({CATALOGUE[name].family for name in names}) > 1 or any(not CATALOGUE[n].labelled for n in names):
        names |= {name for name, data_set in CATALOGUE.items() if data_set.family in _SCORED_FAMILIES}
    held_out = {
        Source(name, split) for name in names for split in CATALOGUE[name].held_out if split in splits
    }
    return keys_within(example for source in held_out - set(used) for example in source.load())


class TrainingData(NamedTuple):
    train: list[Example]
    dev: list[Example]
    sources: dict[str, list[str]]
    notes: list[str]  # What was dropped or held out.
    teacher: dict[str, Any] | None = None  # How the model that labelled some of `train` was made.


def assemble(data: Sequence[str], dev: Sequence[str] = (), *, parses: bool = False) -> TrainingData:
    """One catalogued set with its own dev split is left as published; anything else is filtered."""
    sources = [source for name in data for source in resolve(name, "train")]
    dev_sources = [source for name in dev for source in resolve(name, "dev")]
    if not dev and all(source.split == "train" for source in sources):
        dev_sources = [Source(source.name, "dev") for source in sources]
    names = {"train": list(map(str, sources)), "dev": list(map(str, dev_sources))}
    notes: list[str] = []
    parts = _without_unworded([source.load(parses=parses) for source in sources], notes)
    dev_parts = [source.load(parses=parses) for source in dev_sources]
    if len(sources) == 1 and sources[0].split == "train" and dev_sources == [(sources[0].name, "dev")]:
        return TrainingData(parts[0], dev_parts[0], names, notes)
    if sources == dev_sources:
        texts = [example for part in parts for example in part]
        return TrainingData(
            texts, texts, names, ["The dev data is the training data: its F1 shows only the fit."]
        )

    test_keys = scored_keys([*sources, *dev_sources], ["test"])
    scored = test_keys | scored_keys([*sources, *dev_sources], ["dev"])
    for source, part in zip(dev_sources, dev_parts, strict=True):
        scored |= keys_within(part) if source.split else keys_of(part)
    train = _pool(parts, scored, "training", "a dev or test set", notes)
    validation = _pool(dev_parts, test_keys, "dev", "a test set", notes)
    if not dev_sources:
        train, validation = hold_out(train)
        notes.append(f"Held out {len(validation)} texts, by review, as the dev set.")
    if not train or not validation:
        raise DataError(
            " ".join(
                [
                    *notes,
                    "Too few texts are left to both train and validate. Texts with one id stay together.",
                ]
            )
        )
    return TrainingData(train, validation, names, notes)


def _without_unworded(parts: list[list[Example]], notes: list[str]) -> list[list[Example]]:
    """ "We waited an hour" has no triplet, but must not be taught as free of opinion."""
    kept = [
        [e for e in part if e.document.triplets or IMPLICIT_OPINION not in e.document.meta] for part in parts
    ]
    if dropped := sum(map(len, parts)) - sum(map(len, kept)):
        notes.append(f"Dropped {dropped} training texts whose only opinions have no opinion word.")
    return kept


def _pool(
    parts: list[list[Example]], barred: set[str], role: str, why: str, notes: list[str]
) -> list[Example]:
    pooled: list[Example] = []
    earlier: set[str] = set()
    leaked = repeated = 0
    for part in parts:
        for example in part:
            if barred and not barred.isdisjoint(keys_within([example])):
                leaked += 1
            elif text_key(example.document.text) in earlier:
                repeated += 1
            else:
                pooled.append(example)
        earlier |= keys_of(part)
    if leaked:
        notes.append(f"Dropped {leaked} {role} texts that occur in {why}.")
    if repeated:
        notes.append(f"Dropped {repeated} {role} texts that an earlier set already has.")
    return pooled


def hold_out(examples: list[Example], most: float = math.inf) -> tuple[list[Example], list[Example]]:
    """Sentences of one review share its id, and stay on one side; so do copies of a text."""
    reviews = list(dict.fromkeys(example.document.id for example in examples))
    chosen = set(
        random.Random(0).sample(
            reviews, math.ceil(len(reviews) * min(_HELD_OUT_SHARE, most / max(len(examples), 1)))
        )
    )
    keys = keys_of(example for example in examples if example.document.id in chosen)
    train = [example for example in examples if text_key(example.document.text) not in keys]
    return train, [example for example in examples if text_key(example.document.text) in keys]
