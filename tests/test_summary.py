import datetime

import pytest
from support import REVIEWS, document, examples_in

import aste
from aste.errors import DataError
from aste.report.dates import AmbiguousDatesError, day_part, periods, read_dates
from aste.report.facets import Column, UnusableColumnError
from aste.report.topics import group, read_topics, topics_file

COUNTS = {
    **{"battery": 9, "batteries": 3, "battery life": 30, "life of the battery": 1},
    **{"waiter": 2, "waitresses": 1, "staff": 1, "kitchen staff": 1},
    **{"pizza": 9, "thin crust pizzas": 1, "pizza with ham": 1},
    **{"hard drive": 20, "drive": 1, "glass": 1, 'a 12" \\ pan': 1},
}


def test_aspects_are_grouped_with_no_set_up():
    topics = list(group(COUNTS).values())
    assert topics == ["battery"] * 4 + ["staff"] * 4 + ["pizza"] * 3 + list(COUNTS)[-4:]


def test_the_topics_file_reads_back_and_can_be_edited(tmp_path):
    path = tmp_path / "topics.toml"
    path.write_text(topics_file(COUNTS, group(COUNTS)))
    assert group(COUNTS, read_topics(path)) == group(COUNTS)
    path.write_text('Food = ["Pizza"]\nPeople = ["staff"]\nPower = ["battery life"]')
    topics = group(COUNTS, read_topics(path))
    found = [topics[term] for term in ("thin crust pizzas", "waitresses", "battery life", "batteries")]
    assert found == ["Food", "People", "Power", "battery"]
    path.write_text('a = ["tea"]\nb = ["Tea"]')
    with pytest.raises(DataError, match="both 'a' and 'b'"):
        read_topics(path)


@pytest.mark.parametrize(
    "spelling",
    ["2024-03-25", "2024-03-25T23:10:00.5+02:00", "25/03/2024", "3/25/24 1:05 PM", "25.03.2024",
     "March 25, 2024", "25-Mar-24", "Reviewed in Canada on 25 March 2024",
     "1711324800", "1711324800000", "20240325", "45376"],
)  # fmt: skip
def test_date_spellings(spelling):
    assert read_dates(["", day_part(spelling, numbers_are_dates=True)], None) == [
        None,
        datetime.date(2024, 3, 25),
    ]


def test_ambiguous_dates_are_not_guessed():
    with pytest.raises(AmbiguousDatesError):
        read_dates(["01/02/2024"], None)
    assert read_dates(["01/02/2024", "2024-01-02"], "dmy") == [
        datetime.date(2024, 2, 1),
        datetime.date(2024, 1, 2),
    ]
    assert read_dates(["01/02/2024", "01/13/2024"], None)[0].month == 1
    assert read_dates(["1.2.10", "2.0.11", "Mayfair 20"], None) is None


def test_a_trend_keeps_its_empty_periods():
    unit, _, names = periods([datetime.date(2023, 11, 5), datetime.date(2024, 9, 1)], 2)
    assert (unit, len(names), names[2]) == ("month", 11, "2024-01")


def facet(values, name="x"):
    column = Column(name, wanted=False)
    for review, value in enumerate(values):
        column.add(review, value)
    return column.facet(len(values), None)


def test_columns_become_groups():
    assert facet([10, "9", 9.0, None]).values == ["9", "10", "(blank)"]
    assert facet(["leeds.", "Leeds", " Leeds", "York", "York"]).values == ["Leeds", "York"]
    assert facet(list(range(100))).values == ["0 to 19", "20 to 39", "40 to 59", "60 to 79", "80 to 99"]
    with pytest.raises(UnusableColumnError, match="its own value"):
        facet([f"user{n}@example.com" for n in range(9)])


@pytest.mark.parametrize("library", ["pandas", "polars"])
def test_frames_count_by_review(library):
    documents = [
        document(
            "good pizza, nice pizzas",
            ("pizza", "good", "positive"),
            ("pizzas", "nice", "positive"),
            n=2**60 + 1,
        ),
        document("bad pizza", ("pizza", "bad", "negative"), (None, "bad", "negative")),
        document("nothing"),
    ]
    frame = aste.to_frame(documents, library)
    assert (list(frame["row"]), int(frame["n"][0])) == ([1, 1, 2, 2, 3], 2**60 + 1)
    summary = aste.summarize(documents, library)
    assert [summary[name][0] for name in summary.columns] == ["pizza", 2, 1, 0, 1, "good, nice", "bad"]
    assert len(summary) == 2


def test_notebooks_show_nested_spans_and_escape_the_text():
    found = document("<i>full of flavor", ("flavor", "full of flavor", "positive"))
    marked = '&lt;i&gt;<mark class="positive">full of </mark><mark class="positive"><b>flavor</b></mark>'
    assert marked in found._repr_html_()
    assert aste.show([found] * 2)._repr_html_().count(marked) == 2


def test_the_python_page_runs(monkeypatch):
    monkeypatch.chdir(REVIEWS.parent.parent)
    names = {}
    exec("\n".join(examples_in("python.md")), names)
    assert {"pizza", "service"} <= set(names["summary"]["topic"][:4])
