"""The model card, written from what training recorded."""

from typing import Any

from aste.config import ModelConfig
from aste.datasets.catalogue import CATALOGUE


def model_card(config: ModelConfig) -> str:
    record = config.training
    implicit = "are found too" if config.network.implicit_aspects else "are not found"
    dev = record["dev"]
    return f"""---
library_name: aste
language: {config.language}
tags: [aspect-sentiment-triplet-extraction, onnx]
---

# D2E2S on {config.network.encoder}

Finds (aspect, opinion, sentiment) triplets in reviews. Load this folder with `aste.load`.
Syntax: `{config.network.syntax}`. Opinions that name no aspect {implicit}.

## Training data

{record["texts"]["train"]:,} texts. {" ".join(record["notes"])}

{_sources(record)}

The licences of the data and of the encoder may limit what these weights can be used for.

## Figures

On {record["texts"]["dev"]:,} dev texts: precision {dev["precision"]:.1f}, recall {dev["recall"]:.1f},
F1 {dev["f1"]:.1f}, at a minimum score of {config.calibration.min_score}. The epoch, the calibration and
that threshold were chosen on the same texts, so expect less on new ones, and less again in other domains.
`config.json` has every setting.
"""


def _sources(record: dict[str, Any] | None) -> str:
    """Of this run and of those that it continues."""
    rows: dict[tuple[str, str], list[str]] = {}
    while record:
        for source in record["data"]["train"]:
            known = CATALOGUE.get(source.partition(":")[0])
            rows.setdefault((known.licence, known.credit) if known else ("unknown", "unknown"), []).append(
                source
            )
        record = record["continues"]
    lines = [f"| {', '.join(names)} | {licence} | {credit} |" for (licence, credit), names in rows.items()]
    return "\n".join(["| Data | Licence as stated | Labelled by |", "|---|---|---|", *lines])
