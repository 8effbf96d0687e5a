"""`aste evaluate`"""

import json
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from aste.cli.options import Device, MinScore, Presplit
from aste.errors import SettingsError


def evaluate(
    gold: Annotated[
        str, Argument(help="A labelled file, or a data set such as 14res:test. [default split: dev]")
    ],
    model: Annotated[
        str | None, Option("--model", "-m", help="The model to score. [default: default]")
    ] = None,
    predictions: Annotated[Path | None, Option(help="Score this file instead of a model.")] = None,
    against: Annotated[Path | None, Option(help="Other predictions, for a paired test.")] = None,
    html: Annotated[Path | None, Option(help="Write a page of gold against predicted.")] = None,
    save: Annotated[Path | None, Option(help="Write the predictions as JSON Lines.")] = None,
    as_json: Annotated[bool, Option("--json", help="Print the figures as JSON.")] = False,
    presplit: Presplit = False,
    explicit_only: Annotated[
        bool, Option("--explicit-only", help="Leave out triplets with no aspect.")
    ] = False,
    min_score: MinScore = None,
    device: Device = "cpu",
) -> None:
    """Score a model or a predictions file: exact spans and sentiment, micro-averaged."""
    from aste.datasets.catalogue import resolve
    from aste.formats.jsonl import to_json
    from aste.loading import load
    from aste.metrics.scoring import compare
    from aste.progress import say
    from aste.research.evaluation import comparison_page, figures, read_predictions
    from aste.storage import check_output, write_text

    if predictions and (model or min_score is not None):
        raise SettingsError("--predictions are scored as they are: leave out --model and --min-score.")
    for output in filter(None, (html, save)):
        check_output(output, filter(None, (Path(gold), predictions, against)))
    sources = resolve(gold, "dev")
    title = ", ".join(map(str, sources))
    extractor = None if predictions else load(model or "default", device=device, min_score=min_score)
    parses = extractor is not None and extractor.config.network.syntax == "given"
    examples = [example for source in sources for example in source.load(parses=parses)]
    say(f"Scoring {len(examples):,} texts of {title}.")
    if extractor:
        documents = list(extractor.annotate_examples(examples, presplit=presplit or parses))
    elif predictions:
        documents = read_predictions(predictions, examples)
    comparisons = compare(examples, documents, explicit_only=explicit_only)
    rival = (
        compare(examples, read_predictions(against, examples), explicit_only=explicit_only)
        if against
        else None
    )
    found = figures(comparisons, rival)
    if html:
        write_text(html, comparison_page(title, comparisons))
    if save:
        write_text(save, "".join(to_json(document).decode() + "\n" for document in documents))
    print(json.dumps(found, indent=2) if as_json else _readable(found))


def _readable(found: dict[str, Any]) -> str:
    from aste.metrics.scoring import LEVELS

    row = "{level:<9}{precision:>10.2f}{recall:>8.2f}{f1:>8.2f}{correct:>9}{predicted:>11}{gold:>7}"
    lines = [
        "          Precision  Recall      F1  Correct  Predicted   Gold",
        *(row.format(level=level.title(), **found[level]) for level in LEVELS),
        "",
        "95% interval of triplet F1: {:.2f} to {:.2f}".format(*found["f1_interval"]),
        "Errors: " + ", ".join(f"{count} {kind}" for kind, count in found["errors"].items()),
    ]
    if found["triplet_free"]["texts"]:
        lines.append(
            "Texts with no gold triplet: {texts}, of which {given_a_triplet} got one".format(
                **found["triplet_free"]
            )
        )
    if "calibration_error" in found:
        lines.append(f"Calibration error: {found['calibration_error']:.3f}")
    if "against" in found:
        lines.append(
            "Against F1 {f1:.2f}: {difference:+.2f} (95% interval {interval[0]:+.2f} to {interval[1]:+.2f}), "
            "p = {p_value:.4f}".format(**found["against"])
        )
    return "\n".join(lines)
