import csv
import json
import zipfile

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import LABELLED, ROOT, document, run, terms

from aste import Document, Span, Triplet
from aste.errors import DataError
from aste.formats.jsonl import to_json
from aste.formats.labelled import read_labelled
from aste.labelling.writing import write_labelled
from aste.schema import SENTIMENTS, Example
from aste.text.words import split_words

HEADER = ["id", "text", "aspect", "opinion", "sentiment", "checked"]
TOOLS = [("a.xlsx", "sheet"), ("a.csv", "sheet"), ("a.json", "label-studio"), ("a.jsonl", "doccano")]
HARD = "🔥🔥 =Great price,\r\nand 👍🏽 the price wasn’t high.\r\n\r\nLove it! Pencil #2 is fine"
PIECES = [
    "price",
    "Price",
    "great",
    "wasn't",
    "🔥",
    "👍🏽",
    "\r\n",
    " ",
    " ",
    ",",
    "#2",
    "=",
    "é",
    "好",
    "10",
    '"',
    "_x000D_",
]


def sheet(folder, *rows, header=HEADER, **dialect):
    with (folder / "a.csv").open("w", encoding="utf-8", newline="") as text:
        csv.writer(text, **dialect).writerows([header, *rows])
    return folder / "a.csv"


def read(path):
    return [example.document for example in read_labelled(path)]


def unordered(documents):
    return [(d.id, d.text, set(d.triplets)) for d in documents]


@st.composite
def documents(draw):
    text = "It " + "".join(draw(st.lists(st.sampled_from(PIECES), max_size=14)))
    words = split_words(text).offsets
    places = st.lists(st.integers(0, len(words) - 1), min_size=1, max_size=2)
    spans = places.map(lambda ends: Span.of(text, words[min(ends)][0], words[max(ends)][1]))
    triplets = st.builds(Triplet, st.none() | spans, spans, st.sampled_from(SENTIMENTS), st.just(1.0))
    return text, tuple(draw(st.lists(triplets, max_size=3, unique=True)))


@pytest.mark.parametrize(("name", "kind"), TOOLS)
@given(st.lists(documents(), min_size=1, max_size=3))
def test_any_labels_survive_each_tool(tmp_path, name, kind, drawn):
    written = [Document(id=f"00{n}", text=text, triplets=own) for n, (text, own) in enumerate(drawn)]
    write_labelled(list(map(Example, written)), tmp_path / name, kind, checked=True)
    assert unordered(read(tmp_path / name)) == unordered(written)


@pytest.mark.parametrize(("name", "kind"), TOOLS)
def test_pre_labels_are_never_gold(tmp_path, name, kind):
    guessed = document(HARD, ("price", "Great", "positive"))
    write_labelled([Example(guessed)], tmp_path / name, kind, checked=False)
    with pytest.raises(DataError, match="Nobody has checked"):
        read(tmp_path / name)


def test_convert_goes_through_every_format_and_back(tmp_path):
    source = LABELLED
    for name, *kind in [
        ("a.xlsx",),
        ("b.json",),
        ("c.jsonl", "--format=doccano"),
        ("d.json", "--format=memd"),
        ("e.jsonl",),
        ("f.txt",),
    ]:
        run("data", "convert", source, "-o", tmp_path / name, *kind)
        source = tmp_path / name
    assert unordered(read(source)) == unordered(read(LABELLED))
    assert "already exists" in run("data", "convert", LABELLED, "-o", source, ok=False).stderr


def test_word_formats_keep_the_words_of_raw_text(tmp_path):
    raw = document(HARD, ("price", "wasn’t high", "positive"), (None, "Love", "positive"))
    write_labelled([Example(raw)], tmp_path / "a.txt", "v2", checked=True)
    assert terms(read(tmp_path / "a.txt")[0]) == [
        ("price", "was n’t high", "positive"),
        (None, "Love", "positive"),
    ]


