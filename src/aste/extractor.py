"""The only inference pipeline: text, sentences, windows, batches, scores, triplets."""

from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from msgspec.structs import replace

from aste.config import ModelConfig
from aste.contract import Backend
from aste.decoding import best_of_overlapping, decode
from aste.errors import DataError, ModelError, SettingsError
from aste.features import Featurizer, Window, batches_by_length
from aste.parsing import Parser
from aste.schema import Document, Example, Sentence, Triplet
from aste.text.sentences import split_sentences

# Reading further ahead gives batches with less padding; starting small gives a quick first result.
_FIRST_READ_AHEAD, _MAX_READ_AHEAD = 32, 2048


class _Step(NamedTuple):
    document: Document
    window: Window | None  # None closes the document.


class Job:
    """Documents on their way through an extractor, which `Extractor.advance` moves on."""

    def __init__(self, steps: Iterator[_Step]) -> None:
        self.finished: list[Document] = []
        self.done = False
        self._steps = steps
        self._found: list[Triplet] = []

    def take(self, count: int) -> list[_Step]:
        steps = list(islice(self._steps, count))
        self.done = len(steps) < count
        return steps

    def record(self, steps: list[_Step], results: Iterator[list[Triplet]]) -> None:
        for document, window in steps:
            if window is None:
                self.finished.append(replace(document, triplets=best_of_overlapping(self._found)))
                self._found = []
            else:
                self._found += next(results)


class Extractor:
    """Finds triplets in text. Get one from `aste.load`. It may be shared between threads."""

    def __init__(
        self,
        config: ModelConfig,
        tokenizer_json: str,
        backend: Backend,
        *,
        min_score: float | None = None,
        workers: int | None = 1,
        batch_pieces: int = 512,
    ) -> None:
        if min_score is not None and not 0 <= min_score <= 1:
            raise SettingsError(f"The minimum score must lie between 0 and 1, not {min_score}.")
        self.config = config
        self._calibration = config.calibration
        if min_score is not None:
            self._calibration = replace(config.calibration, min_score=min_score)
        self._featurizer = Featurizer(tokenizer_json, config.unknown_piece, config.limits)
        self._backend = backend
        self._workers = workers
        self._batch_pieces = batch_pieces
        self._syntax = config.network.syntax if config.network.uses_syntax else None
        self._parser = Parser(config.network.parser) if self._syntax == "parser" else None

    @cached_property
    def workers(self) -> int:
        """Threads that read batches. Unless given, the cores that this process may use."""
        from joblib import cpu_count  # Slow to import, and one sentence does not need it.

        return self._workers or cpu_count()

    @property
    def min_score(self) -> float:
        return self._calibration.min_score

    def extract(self, text: str) -> Document:
        """The triplets of one text."""
        if not isinstance(text, str):
            raise TypeError(f"extract takes one string, not {type(text).__name__}; see extract_many.")
        return next(self.extract_many([text]))

    def extract_many(self, texts: Iterable[str]) -> Iterator[Document]:
        """One document for each text, lazily and in order. Ids count from 1."""
        if isinstance(texts, str):
            raise TypeError("extract_many takes an iterable of strings; for one string, use extract.")
        return self.annotate(Document(id=str(number), text=text) for number, text in enumerate(texts, 1))

    def annotate(self, documents: Iterable[Document]) -> Iterator[Document]:
        """Like `extract_many`, for documents whose `id` and `meta` are to be kept."""
        return self._run(self.start(documents))

    def annotate_examples(self, examples: Iterable[Example], *, presplit: bool) -> Iterator[Document]:
        """Predictions for labelled data. With `presplit`, on the data set's own words and trees."""
        inputs = (
            (e.document, [e.sentence] if presplit and e.sentence else self._sentences(e.document))
            for e in examples
        )
        return self._run(Job(self._steps(inputs)))

    def start(self, documents: Iterable[Document]) -> Job:
        return Job(self._steps((document, self._sentences(document)) for document in documents))

    def advance(self, jobs: Sequence[Job], steps_each: int) -> None:
        """Read a few more sentences of each job, in shared batches."""
        taken = [job.take(steps_each) for job in jobs]
        results = iter(self._read_windows([step for steps in taken for step in steps]))
        for job, steps in zip(jobs, taken, strict=True):
            job.record(steps, results)

    def _sentences(self, document: Document) -> Iterator[Sentence]:
        if isinstance(document, str):
            raise TypeError("annotate takes documents; for strings, use extract_many.")
        if not isinstance(document.text, str):
            raise DataError(
                f"Text {document.id} is {document.text!r:.40}, not a string. Give missing texts as ''."
            )
        return split_sentences(document.text, self.config.language)

    def _run(self, job: Job) -> Iterator[Document]:
        read_ahead = _FIRST_READ_AHEAD
        while not job.done:
            self.advance([job], read_ahead)
            yield from job.finished
            job.finished.clear()
            read_ahead = min(4 * read_ahead, _MAX_READ_AHEAD)

    def _steps(self, inputs: Iterable[tuple[Document, Iterable[Sentence]]]) -> Iterator[_Step]:
        for document, sentences in inputs:
            for sentence in sentences:
                if self._syntax == "given" and sentence.heads is None:
                    raise ModelError(
                        "This model was trained on given parses, so it reads only pre-split data with "
                        "parses. For raw text, train with syntax 'learned' or 'parser'."
                    )
                for window in self._featurizer.windows(sentence):
                    yield _Step(document, window)
            yield _Step(document, None)

    def _read_windows(self, steps: list[_Step]) -> list[list[Triplet]]:
        windows = [step.window for step in steps if step.window]
        texts = [step.document.text for step in steps if step.window]
        if self._parser:
            windows = self._parser.parse(windows)
        found: list[list[Triplet]] = [[] for _ in windows]
        length_step = self._backend.length_step

        def read(indices: list[int]) -> None:
            batch = [windows[index] for index in indices]
            scores = self._backend.score(self._featurizer.collate(batch, length_step))
            decoded = decode(scores, batch, [texts[index] for index in indices], self._calibration)
            for index, triplets in zip(indices, decoded, strict=True):
                found[index] = triplets

        batches = list(batches_by_length(windows, self._batch_pieces, length_step))
        if len(batches) > 1 and self.workers > 1:
            # One thread to a batch beats all threads on one: a batch has many small operations.
            with ThreadPoolExecutor(self.workers) as pool:
                list(pool.map(read, batches))
        else:
            for indices in batches:
                read(indices)
        return found
