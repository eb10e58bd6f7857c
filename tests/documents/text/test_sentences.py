import pytest
from hypothesis import given
from hypothesis import strategies as st

from notebound.documents.text.sentences import LONGEST, split_sentences


def units(text):
    return [text[start:end] for start, end in split_sentences(text)]


@pytest.mark.parametrize(
    "sentences",
    [
        ["Dr. J. R. Hale met Mrs. Okafor in St. Ives.", "They left at 5.30 p.m. on Friday."],
        ['She said "Stop."', "Nobody did!", "Why not?"],
        ["See Fig. 3 and No. 7, e.g. the left valve.", "It leaks."],
        ["The pump failed in 2019.", "40 homes were flooded."],
        ["Die Brücke wurde am 3. Mai eröffnet, z. B. für Busse.", "Sie stammt aus dem 19. Jahrhundert."],
        ["Мост открыт в мае.", "Он длинный."],
        ["पुल मई में खुला।", "यह लंबा है।"],
    ],
)
def test_a_full_stop_ends_a_sentence_but_not_an_abbreviation(sentences):
    assert units(" ".join(sentences)) == sentences


def test_sentences_need_no_spaces_between_them_in_chinese():
    assert units("桥在五月开通。它很长！") == ["桥在五月开通。", "它很长！"]


def test_a_sentence_runs_on_across_wrapped_lines():
    first = "The harbour authority has asked the shipping agents in\nRotterdam to report every delay."
    assert units(f"{first} Few do.") == [first, "Few do."]


@pytest.mark.parametrize(
    "lines",
    [
        ["# Fees", "Mooring is free"],
        ["- ropes and fenders", "- fuel", "1. Pay at the office"],
        ["Berth | Note", "A1 | Deep. Lit at night."],
        ["Fuel sales 1,200 1,350", "Mooring fees (300) 410"],
        ["max_draught", "    the deepest hull that may enter"],
    ],
)
def test_headings_items_rows_and_labels_stand_alone(lines):
    assert units("\n".join(lines)) == [line.strip() for line in lines]


def test_a_range_gives_offsets_into_the_whole_text():
    assert split_sentences("Skip this. Take that. Not this.", 11, 21) == [(11, 21)]


@pytest.mark.parametrize("piece", ["word ", "x", ".", " ", "1 "])
def test_an_endless_line_is_cut(piece):
    assert max(map(len, units(piece * 50_000 + "end"))) <= LONGEST


@given(st.text(alphabet='aB1 .!?\n\t|-:#。"', max_size=200))
def test_every_visible_character_is_in_exactly_one_unit(text):
    assert "".join("".join(units(text)).split()) == "".join(text.split())


def test_a_letter_that_names_something_can_end_a_sentence():
    text = "Ask John F. Kennedy about vitamin D. It is in Schedule B. The fee is due."

    assert [text[start:end] for start, end in split_sentences(text)] == [
        "Ask John F. Kennedy about vitamin D.",
        "It is in Schedule B.",
        "The fee is due.",
    ]