def test_a_sheet_as_a_person_leaves_it(tmp_path, capsys):
    text = "The front brake is great; the rear brake isn’t good."
    path = sheet(
        tmp_path,
        ["7", text, " Brake #2", "isn't  good", "NEG", "X"],
        ["", "", "front brake", "great", "Positive", "yes"],
        ["8", "We went on Friday.", "", "", "", "x"],
        ["9", "Nobody read this.", "nowhere", "read", "neutral", ""],
        ["10", "Fine breadsticks, fine view.", "breadsticks,", "fine #1", "pos", "x"],
        ["11", "Half done and half not.", "", "done", "neutral", "x"],
        ["12", "Half done and half not.", "", "not", "neutral", ""],
        ["99", text, "-", "“rear”", "neutral", "1"],
        header=[name.title() for name in HEADER],
        delimiter=";",
    )
    found = read(path)
    assert [(d.id, terms(d)) for d in found] == [
        (
            "7",
            [
                ("brake", "isn’t good", "negative"),
                ("front brake", "great", "positive"),
                (None, "rear", "neutral"),
            ],
        ),
        ("8", []),
        ("10", [("breadsticks", "Fine", "positive")]),
    ]
    assert found[0].triplets[0].aspect.start == text.rindex("brake")
    told = capsys.readouterr().err
    assert "row 8: not checked" in told
    assert "leaving out 2" in told


def test_every_bad_row_of_a_workbook_is_named_at_once(tmp_path):
    workbook = openpyxl.Workbook()
    text = "Good price, bad price, 10 stars"
    for row in [
        [],
        ["My labels"],
        HEADER,
        [1, text, "price", "Good", "positive", "x"],
        [],
        [1, text, "cost", "awful", "negative", True],
        [1, text, "stars", 10, "great", "x"],
        [1, text, "stars", None, "positive", "x"],
        [2, "Fine", None, None, None, "maybe"],
    ]:
        workbook.active.append(row)
    workbook.save(tmp_path / "a.xlsx")
    with pytest.raises(DataError) as raised:
        read(tmp_path / "a.xlsx")
    wanted = [
        "6 problems",
        "row 4, aspect: 'price' occurs 2",
        "row 6, aspect: 'cost' is not",
        "row 6, opinion",
        "row 7: the sentiment",
        "row 8, opinion",
        "row 9: 'checked'",
    ]
    assert [part for part in wanted if part not in str(raised.value)] == []


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([HEADER, ["1", "An uncomfortable mat", "mat", "comfortable", "pos", "x"]], "only a part of 'uncomf"),
        ([HEADER, ["1", "I was not able to", "", "notable", "pos", "x"]], "not in the text"),
        (
            [HEADER, ["1", "Good tea", "tea", "Good", "pos", "x"], ["2", "", "tea", "Good", "neg", "x"]],
            "no text",
        ),
        ([[*HEADER, "Checked?"], ["1", "Good tea", "tea", "Good", "pos", "", "x"]], "more than one column"),
        (
            [["1", "Good tea", "tea", "Good", "pos", "x"], [*HEADER, "notes"], ["2", "Tea", "", "", "", "x"]],
            "above its",
        ),
        (
            [
                HEADER,
                ["1", "Good tea and slow servise", "", "", "", "x"],
                ["1", "Good tea and slow service", "", "", "", "x"],
            ],
            "differs slightly",
        ),
    ],
)
def test_a_sheet_that_could_be_misread_is_refused(tmp_path, rows, message):
    with pytest.raises(DataError, match=message):
        read(sheet(tmp_path, *rows[1:], header=rows[0]))


def test_converted_results_stay_unchecked(tmp_path):
    (tmp_path / "a.jsonl").write_bytes(to_json(document("Good tea", ("tea", "Good", "positive", 0.9))))
    assert "model's scores" in run("data", "convert", tmp_path / "a.jsonl", "-o", tmp_path / "a.csv").stderr
    with pytest.raises(DataError, match="Nobody has checked"):
        read(tmp_path / "a.csv")


@pytest.mark.parametrize(
    "header", ["text,aspect,opinion,feeling,checked,note", "text,aspect,opinion,sentiment,checked,aspect"]
)
def test_extraction_spares_a_checked_sheet_whose_header_needs_mending(tmp_path, header):
    path, content = tmp_path / "labels.csv", f"{header}\nGood tea,tea,Good,positive,x,\n"
    path.write_text(content)
    assert "holds checked labels" in run("extract", "--text", "Bad tea", "-o", path, ok=False).stderr
    assert path.read_text() == content


def test_a_table_of_results_is_not_gold(tmp_path):
    with pytest.raises(DataError, match="has no column 'checked'"):
        read(sheet(tmp_path, ["1", "Good price", "price", "Good", "positive"], header=HEADER[:-1]))


