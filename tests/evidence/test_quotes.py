import unicodedata
from contextlib import nullcontext, suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from notebound.documents.library import Document
from notebound.documents.readers import structure
from notebound.documents.text.document import Part
from notebound.evidence.quotes import QuoteNotFound, locate, locate_as_meant


def found(text, quote, **options):
    document = text if isinstance(text, Document) else Document(text)
    span = locate(document, quote, **options)
    return document.text[span.start : span.end]


def paged(*pages):
    starts = [sum(len(page) + 2 for page in pages[:number]) for number in range(len(pages))]
    parts = tuple(Part(start, f"page {number}", number) for number, start in enumerate(starts, 1))
    return structure.complete(Document("\n\n".join(pages), parts=parts))


@pytest.mark.parametrize(
    ("source", "quote"),
    [
        ("the pump\n   was\tserviced", "the pump was serviced"),
        ("10\u00a0km away", "10 km away"),
        ("inter-\nnational trade", "international trade"),
        ("a well-\n  known case", "a well-known case"),
        ("a well-\nknown case", "a well- known case"),
        ("inter\u00ad\nnational", "international"),
        ("inter\u00adnational", "international"),
        ("international", "inter-\nnational"),
        ("the ﬁnal oﬀer", "the final offer"),
        ("the final offer", "the ﬁnal oﬀer"),
        ("she said “it’s late”", 'she said "it\'s late"'),
        ("from 1990–1995 — roughly", "from 1990-1995--roughly"),
        ("they\ndepart\ufeff—", "they depart—"),
        ("−5 degrees", "-5 degrees"),
        ("wait… what", "wait... what"),
        (unicodedata.normalize("NFD", "café crème"), "café crème"),
        ("café", unicodedata.normalize("NFD", "café")),
        ("ＡＢＣ １２３", "ABC 123"),
        ("CO₂ per m²", "CO2 per m2"),
        ("北京是中国\n的首都，很大", "北京是中国的首都, 很大"),
        ("Cash | $ 1,250", "Cash|$1,250"),
    ],
)
def test_typography_is_forgiven_and_the_span_holds_the_sources_own_words(source, quote):
    assert found(f"Before it. {source} (after it)", quote) == source


@pytest.mark.parametrize(
    ("source", "quote"),
    [
        ("it cost 1,250 euros", "it cost 1,260 euros"),
        ("it is not safe", "it is safe"),
        ("it is safe", "it is not safe"),
        ("he was not able", "he was notable"),
        ("they re-sign today", "they resign today"),
        ("a margin of -5 points", "a margin of 5 points"),
        ("a margin of 5 points", "-5 points"),
        ("margin - 5 points", "margin -5 points"),
        ("pages 10-\n12", "pages 1012"),
        ("rooms 1 2 and 3", "rooms 12 and 3"),
        ("items 1, 250 and 3", "items 1,250 and 3"),
        ("about 10² cells", "about 102 cells"),
        ("el año", "el ano"),
        ("unsafe to drink", "safe to drink"),
        ("non-toxic paint", "toxic paint"),
        ("il-\nlegal parking", "legal parking"),
        ("you can't enter", "you can"),
        ("1.5 million people", "5 million people"),
        ("1,500 people", "500 people"),
        ("it fell to -5 degrees", "5 degrees"),
        ("a dose of .5 mg", "5 mg"),
        ("it rose by 15", "it rose by 1"),
        ("it rose by 1.5", "it rose by 1."),
        ("共有三十五人", "五人"),
        (unicodedata.normalize("NFD", "a café"), "a cafe"),
        ("the staﬀ", "the staf"),
        ("anything", " \n"),
    ],
)
def test_other_words_or_digits_are_refused(source, quote):
    with pytest.raises(QuoteNotFound):
        found(source, quote)


@pytest.mark.parametrize(
    ("source", "quote"),
    [
        ("unsafe here, safe there", "safe"),
        ("北京是中国的首都", "中国"),
        ("in 2019-2020 it grew", "2020 it grew"),
        ("it was _very_ dry", "very"),
        ("the board's report", "the board"),
        ("Done.5 more came", "5 more came"),
    ],
)
def test_a_quote_may_start_and_end_wherever_a_word_does(source, quote):
    assert locate(Document(source), quote).start == source.rindex(quote)


