"""The model card, written from what training recorded."""

from collections.abc import Iterator
from typing import Any

from aste.config import ModelConfig
from aste.datasets.catalogue import CATALOGUE
from aste.training.calibration import enough_to_choose

Record = dict[str, Any]
_ROLES = {"train": "labels", "unlabelled": "text, model-labelled by the teacher"}
_CHOSEN = """The epoch, the calibration and
that threshold were chosen on the same texts, so expect less on new ones, and less again in other domains."""
_TOO_FEW = "On so few texts these figures are rough. Expect less in other domains."


def model_card(config: ModelConfig) -> str:
    record = config.training
    implicit = "are found too" if config.network.implicit_aspects else "are not found"
    dev, notes = record["dev"], "".join(f"\n- {note}" for note in record["notes"])
    caution = _CHOSEN if enough_to_choose(dev["gold"]) else _TOO_FEW
    return f"""---
library_name: aste
language: {config.language}
tags: [aspect-sentiment-triplet-extraction, onnx]
---

# D2E2S on {config.network.encoder}

Finds (aspect, opinion, sentiment) triplets in reviews. Load this folder with `aste.load`.
Syntax: `{config.network.syntax}`. Opinions that name no aspect {implicit}.

## Training data

{record["texts"]["train"]:,} texts.{notes}

{_sources(record)}

The licences of the data and of the encoder may limit what these weights can be used for.

## Figures

On {record["texts"]["dev"]:,} dev texts: precision {dev["precision"]:.1f}, recall {dev["recall"]:.1f},
F1 {dev["f1"]:.1f}, at a minimum score of {config.calibration.min_score}. {caution}
`config.json` has every setting.

{_by_source(record)}

## Known weaknesses

- A complaint with no opinion word ("We waited an hour") has no triplet, so it is missed.
- An aspect is paired only with opinions in its own sentence.
- A score estimates the chance of an exact match on text like the dev data. It is less reliable elsewhere.
"""


def _lineage(record: Record | None) -> Iterator[Record]:
    """This run, those that it continues, and their teachers."""
    if record:
        yield record
        yield from _lineage(record.get("continues"))
        yield from _lineage(record.get("teacher"))


def _sources(record: Record) -> str:
    rows: dict[tuple[str, str, str], dict[str, None]] = {}
    for run in _lineage(record):
        for role, used in _ROLES.items():
            for source in run["data"].get(role, ()):
                known = CATALOGUE.get(source.partition(":")[0])
                terms = (known.licence, known.credit) if known else ("unknown", "unknown")
                rows.setdefault((used, *terms), {})[source.removesuffix(":train")] = None
    lines = [f"| {', '.join(names)} | {' | '.join(cells)} |" for cells, names in rows.items()]
    return "\n".join(["| Data | Used for its | Licence as stated | Credit |", "|---|---|---|---|", *lines])


def _by_source(record: Record) -> str:
    lines = [
        f"| {name} | {own['texts']:,} | {own['f1']:.1f} | {own['explicit_f1']:.1f} |"
        for name, own in record["dev_by_source"].items()
    ]
    return "\n".join(["| Dev set | Texts | F1 | F1 without implicit aspects |", "|---|---|---|---|", *lines])
