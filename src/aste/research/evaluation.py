"""`aste evaluate`: every figure for one set of predictions."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from aste.errors import DataError
from aste.exports.reading import ReviewFile
from aste.formats.files import ending, read_text
from aste.formats.jsonl import read_documents
from aste.formats.labelled import is_doccano, read_labelled
from aste.formats.runs import read_run_predictions
from aste.highlighting import render
from aste.metrics.mistakes import count_mistakes, verdicts
from aste.metrics.scoring import LEVELS, Comparison, score
from aste.metrics.uncertainty import bootstrap_interval, calibration_error, paired_test
from aste.schema import Document, Example


def read_predictions(path: Path, gold: Sequence[Example]) -> list[Document]:
    """A run's JSON, results that `aste extract` saved, or any labelled format."""
    match ending(path):
        case "json" if read_text(path).lstrip().startswith("{"):
            return read_run_predictions(path, gold)
        case "jsonl" | "ndjson" if not is_doccano(path):
            return read_documents(path)
        case "csv" | "tsv" | "xlsx" | "parquet":
            saved = ReviewFile(path)
            with suppress(DataError):  # The reader of labelled data has its own say.
                iter(saved)
            if saved.findings.has_triplets:
                return list(saved)
    return [example.document for example in read_labelled(path)]


def figures(comparisons: Sequence[Comparison], rival: Sequence[Comparison] | None = None) -> dict[str, Any]:
    without_gold = [comparison for comparison in comparisons if not comparison.gold]
    found: dict[str, Any] = {
        "texts": len(comparisons),
        **{level: score(comparisons, level).summary() for level in LEVELS},
        "f1_interval": bootstrap_interval(comparisons),
        "errors": count_mistakes(comparisons),
        "triplet_free": {
            "texts": len(without_gold),
            "given_a_triplet": sum(bool(c.predicted) for c in without_gold),
        },
    }
    if any(triplet.score < 1 for comparison in comparisons for triplet in comparison.predicted):
        found["calibration_error"] = calibration_error(comparisons)
    if rival is not None:
        found["against"] = {"f1": score(rival).f1, **paired_test(comparisons, rival)._asdict()}
    return found


def comparison_page(title: str, comparisons: Sequence[Comparison]) -> str:
    """Gold against predicted, text by text."""
    cases = [(comparison, verdicts(comparison)) for comparison in comparisons]
    return render(
        "comparison.html",
        title=title,
        counts=score(comparisons),
        errors=count_mistakes(comparisons),
        cases=cases,
    )
