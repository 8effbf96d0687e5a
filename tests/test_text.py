from itertools import pairwise

import pytest
import support  # noqa: F401
from hypothesis import given
from hypothesis import strategies as st

from aste.text.language import other_language
from aste.text.sentences import split_sentences
from aste.text.windows import window_ranges
from aste.text.words import split_words


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("wasn't great!", "was n't great !"),
        ("I can’t, it’s DON'T", "I ca n't , it 's DO N'T"),
        ("was n't", "was n't"),
        ("top-notch Wi-Fi--really", "top-notch Wi-Fi -- really"),
        ("$3.50 on 3/4/24...ok", "$ 3.50 on 3/4/24 ... ok"),
        ("grip👍🏽👍", "grip 👍🏽 👍"),
        ("cre\u0300me o'clock", "crème o'clock"),
        ("fish &amp; chips isn&#39;t", "fish & chips is n't"),
        ("房间很好 hotel", "房 间 很 好 hotel"),
        ("see https://example.com/a?b=1.", "see https://example.com/a?b=1 ."),
        (" \u200b\x00\u00a0", ""),
    ],
)
def test_words(text, words):
    assert list(split_words(text).words) == words.split()


@pytest.mark.parametrize(
    ("text", "sentences"),
    [
        ("Mr. Lee cooks. It is good.Really", ["Mr . Lee cooks .", "It is good .", "Really"]),
        ("Pros:\r\n- light\n- cheap", ["Pros :", "- light", "- cheap"]),
        ("Good<br /><BR>Bad <b class='x'>tea</b>", ["Good", "Bad tea"]),
        ("It was <a bit slow>", ["It was < a bit slow >"]),
        ("🔥🔥 Hot. Cold.", ["🔥 🔥 Hot .", "Cold ."]),
    ],
)
def test_sentences(text, sentences):
    assert [" ".join(sentence.words) for sentence in split_sentences(text)] == sentences


def test_a_long_line_has_the_sentences_of_short_ones():
    text = "The soup was salty. Dr. Lee agreed! "
    assert [s.words for s in split_sentences(text * 300)] == [s.words for s in split_sentences(text)] * 300


def test_a_line_without_a_clear_sentence_end_is_still_split_throughout():
    assert sum(1 for _ in split_sentences("“ok! " * 5000)) == 5000


@given(st.text(st.characters(exclude_characters="<&") | st.sampled_from(" .!?\n'\"()ab")))
def test_every_letter_lies_in_one_word(text):
    offsets = [span for sentence in split_sentences(text) for span in sentence.offsets]
    assert all(end <= start for (_, end), (start, _) in pairwise(offsets))
    covered = {place for start, end in offsets for place in range(start, end)}
    assert covered >= {place for place, character in enumerate(text) if character.isalnum()}


@given(st.lists(st.integers(1, 16), min_size=1, max_size=400))
def test_windows_cover_the_sentence_within_their_limits(counts):
    ranges = list(window_ranges(counts, 30, 64))
    assert (ranges[0][0], ranges[-1][1]) == (0, len(counts))
    assert all(end - start <= 30 and sum(counts[start:end]) <= 64 for start, end in ranges)
    assert all(first < start < end for (first, end), (start, _) in pairwise(ranges))


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Das Essen war sehr gut, aber die Bedienung war leider langsam.", "German"),
        ("La comida estaba muy rica y el servicio fue excelente.", "Spanish"),
        ("部屋はとてもきれいでした。", "Japanese"),
        ("The crème brûlée and the penne arrabbiata were great.", None),
        ("ok", None),
        ("\x00\ud83d\uffff 5/5", None),
    ],
)
def test_other_languages(text, name):
    assert other_language(text, "en") == name
