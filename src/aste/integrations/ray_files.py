"""`aste extract --ray`: a folder of files in, a JSON Lines file for each out.

Files are read and written on the machine that runs the command, so workers need no shared disk.
"""

import logging
import os
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import pyarrow
import ray
import ray.data

from aste.errors import DataError, SettingsError
from aste.exports.job import announce, fingerprint, sum_up
from aste.exports.reading import ReviewFile, is_readable
from aste.exports.tally import Tally
from aste.formats.jsonl import from_json, to_json
from aste.formats.tables.options import ReadOptions
from aste.integrations.ray import BATCH_REVIEWS, ExtractorActor, map_with_extractors, room_for_actors
from aste.model_folder import ModelFolder, find_model
from aste.progress import Progress, say
from aste.storage import replacing, write_text

_BLOCK_BYTES = 64_000  # Small, because a megabyte of reviews keeps an actor busy for half a minute.


class _Annotate(ExtractorActor):
    def __call__(self, batch: pyarrow.Table) -> pyarrow.Table:
        documents = self.extractor.annotate(map(from_json, batch["document"].to_pylist()))
        return pyarrow.table({"document": list(map(to_json, documents))})


def _read(batch: pyarrow.Table, options: ReadOptions) -> Iterator[pyarrow.Table]:
    for path in batch["item"].to_pylist():
        lines = map(to_json, ReviewFile(Path(path), options))
        while chunk := list(islice(lines, BATCH_REVIEWS)):
            yield pyarrow.table({"document": chunk})


def _inputs(source: Path, output: Path) -> list[Path]:
    if not source.is_dir():
        raise DataError(f"With --ray, give a folder of review files; {source} is not a folder.")
    if output.resolve().is_relative_to(source.resolve()) or source.resolve().is_relative_to(output.resolve()):
        raise SettingsError("Keep the results apart from the reviews: neither folder may lie in the other.")
    files = sorted(path for path in source.rglob("*") if path.is_file())
    readable = [path for path in files if is_readable(path) and not path.name.startswith((".", "~$"))]
    for path in sorted(set(files) - set(readable)):
        say(f"Not a file of reviews, so not read: {path}")
    if not readable:
        raise DataError(f"{source} holds no file of reviews.")
    return readable


def extract_folder(
    source: Path,
    output: Path,
    address: str,
    options: ReadOptions,
    *,
    model: str,
    min_score: float | None,
    cpus: int,
) -> None:
    """Files that an earlier run finished, from the same input and model, are not done again."""
    folder = find_model(model)
    jobs = []
    for path in _inputs(source, output):
        reviews, target = ReviewFile(path, options), output / f"{path.relative_to(source)}.jsonl"
        job, stamp = fingerprint(reviews, folder.config, min_score), target.with_name(f".{target.name}.job")
        if target.exists() and stamp.exists() and stamp.read_text() == job:
            say(f"Already done: {path}")
        else:
            jobs.append((reviews, sum(1 for _ in reviews), target, stamp, job))
    if not jobs:
        return
    lines = _results([reviews.path for reviews, *_ in jobs], address, options, folder, min_score, cpus)
    done = 0
    with Progress("Extracting", sum(count for _, count, *_ in jobs), 0, "reviews") as progress:
        for reviews, count, target, stamp, job in jobs:
            tally = Tally(folder.config.language)
            stamp.unlink(missing_ok=True)
            with replacing(target) as partial, partial.open("wb") as stream:
                for line in islice(lines, count):  # Rows arrive in order, so counts part the files.
                    stream.write(line + b"\n")
                    tally.add(from_json(line))
                    progress.update(done + tally.rows)
                if tally.rows != count or fingerprint(reviews, folder.config, min_score) != job:
                    raise DataError(f"{reviews.path} changed while it was read. Run the command again.")
            write_text(stamp, job)
            done += count
            say(f"Wrote {target}.")
            announce(reviews)
            sum_up(tally, reviews)


def _results(
    paths: list[Path],
    address: str,
    options: ReadOptions,
    folder: ModelFolder,
    min_score: float | None,
    cpus: int,
) -> Iterator[bytes]:
    if address.startswith("ray://"):
        raise SettingsError("Run this on a node of the cluster, with --ray auto or the head's HOST:PORT.")
    os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
    try:
        ray.init(address, logging_level=logging.ERROR, log_to_driver=False)
    except (ConnectionError, ValueError) as error:
        raise SettingsError(f"Cannot join a Ray cluster at '{address}': {error}") from error
    logging.getLogger("ray.data").setLevel(logging.ERROR)
    context = ray.data.DataContext.get_current()
    context.execution_options.preserve_order = True
    context.enable_progress_bars = False
    context.target_max_block_size = _BLOCK_BYTES
    here = {"ray.io/node-id": ray.get_runtime_context().get_node_id()}
    reviews = ray.data.from_items([str(path.resolve()) for path in paths], override_num_blocks=1).map_batches(
        _read,  # type: ignore[arg-type]
        fn_args=(options,),
        batch_size=None,
        batch_format="pyarrow",
        num_cpus=0,
        label_selector=here,
    )
    actors = room_for_actors(cpus)  # Reading reserves no CPU here, so actors may take them all.
    results = map_with_extractors(reviews, _Annotate, folder, min_score=min_score, cpus=cpus, actors=actors)
    for batch in results.iter_batches(batch_format="pyarrow", batch_size=None):
        yield from pyarrow.table(batch)["document"].to_pylist()
