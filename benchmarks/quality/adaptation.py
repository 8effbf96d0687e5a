"""A learning curve on DMASTE beauty: its published labels stand in for a person who corrects a sheet.

Usage: python benchmarks/quality/adaptation.py [--starts bundled bare] [--sizes 50 200 500] [--seeds 1 2 3]
"""

import argparse
from itertools import product
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

from msgspec.structs import replace

import aste
from aste.datasets.catalogue import Source
from aste.datasets.pooling import assemble
from aste.labelling.picking import DOUBTFUL_SCORE, choose
from aste.labelling.writing import write_labelled
from aste.metrics.scoring import compare, score
from aste.model_folder import find_model
from aste.schema import Document, Example, Span, Triplet
from aste.training.fitting import fit
from aste.training.recipe import load_recipe

REVIEWS = {example.document.id: example.document for example in Source("dmaste-beauty", "train").load()}
SCORED = {"beauty dev": Source("dmaste-beauty", "dev").load(), "V2 dev": assemble(["v2"]).dev}
# The bare encoder needs many more steps than a trained model. Neither side uses FGM.
BARE = ["epochs=30", "batch_size=8", "adversarial=0"]


def corrected(sentence: Document) -> Example:
    """With the review's triplets that lie within the sentence."""
    review = REVIEWS[sentence.id]
    start = review.text.index(sentence.text)

    def inside(span: Span | None) -> bool:
        return span is None or (start <= span.start and span.end <= start + len(sentence.text))

    def moved(span: Span) -> Span:
        return Span(span.text, span.start - start, span.end - start)

    kept = [t for t in review.triplets if inside(t.aspect) and inside(t.opinion)]
    triplets = tuple(Triplet(t.aspect and moved(t.aspect), moved(t.opinion), t.sentiment) for t in kept)
    return Example(replace(sentence, triplets=triplets))


def write_sheet(model: str, size: int, choice: str, seed: int, path: Path) -> None:
    extractor = aste.load(model, min_score=DOUBTFUL_SCORE)
    chosen = choose(REVIEWS.values(), extractor, size, at_random=choice == "random", seed=seed, skip=set())
    write_labelled(list(map(corrected, chosen)), path, "sheet", checked=True)


def scores(extractor: aste.Extractor) -> list[float]:
    return [score(compare(g, extractor.annotate_examples(g, presplit=False))).f1 for g in SCORED.values()]


def run(model: str, start: str, size: int, choice: str, seed: int, overrides: list[str]) -> list[float]:
    folder = find_model(model) if start == "bundled" else None
    own = [f"seed={seed}", *overrides]
    recipe = (
        load_recipe("continue", ["parser=", *own], folder.config)
        if folder
        else load_recipe("default", [*BARE, *own])
    )
    with TemporaryDirectory() as place:
        write_sheet(model, size, choice, seed, sheet := Path(place, "labels.xlsx"))
        return scores(
            fit(recipe, assemble([str(sheet)]), Path(place, "checkpoint"), start=folder).extractor()
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="default")
    parser.add_argument("--starts", nargs="+", default=["bundled", "bare"])
    parser.add_argument("--choices", nargs="+", default=["picked", "random"])
    parser.add_argument("--sizes", nargs="+", type=int, default=[50, 200, 500])
    parser.add_argument("--seeds", nargs="+", type=int, default=[1, 2, 3])
    parser.add_argument("--set", nargs="+", default=[], metavar="KEY=VALUE")
    asked = parser.parse_args()
    print("Before:", dict(zip(SCORED, (round(f1, 1) for f1 in scores(aste.load(asked.model))), strict=True)))
    for start, size, choice in product(asked.starts, asked.sizes, asked.choices):
        runs = [run(asked.model, start, size, choice, seed, asked.set) for seed in asked.seeds]
        cells = [
            f"{name} {fmean(values):.1f} ({', '.join(f'{value:.1f}' for value in values)})"
            for name, values in zip(SCORED, zip(*runs, strict=True), strict=True)
        ]
        print(f"From {start}, {size} {choice}: {'; '.join(cells)}", flush=True)
