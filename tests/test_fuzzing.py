"""Damaged files of every format give documents or a message, never a traceback.

Set ASTE_FUZZ_ROUNDS for a longer run.
"""

import gzip
import io
import json
import os
import shutil
import zipfile
from contextlib import suppress
from random import Random

import pytest
from support import ROOT, document

import aste
from aste.exports.writing import write_table
from aste.formats.jsonl import to_json
from aste.formats.labelled import read_labelled
from aste.labelling.writing import write_labelled
from aste.report.topics import read_topics
from aste.research.evaluation import read_predictions
from aste.schema import Example
from aste.training.recipe import RECIPES, load_recipe

ROUNDS = int(os.environ.get("ASTE_FUZZ_ROUNDS", "60"))
DOCUMENTS = [
    document("Good tea , bad café 🔥", ("tea", "Good", "positive"), ("café", "bad", "negative"), stars="5"),
    document("Love it !", (None, "Love", "positive"), id="2", stars="1"),
]
TOKENS = [
    *'",;\t\n\r\0[]{}()#-\\<>= ',
    "\ud83d",
    "9" * 5000,
    "-1",
    "1e999",
    "null",
    "NaN",
    "####",
    "\\ud83d",
    "\ufeff",
    "²",
    "[" * 2000,
]
VALUES = [
    None,
    True,
    -1,
    0,
    3,
    10**30,
    1.5,
    float("nan"),
    "",
    " ",
    "\ud83d",
    "x",
    [],
    {},
    [[]],
    [None],
    {"a": 1},
]
CONLLU = "".join(
    f"{n}\t{w}\t_\t_\t_\t_\t{(2, 0)[n - 1]}\t_\t_\t_\n" for n, w in enumerate(["Good", "tea"], 1)
)
AUTHORS = {
    "tokens": ["Good", "tea"],
    "entities": [{"start": 1, "end": 2}, {"start": 0, "end": 1}],
    "sentiments": [{"type": "POSITIVE", "head": 0, "tail": 1}],
    "dependency": [["ROOT", 0, 2], ["amod", 2, 1]],
}


def damaged_bytes(content, random):
    for _ in range(random.randint(1, 3)):
        start = random.randrange(len(content) + 1)
        end = start + random.choice((0, 0, 1, 1, 5, 50, len(content)))
        new = random.choice(
            (b"", random.randbytes(1), *[random.choice(TOKENS).encode(errors="surrogatepass")] * 4)
        )
        content = content[:start] + new + content[end:]
    return content


def damaged_json(value, random):
    if not isinstance(value, dict | list) or not value or random.random() < 0.12:
        return random.choice(VALUES)
    key = random.choice(list(value) if isinstance(value, dict) else range(len(value)))
    if random.random() < 0.1:
        del value[key]
    else:
        value[key] = damaged_json(value[key], random)
    return value


def damaged(name, content, random):
    """Half of the time, a file keeps its outer syntax so that the damage reaches our own checks."""
    if random.random() < 0.5:
        if name.endswith(".json"):
            return json.dumps(damaged_json(json.loads(content), random)).encode()
        if name.endswith(".jsonl"):
            first, *rest = content.splitlines()
            return b"\n".join([damaged_json_line(first, random), *rest][:: random.choice((1, -1))])
        if name.endswith((".xlsx", ".zip")):
            with (
                zipfile.ZipFile(io.BytesIO(content)) as old,
                zipfile.ZipFile(packed := io.BytesIO(), "w") as new,
            ):
                chosen = random.choice(
                    [n for n in old.namelist() if any(p in n for p in ("sheet1", "shared", "jsonl"))]
                )
                for member in old.namelist():
                    new.writestr(
                        member,
                        damaged(member, old.read(member), random) if member == chosen else old.read(member),
                    )
            return packed.getvalue()
    return damaged_bytes(content, random)


def damaged_json_line(line, random):
    return json.dumps(damaged_json(json.loads(line), random)).encode()


def reviews(path):
    documents = list(aste.read(path))
    write_table(lambda: documents, path.with_name("out.csv"), "csv", {})
    return documents


def labelled(path):
    return [example.document for example in read_labelled(path)]


READERS = {
    **dict.fromkeys(["in.csv", "in.csv.gz", "in.txt", "in.json", "in.jsonl"], reviews),
    **dict.fromkeys(["saved.csv", "saved.xlsx", "saved.parquet", "saved.jsonl"], reviews),
    **dict.fromkeys(
        ["sheet.csv", "sheet.xlsx", "label-studio.json", "doccano.jsonl", "doccano.zip"], labelled
    ),
    **dict.fromkeys(["aste.jsonl", "v2.txt", "memd.json", "authors.json"], labelled),
    "parsed.conllu": lambda path: labelled(path.with_suffix(".txt")),
    "run.json": lambda path: read_predictions(path, [Example(d) for d in DOCUMENTS]),
    "topics.toml": lambda path: read_topics(path) and [],
    "recipe.toml": lambda path: load_recipe(str(path)) and [],
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("fuzzing")
    rows = [{"id": d.id, "review": d.text, "more": {"a": [1]}} for d in DOCUMENTS]
    table = 'Export\nid,review,stars\n1,"Good tea, ""bad"" café",5\n2,Love it!,1\n'.encode()
    contents = {
        "in.csv": table,
        "in.csv.gz": gzip.compress(table, mtime=0),
        "in.txt": table,
        "in.json": to_json({"reviews": rows}),
        "in.jsonl": b"\n".join(map(to_json, rows)),
        "saved.jsonl": b"\n".join(map(to_json, DOCUMENTS)),
        "authors.json": to_json([AUTHORS]),
        "parsed.txt": b"Good tea####[([1], [0], 'POS')]",
        "parsed.conllu": CONLLU.encode(),
        "run.json": to_json({"predictions": [[[1, 2, 0, 1, "positive"]], []]}),
    }
    for name, content in contents.items():
        (folder / name).write_bytes(content)
    for kind in ("csv", "xlsx", "parquet"):
        write_table(lambda: DOCUMENTS, folder / f"saved.{kind}", kind, {})
    for name in [
        "sheet.csv",
        "sheet.xlsx",
        "label-studio.json",
        "doccano.jsonl",
        "aste.jsonl",
        "v2.txt",
        "memd.json",
    ]:
        write_labelled(list(map(Example, DOCUMENTS)), folder / name, name.partition(".")[0], checked=True)
    with zipfile.ZipFile(folder / "doccano.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.write(folder / "doccano.jsonl", "all.jsonl")
    shutil.copy(ROOT / "examples/restaurant-topics.toml", folder / "topics.toml")
    shutil.copy(RECIPES / "accurate.toml", folder / "recipe.toml")
    return folder


@pytest.mark.parametrize("name", READERS)
def test_damage_gives_documents_or_a_message(folder, name):
    path = folder / name
    sound = path.read_bytes()
    READERS[name](path)
    for seed in range(ROUNDS // 4 if name.endswith("parquet") else ROUNDS):
        path.write_bytes(damaged(name, sound, Random(seed)))
        with suppress(aste.AsteError):
            for found in READERS[name](path):
                spans = [span for t in found.triplets for span in (t.aspect, t.opinion) if span]
                assert all(found.text[s.start : s.end] == s.text != "" for s in spans), seed
