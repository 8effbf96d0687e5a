"""`aste distill`: a teacher and unlabelled text in, a small model out."""

import random
from collections.abc import Iterable, Sequence
from itertools import chain, islice, zip_longest
from pathlib import Path

from msgspec.structs import replace

from aste.datasets.catalogue import Source, resolve
from aste.datasets.pooling import TrainingData, assemble, hold_out, keys_within, scored_keys
from aste.decoding import calibrate
from aste.distillation.teacher import teach
from aste.errors import DataError
from aste.exports.reading import ReviewFile
from aste.exports.sentences import distinct_sentences
from aste.formats.tables.options import ReadOptions
from aste.model_folder import ModelFolder
from aste.schema import Document, Example
from aste.storage import beside
from aste.training.sampling import TAUGHT, TAUGHT_EMPTY
from aste.training.train import Training

_LIKELY = 0.2
_MOST_HELD_OUT = 2000


def distill(
    texts: Sequence[str],
    teacher: ModelFolder,
    training: Training,
    *,
    most: int,
    labelled: Sequence[str] = (),
    dev: Sequence[str] = (),
    options: ReadOptions = ReadOptions(),  # noqa: B008
    labels: Path | None = None,
) -> None:
    """`labelled` data is learnt as it is, beside the teacher's labels for up to `most` sentences."""
    sources = [source for name in texts for source in resolve(name, "train", needs_labels=False)]
    gold = assemble(labelled, dev) if labelled else _only_dev(dev)
    sentences, notes = _gather(sources, gold, options, teacher.config.language, most)
    journal = labels or beside(training.output, "labels")
    implicit = teacher.config.network.implicit_aspects
    taught = [
        Example(d, None, implicit, TAUGHT if any(t.score >= _LIKELY for t in d.triplets) else TAUGHT_EMPTY)
        for d in teach(teacher, sentences, journal, training.device)
    ]
    validation = gold.dev
    if not validation:
        taught, held_out = hold_out(taught, _MOST_HELD_OUT)
        validation = [_as_the_teacher_decides(example, teacher) for example in held_out]
        notes.append(
            f"The dev set is {len(validation):,} held-out sentences as the teacher labelled them, "
            "so F1 and scores show agreement with the teacher, not accuracy."
        )
    names = gold.sources | {"unlabelled": list(map(str, sources))}
    training.run(TrainingData([*gold.train, *taught], validation, names, notes, teacher.config.training))
    if not labels:
        journal.unlink()


def _only_dev(dev: Sequence[str]) -> TrainingData:
    sources = [source for name in dev for source in resolve(name, "dev")]
    examples = [example for source in sources for example in source.load()]
    return TrainingData([], examples, {"train": [], "dev": list(map(str, sources))}, [])


def _gather(
    sources: list[Source], gold: TrainingData, options: ReadOptions, language: str, most: int
) -> tuple[list[Document], list[str]]:
    """A seeded sample in which the sources take turns, and the notes on it."""
    labelled = [
        source for name in (*gold.sources["train"], *gold.sources["dev"]) for source in resolve(name, None)
    ]
    barred = scored_keys([*sources, *labelled]) | keys_within([*gold.train, *gold.dev])
    parts = [list(distinct_sentences(_reviews(source, options), language, barred)) for source in sources]
    for part in parts:
        random.Random(0).shuffle(part)
    chosen = list(islice(filter(None, chain.from_iterable(zip_longest(*parts))), most))
    if not chosen:
        raise DataError("The texts hold no sentence that is not in the labelled, dev or test data.")
    note = (
        f"The teacher labelled {len(chosen):,} of the {sum(map(len, parts)):,} distinct sentences "
        "that are in no labelled, dev or test set."
    )
    return chosen, [*gold.notes, note]


def _reviews(source: Source, options: ReadOptions) -> Iterable[Document]:
    reviews = (e.document for e in source.load()) if source.split else ReviewFile(Path(source.name), options)
    return (replace(review, id=f"{Path(source.name).name}:{review.id}") for review in reviews)


def _as_the_teacher_decides(example: Example, teacher: ModelFolder) -> Example:
    calibration, document = teacher.config.calibration, example.document
    kept = (t for t in document.triplets if calibrate(t.score, calibration) >= calibration.min_score)
    return replace(example, document=replace(document, triplets=tuple(replace(t, score=1.0) for t in kept)))
