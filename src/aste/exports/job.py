"""Extraction from a file, as a job that survives being stopped.

Results are appended to a journal beside the output, which is written only from a whole journal.
"""

import hashlib
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path

import msgspec
from filelock import FileLock, Timeout

from aste.config import ModelConfig
from aste.errors import DataError, SettingsError
from aste.exports.reading import ReviewFile
from aste.exports.tally import Tally
from aste.exports.writing import LINE_FORMATS, output_format, write_table
from aste.extractor import Extractor
from aste.formats.jsonl import from_json, to_json
from aste.progress import Progress, counted, say
from aste.schema import Document
from aste.storage import beside, check_output, replacing

Results = Callable[[], Iterator[Document]]


def announce(reviews: ReviewFile) -> None:
    findings = reviews.findings
    if findings.column:
        sheet = f" of sheet {findings.sheet!r}" if findings.sheet else ""
        say(f"Reading the reviews from column {findings.column!r}{sheet}.")
    if findings.other_sheets:
        say(f"Other sheets, not read: {', '.join(map(repr, findings.other_sheets))}.")


def sum_up(tally: Tally, reviews: ReviewFile) -> None:
    if warning := tally.language_warning():
        say(warning)
    say(tally.closing_line(reviews.findings))


def extract_to_file(reviews: ReviewFile, extractor: Extractor, output: Path) -> None:
    kind = output_format(output)
    check_output(output, [reviews.path])
    if kind not in LINE_FORMATS and output.exists():
        from aste.formats.corrections.sheet import has_checked_rows  # Its libraries take a while to load.

        if has_checked_rows(output):
            raise SettingsError(f"{output} holds checked labels. Choose another name, or delete it.")
    with journalled(reviews, extractor, output) as results:
        if kind in LINE_FORMATS:
            _journal_of(output).replace(output.resolve())
        else:
            with replacing(output) as partial:
                write_table(results, partial, kind, reviews.findings.types)


def _journal_of(output: Path) -> Path:
    return beside(output, "unfinished")


@contextmanager
def journalled(reviews: ReviewFile, extractor: Extractor, output: Path) -> Iterator[Results]:
    """Extract whatever is not done yet. The journal is kept unless the block ends well."""
    total = sum(1 for _ in reviews)  # Also finds a bad row now, not after an hour.
    announce(reviews)
    journal, stamp, lock = (
        _journal_of(output),
        beside(output, "unfinished-job"),
        beside(output, "unfinished-lock"),
    )
    journal.parent.mkdir(parents=True, exist_ok=True)
    tally = Tally(extractor.config.language)

    def results() -> Iterator[Document]:
        with journal.open("rb") as lines:
            yield from map(from_json, lines)

    try:
        with FileLock(lock, blocking=False):
            _start_or_resume(
                journal, stamp, fingerprint(reviews, extractor.config, extractor.min_score).encode(), tally
            )
            with (
                Progress("Extracting", total, tally.rows, "reviews") as progress,
                journal.open("ab") as lines,
            ):
                for document in tally.counting(extractor.annotate(islice(reviews, tally.rows, None))):
                    lines.write(to_json(document) + b"\n")
                    progress.update(tally.rows)
                lines.flush()
                os.fsync(lines.fileno())  # The journal may become the output.
            if tally.rows != total:
                raise DataError(f"{reviews.path} changed while it was read. Run the command again.")
            yield results
            stamp.unlink()
            journal.unlink(missing_ok=True)
    except KeyboardInterrupt:
        say("Stopped. Repeat the command to go on.")
        raise
    except Timeout as error:
        raise SettingsError(f"Another aste is already writing {output}.") from error
    lock.unlink(missing_ok=True)
    sum_up(tally, reviews)


def fingerprint(reviews: ReviewFile, config: ModelConfig, min_score: float | None) -> str:
    """Equal for jobs that give the same results."""
    with reviews.path.open("rb") as content:
        digest = hashlib.file_digest(content, "sha256")
    digest.update(to_json([reviews.options, reviews.kind, config, min_score]))
    return digest.hexdigest()


def _start_or_resume(journal: Path, stamp: Path, job: bytes, tally: Tally) -> None:
    if not (journal.exists() and stamp.exists() and stamp.read_bytes() == job):
        if journal.exists():
            say("The unfinished job had another input, model or options. Starting again.")
        journal.write_bytes(b"")
        stamp.write_bytes(job)
        return
    with journal.open("r+b") as lines:
        whole = 0
        for line in lines:
            try:
                if not line.endswith(b"\n"):
                    break
                tally.add(from_json(line))
            except (ValueError, msgspec.MsgspecError):  # A power cut can leave more than a cut line.
                break
            whole += len(line)
        lines.truncate(whole)
    say(f"Resuming after {counted(tally.rows, 'review')}.")
