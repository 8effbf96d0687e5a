"""Scoring a finished model on a benchmark set, as a run that can be kept."""

from typing import Any

import msgspec

from aste.datasets.catalogue import Source
from aste.extractor import Extractor
from aste.formats.runs import Run, to_indices
from aste.metrics.scoring import Comparison, compare, score
from aste.text.words import split_on_spaces

_KEPT = ("data", "dev_f1_by_epoch", "best_epoch", "device", "dtype")


def score_run(name: str, extractor: Extractor, data_set: str, settings: dict[str, Any]) -> Run:
    config, record = extractor.config, extractor.config.training

    def predict(split: str) -> list[Comparison]:
        examples = Source(data_set, split).load(parses=config.network.syntax == "given")
        return compare(examples, extractor.annotate_examples(examples, presplit=True))

    test = predict("test")
    training = {key: record[key] for key in _KEPT} | {"calibration": msgspec.to_builtins(config.calibration)}
    if earlier := record["continues"]:
        training["continues"] = {key: earlier[key] for key in ("settings", "data")}
    return Run(
        recipe=name,
        set=data_set,
        seed=record["settings"]["seed"],
        settings={table: values for table, values in settings.items() if values},
        versions=record["versions"],
        training=training,
        scores={"dev": score(predict("dev")).summary(), "test": score(test).summary()},
        predictions=[to_indices(c.predicted, split_on_spaces(c.text)) for c in test],
    )
