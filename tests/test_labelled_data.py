import functools
import hashlib
import http.server
import json
import threading

import pytest
from support import LABELLED, document, terms

from aste.datasets import catalogue, download
from aste.datasets.conventions import without_intensifiers
from aste.datasets.pooling import assemble
from aste.errors import DataError
from aste.formats.jsonl import to_json
from aste.formats.labelled import read_labelled
from aste.formats.parses import Parse, realign
from aste.formats.research import read_asote_triplet_free
from aste.formats.v2 import read_v2
from aste.schema import Example


def write(folder, name, text, encoding="utf-8"):
    (folder / name).write_bytes(text.encode(encoding))
    return folder / name


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "tail",
    [
        "####[([1], [3, 4, 5], 'NEG')]",
        " #### #### ####[([1], [3, 5], 'NEG')]",
        '####[([1], [3, 5], "negative")]####Food',
    ],
)
def test_v2_dialects(tmp_path, tail, encoding):
    (example,) = read_labelled(write(tmp_path, "a.txt", f"\r\n#### café is not at all{tail}\r\n", encoding))
    assert example.document.text == "#### café is not at all"
    assert terms(example.document) == [("café", "not at all", "negative")]


@pytest.mark.parametrize(
    ("name", "line", "reason"),
    [
        ("a.txt", "no labels", "expected a sentence"),
        ("a.txt", "a b####[([0], [2], 'POS')]", "not a span"),
        ("a.txt", "a b####[([1, 0], [1], 'POS')]", "not a span"),
        ("a.txt", "a b####[([], [1], 'POS')]", "no words"),
        ("a.txt", "a b####[([0], [1], 'GOOD')]", "sentiment"),
        ("a.txt", "a b####[__import__('os')]", "not a list"),
        ("a.txt", "a b####" + "[" * 5000 + "]" * 5000, "not a list"),
        ("a.jsonl", "{", ""),
        ("a.jsonl", '{"text": "a"}', "triplets"),
        (
            "a.jsonl",
            to_json(document("ab", ("a", "b", "neutral"))).decode().replace('"ab"', '"xb"'),
            "is not at",
        ),
    ],
    ids=range(10),
)
def test_a_malformed_line_is_named(tmp_path, name, line, reason):
    with pytest.raises(DataError, match=f"{name}, line 2: .*{reason}"):
        read_labelled(write(tmp_path, name, f"\n{line}\n"))


def test_json_lines_are_gold_whatever_their_scores(tmp_path):
    line = to_json(document("Love it", (None, "Love", "positive", 0.4))).decode()
    (example,) = read_labelled(write(tmp_path, "a.jsonl", line))
    assert example == Example(document("Love it", (None, "Love", "positive")), None, True, guessed=True)


def test_conllu_beside_the_data_gives_parses(tmp_path):
    rows = ["1-2 isn't _", "1 is 3", "2 n't 3", "2.1 gap _", "3 good 0"]
    lines = ["{}\t{}\t_\t_\t_\t_\t{}\t_\t_\t_".format(*row.split()) for row in rows]
    write(tmp_path, "a.conllu", "# text\n" + "\n".join(lines) + "\n\n")
    assert read_labelled(write(tmp_path, "a.txt", "isn't good####[]"))[0].sentence.heads == (1, 1)
    with pytest.raises(DataError, match="another sentence"):
        read_labelled(write(tmp_path, "a.txt", "Lovely warm bread####[]"))


def test_the_authors_json_with_two_roots_and_altered_tokens(tmp_path):
    record = {
        "tokens": ["(", "Nice", "co-op", "!", "Go", "there", ""],
        "pos": [[token, "X"] for token in ("Nice", "coop", "!", "Go", "there")],
        "dependency": [["ROOT", 0, 2], ["amod", 2, 1], ["punct", 2, 3], ["ROOT", 0, 1], ["advmod", 1, 2]],
        "entities": [{"start": 2, "end": 3}, {"start": 1, "end": 2}],
        "sentiments": [{"type": "POSITIVE", "head": 0, "tail": 1}],
    }
    (example,) = read_labelled(write(tmp_path, "a.json", json.dumps([record])))
    assert terms(example.document) == [("co-op", "Nice", "positive")]
    assert example.sentence.heads == (1, 2, 2, 2, 4, 4)