def offsets(words, unit):
    start = HARD.index(words)
    count = {"utf16": lambda text: len(text.encode("utf-16-le")) // 2, "points": len}[unit]
    return count(HARD[:start]), count(HARD[: start + len(words)])


def region(id, words, label, unit="points", **more):
    start, end = offsets(words, unit)
    value = {"start": start, "end": end, "labels": [label], **more}
    return {"id": id, "type": "labels", "from_name": "tags", "to_name": "shown", "value": value}


def tasks(folder, *annotations):
    content = [
        {"id": n, "data": {"title": "Hi", "body": HARD}, "annotations": own}
        for n, own in enumerate(annotations, 5)
    ]
    (folder / "a.json").write_text(json.dumps(content))
    return folder / "a.json"


@pytest.mark.parametrize("unit", ["utf16", "points"])
@pytest.mark.parametrize("with_text", [True, False])
def test_label_studio_of_any_version_and_config(tmp_path, unit, with_text):
    result = [
        region(id, words, label, unit, **({"text": words} if with_text else {}))
        for id, words, label in [
            ("a", "Pencil", "aspect"),
            ("o", "fine", "OPINION"),
            ("i", "Love ", "No aspect: positive"),
        ]
    ]
    result.append({"type": "relation", "from_id": "o", "to_id": "a", "direction": "left", "labels": ["POS"]})
    skipped = {"result": [], "was_cancelled": True}
    found = read(tasks(tmp_path, [skipped, {"result": result}], [skipped], [], [{"result": []}]))
    assert [terms(d) for d in found] == [[(None, "Love", "positive"), ("Pencil", "fine", "positive")], []]


def test_label_studio_problems_are_named_by_task(tmp_path):
    pair = [region("a", "Pencil", "Aspect"), region("o", "fine", "Opinion")]
    link = {"type": "relation", "from_id": "a", "to_id": "o"}
    right = {"result": [*pair, link | {"labels": ["positive"]}]}
    path = tasks(
        tmp_path, [{"result": pair}], [{"result": [*pair, link]}], [right, {"result": []}], [right, right]
    )
    with pytest.raises(
        DataError, match=r"(?s)4 problems.*5: the aspect.*5: the opinion.*6: .*no sentiment.*7: .*differ"
    ):
        read(path)


@pytest.mark.parametrize("unit", ["utf16", "points"])
def test_a_doccano_zip_with_a_file_for_each_member(tmp_path, capsys, unit):
    def row(id, *labels, **more):
        entities = [
            dict(
                zip(
                    ("id", "label", "start_offset", "end_offset"),
                    (40 - n, label, *offsets(words, unit)),
                    strict=True,
                )
            )
            for n, (words, label) in enumerate(labels)
        ]
        relations = [{"id": 1, "from_id": 40, "to_id": 39, "type": "positive"}] * (len(labels) > 1)
        return json.dumps({"id": id, "text": HARD, "entities": entities, "relations": relations, **more})

    pair = [("Pencil", "Aspect"), ("fin", "Opinion")]
    guess = {"labelled_by": "model"}
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr(
            "admin.jsonl", "\n".join([row(1, *pair, **guess), row(2, *pair, **guess), row(3), row(4)])
        )
        own = [
            row(1, *pair, ("Love", "Checked"), **guess),
            row(2, **guess),
            row(3, *pair, ("it", "checked")),
            row(4, *pair),
        ]
        archive.writestr("second.jsonl", "\r\n".join(own))
    assert [terms(d) for d in read(tmp_path / "a.zip")] == [[("Pencil", "fine", "positive")]] * 2
    told = capsys.readouterr().err
    assert "leaving out 2" in told
    assert "'fin' cuts through a word" in told


def test_doccano_gets_browser_offsets_and_ids_that_differ_across_the_file(tmp_path):
    example = Example(document(HARD, ("Pencil", "fine", "positive")))
    write_labelled([example] * 2, tmp_path / "a.jsonl", "doccano", checked=False)
    entities = [
        e for line in (tmp_path / "a.jsonl").read_bytes().splitlines() for e in json.loads(line)["entities"]
    ]
    assert len({entity["id"] for entity in entities}) == 4
    assert (entities[0]["start_offset"], entities[0]["end_offset"]) == offsets("Pencil", "utf16")


def test_a_real_export_of_label_studio_1_23():
    """Our own sentences, model-labelled. Six of ten tasks were submitted; "soft" was added in the browser."""
    found = {d.text: terms(d) for d in read(ROOT / "tests/data/label-studio-export.json")}
    assert len(found) == 6
    assert found["We went on Friday."] == []
    assert found["🔥🔥 Superb grip 👍🏽 but the strap is flimsy."] == [("strap", "flimsy", "negative")]
    assert found["😍 Great case.\r\n\r\n👎🏽 The zipper is stiff.\r\nThe lining is soft."] == [
        (None, "soft", "positive"),
        ("case", "Great", "positive"),
        ("zipper", "stiff", "negative"),
    ]