def test_marks_around_a_quote_are_forgiven_and_a_cut_through_spaced_thousands_is_not():
    document = Document("It is 1\u202f000\u202f000 km away.")

    assert locate(document, '"km away."').end == len(document.text)
    with pytest.raises(QuoteNotFound):
        locate(document, "It is 1 000")


def test_a_refusal_carries_the_nearest_real_sentence():
    filler = "The committee met on a Tuesday and talked about the weather.\n\n" * 200
    document = Document(f"{filler}It rained. The tank holds 4,200 litres of water. It is green.\n\n{filler}")
    with pytest.raises(QuoteNotFound) as refusal:
        locate(document, "The tank holds 4,300 litres of water.")
    assert refusal.value.nearest == "The tank holds 4,200 litres of water."
    with pytest.raises(QuoteNotFound) as refusal:
        locate(document, "Penguins migrate across the southern ice.")
    assert refusal.value.nearest == ""


def test_a_quote_runs_across_a_page_break_and_its_running_heads():
    document = paged(
        "Water Report\nThe reservoir was com-\nPage 11 of 40",
        "Water Report\npleted in 1931.\nPage 12 of 40",
    )
    span = locate(document, "The reservoir was completed in 1931.")
    assert document.text[span.start :].startswith("The reservoir")
    assert document.text[: span.end].endswith("in 1931.")


@pytest.mark.parametrize("last_line", ["not", "250"])
def test_a_page_break_hides_no_real_line(last_line):
    with pytest.raises(QuoteNotFound):
        locate(paged(f"The doses were\n{last_line}", "given daily.\n7"), "The doses were given daily.")


def test_a_line_that_happens_to_end_two_pages_is_no_footer():
    pages = ["Open claims\nNone.", "Paid in full.", "Rent is due.", "Fees are due.", "Disputes\nNone."]

    with pytest.raises(QuoteNotFound):
        locate(paged(*pages), "Open claims Paid in full.")


def test_near_chooses_among_repeats_however_they_are_set():
    document = Document("no change\n" + "x\n" * 10 + "no  change\n" + "x\n" * 10 + "no change\n")
    lines = [document.place(locate(document, "no change", near=near).start).line for near in (None, 13, 99)]
    assert lines == [1, 12, 23]


WORDS = st.lists(
    st.sampled_from(["tank", "not", "oﬀer", "é", "1,250", "7", "it’s", "“so”", "北京"]), min_size=1
)
SPACES = st.sampled_from([" ", "\n", "\u00a0", " \n\t", " " * 700])


@given(WORDS, WORDS, SPACES)
def test_any_run_of_words_is_found_whatever_its_spacing(before, words, space):
    source = space.join(["«start", *words, "end»"])
    quote = unicodedata.normalize("NFKD", " ".join(['"start', *words, 'end"']))
    assert found(space.join([*before, source, *before]), quote) == source


@given(st.text("ab15 -\n.,ﬁ²", max_size=30), st.text("ab15 -.,fi2", max_size=6))
def test_a_match_never_has_other_letters_or_digits_than_the_quote(text, quote):
    def substance(words):
        return [character for character in unicodedata.normalize("NFKD", words) if character.isalnum()]

    with suppress(QuoteNotFound):
        assert substance(found(text, quote)) == substance(quote)


@pytest.mark.parametrize(
    ("quote", "kept"),
    [
        ("The fee is due in May.", "the fee is due in May"),
        ("if it rains, the fee", "If it rains, the fee"),
        ("If it rains … is due in May", "If it rains, the fee is due in May"),
        ("... or in June at the latest [...]", "or in June at the latest"),
        ("1,900", "It is 1,900 euros."),
        ("is due in May … If it rains", None),
        ("The Fee is due", None),
    ],
)
def test_a_quote_as_people_write_it_is_kept_in_the_sources_own_words(quote, kept):
    text = "If it rains, the fee is due in May or in June at the latest. It is 1,900 euros. Pay at once."

    with pytest.raises(QuoteNotFound) if kept is None else nullcontext():
        span = locate_as_meant(Document(text), quote)
        assert text[span.start : span.end] == kept


def test_the_nearest_passage_is_the_long_sentence_that_was_misquoted_and_not_a_short_one_like_it():
    meant = f"In the year under review, {'after many delays, ' * 8}net revenue rose by 12 percent in Europe."
    with pytest.raises(QuoteNotFound) as refusal:
        locate(Document(f"Revenue rose by 3 percent. {meant}"), "net revenue rose by 12 per cent in Europe")
    assert refusal.value.nearest == meant
