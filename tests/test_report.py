import pytest
from playwright.sync_api import expect
from support import REVIEWS, document, run

from aste.report.page import Report

ATTACK = "</script><img src=x onerror=alert(1)>"


def reviews():
    for number in range(30):
        shop, day = "north" if number < 20 else ATTACK, f"2026-{1 + number // 10 * 5:02}-15"
        triplets = [("pizza", "Great", "positive"), ("pizzas", "tasty", "positive")]
        triplets += [("waiter", "rude", "negative")] * (number % 3 == 0) + [(None, "Love", "positive")] * (
            number < 4
        )
        yield document(
            "Great pizza and tasty pizzas, but the waiter was rude. Love it",
            *triplets,
            id=str(number),
            shop=shop,
            day=day,
        )
    yield document(f"The {ATTACK} is bad", (ATTACK, "bad", "negative"), id=ATTACK, shop="north", day="")
    yield document(" ")
    yield document(
        "Das Essen war sehr gut, aber die Bedienung war leider langsam.", ("Essen", "gut", "positive")
    )


@pytest.fixture
def report(tmp_path, page):
    def opened(**options):
        (tmp_path / "report.html").write_text(
            Report(reviews(), by=["Shop"]).html(ATTACK, **options), encoding="utf-8"
        )
        page.goto((tmp_path / "report.html").as_uri())
        page.wait_for_selector("#live")
        return page

    return opened


def test_counts_are_by_review_and_every_review_is_accounted_for(report):
    page = report()
    expect(page.locator("#overview .number")).to_have_text(["31", "11", "30"])
    expect(page.locator("#complaints .name")).to_have_text(["staff", ATTACK])
    expect(page.locator("#complaints .number")).to_have_text(["10", "1†"])
    expect(page.locator("#praise .number")).to_have_text(["30"])
    expect(page.locator("#unnamed .positive.number")).to_have_text("4†")
    expect(page.locator(".about")).to_contain_text(
        "no text: 1. Left out for being mostly in another language: 1 (German 1)"
    )


def test_every_number_opens_its_own_quotes(report):
    page = report()
    opened = page.evaluate(
        """async () => {
          const found = [];
          for (const number of document.querySelectorAll("#live .number:is(.positive, .negative):enabled")) {
            await number.onclick();
            const count = quotes.querySelector("p").textContent;
            found.push([number.title, count, quotes.querySelectorAll("mark").length]);
            quotes.close();
          }
          return found;
        }"""
    )
    assert len(opened) > 20
    for title, count, marks in opened:
        assert f", {count.split(' review')[0]} review" in title
        assert marks
    assert page.locator("img").count() == 0
    expect(page.locator("h1")).to_have_text(ATTACK)


def test_the_keyboard_is_enough(report):
    page = report()
    while page.evaluate("document.activeElement.textContent") != "staff":
        page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator("blockquote")).to_have_count(10)
    expect(page.locator("blockquote b").first).to_have_text("waiter")
    expect(page.locator("blockquote mark.negative").first).to_have_text("rude")
    page.keyboard.press("Escape")
    assert page.evaluate("document.activeElement.textContent") == "staff"


def test_filter_search_compare_and_trend(report):
    page = report()
    staff = page.locator("#compare tr", has_text="staff")
    expect(staff.locator(".negative")).to_have_text(["33%†", "30%†"])
    expect(page.locator("#trend .negative.number:enabled")).to_have_text(["40%†", "30%†", "30%†"])
    expect(page.locator("#trend")).to_contain_text("No readable date: 1 review")
    page.select_option("#filter-column", label="shop")
    page.select_option("#filter-value", label=ATTACK)
    expect(page.locator("#overview .number")).to_have_text(["10", "3†", "10"])
    page.click("#active .chip")
    page.fill("#search", "WAITER")
    expect(page.locator("#balance tbody th")).to_have_text(["staff"])
    page.fill("#search", "onerror")
    expect(page.locator("#active")).to_contain_text("onerror")
    page.click("text=Search the quotes")
    expect(page.locator("blockquote")).to_have_count(1)


def test_a_sample_of_quotes_is_stated_and_changes_no_count(report):
    page = report(most_quotes=12)
    expect(page.locator("#overview .number")).to_have_text(["31", "11", "30"])
    page.click("#complaints .number >> nth=1")
    expect(page.locator("blockquote")).to_have_count(1)
    page.click("#quotes-close")
    page.click("#praise .number")
    expect(page.locator("#quotes-count")).to_contain_text("30 reviews. This file holds a sample")


def test_a_phone_and_a_printer(report):
    page = report()
    page.set_viewport_size({"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    page.emulate_media(media="print")
    expect(page.locator("#search")).to_be_hidden()
    expect(page.locator("#balance")).to_be_visible()


def test_reviews_and_their_saved_results_give_the_same_report(tmp_path, page):
    run(
        "report",
        REVIEWS,
        "-o",
        tmp_path / "a.html",
        "--title",
        "T",
        "--write-topics",
        tmp_path / "topics.toml",
    )
    run("extract", REVIEWS, "-o", tmp_path / "saved.csv")
    run(
        "report",
        tmp_path / "saved.csv",
        "-o",
        tmp_path / "b.html",
        "--title",
        "T",
        "--topics",
        tmp_path / "topics.toml",
    )
    assert (tmp_path / "a.html").read_bytes() == (tmp_path / "b.html").read_bytes()
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto((tmp_path / "a.html").as_uri())
    expect(page.locator("#complaints .name").first).to_have_text("service")
    assert len(requests) == 1
    assert (
        "It has: 'date'" in run("report", REVIEWS, "-o", tmp_path / "c.html", "--by", "shop", ok=False).stderr
    )