def test_a_split_word_takes_the_head_of_its_highest_token():
    assert realign(Parse(["top", "-", "notch", "tea"], [2, 2, 3, 3]), ["top-notch", "tea"]) == (1, 1)


def test_memd_and_asote(tmp_path):
    none, word = {"from": -1, "to": -1}, {"from": 0, "to": 1}
    quadruples = [{"aspect": a, "opinion": o, "sentiment": "POS"} for a, o in [(none, word), (word, none)]]
    (example,) = read_labelled(
        write(tmp_path, "a.json", json.dumps([{"raw_words": "Nice", "quadruples": quadruples}]))
    )
    assert (terms(example.document), example.document.meta) == (
        [(None, "Nice", "positive")],
        {"implicit_opinion": True},
    )
    lines = [
        {"sentence": "a"},
        {"sentence": "a", "opinions": [{"opinion_term": {"start": 0}}]},
        {"sentence": "b"},
    ]
    free = read_asote_triplet_free(write(tmp_path, "b.txt", "\n".join(map(json.dumps, lines))))
    assert [example.document.text for example in free] == ["b"]


@pytest.mark.parametrize(
    ("opinion", "kept"), [("Really very good", "good"), ("so pretty", "pretty"), ("not very good",) * 2]
)
def test_leading_intensifiers_are_dropped(opinion, kept):
    text = f"tea : {opinion}"
    assert without_intensifiers(Example(document(text, ("tea", opinion, "positive")))).document == document(
        text, ("tea", kept, "positive")
    )


@pytest.fixture
def mirror(tmp_path, monkeypatch):
    """Two catalogued sets in a mirror of our own."""
    texts = {
        "a": {"train": ["One", "Two", "Three!"], "dev": ["Four", "SIX"], "test": ["Five"]},
        "b": {"train": ["one .", "four", "f-ive", "Seven"], "dev": ["Eight"], "test": ["Six", "three"]},
    }
    folder, pins = tmp_path / "mirror/owner/data/c0ffee", {}
    folder.mkdir(parents=True)
    for name, splits in texts.items():
        for split, lines in splits.items():
            path = write(folder, f"{name}-{split}", "".join(f"{line}####[]\n" for line in lines))
            pins[path.name] = hashlib.sha256(path.read_bytes()).hexdigest()
        files = {split: f"{name}-{split}" for split in splits}
        known = catalogue.DataSet("letters", "owner/data", files, read_v2, "", "", ("dev", "test"))
        monkeypatch.setitem(catalogue.CATALOGUE, name, known)
    monkeypatch.setitem(download._pins(), "owner/data", {"commit": "c0ffee", "files": pins})
    monkeypatch.setenv("ASTE_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("ASTE_DATA_MIRROR", str(tmp_path / "mirror"))
    return folder


def test_files_are_downloaded_checked_and_cached(mirror, tmp_path, monkeypatch):
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path / "mirror")
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        monkeypatch.setenv("ASTE_DATA_MIRROR", f"http://127.0.0.1:{server.server_port}/")
        assert len(catalogue.Source("a", "train").load()) == 3
        (mirror / "a-train").unlink()
        assert len(catalogue.Source("a", "train").load()) == 3
        (mirror / "a-dev").write_text("changed")
        with pytest.raises(DataError, match="SHA-256"):
            catalogue.Source("a", "dev").load()
        (mirror / "a-dev").unlink()
        with pytest.raises(DataError, match="ASTE_DATA_MIRROR"):
            catalogue.Source("a", "dev").load()
        server.shutdown()


def test_pooling_drops_what_is_scored_and_says_how_many(mirror):
    data = assemble(["letters"])
    assert [example.document.text for example in data.train] == ["One", "Two", "Seven"]
    assert [example.document.text for example in data.dev] == ["Four", "Eight"]
    assert data.notes[0] == "Dropped 3 training texts that occur in a dev or test set."
    assert len(assemble(["a"]).train) == 3


def test_a_file_without_dev_data_has_some_held_out():
    data = assemble([str(LABELLED)])
    assert (len(data.train), len(data.dev)) == (6, 2)
    assert not [example for example in data.dev if example in data.train]


def test_every_catalogued_file_is_pinned():
    for known in catalogue.CATALOGUE.values():
        assert {file.partition("#")[0] for file in known.files.values()} <= download._pins()[
            known.repository
        ]["files"].keys()
