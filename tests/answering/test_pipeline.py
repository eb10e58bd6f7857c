import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.folders import write_files

from notebound.answering.pipeline import Pipeline
from notebound.documents.library import Library

TOWN = {
    "a.md": "# The Salt Road\n\nThe Salt Road is a 1974 film directed by Ilse Marwick. It is long.\n",
    "b.md": "# Ilse Marwick\n\nIlse Marwick (born 1931 in Tromsø) made documentaries. She retired early.\n",
    "c.md": "# Oren Vale\n\nOren Vale (born 1940 in Cork) is a sculptor. He works in slate.\n",
    "d.md": "# Winter Ferry\n\nWinter Ferry is a 1988 film about a strike. Critics liked its music.\n",
    "e.md": (
        "# Lighthouse\n\nThe lighthouse was built of granite from the north quarry. "
        "The lighthouse was built in 1871. The keeper was Edda Brandt. She logged ninety shipwrecks.\n"
    ),
    "berths.csv": "Berth,Depth,Operator\nAlder,9 m,Kestrel Lines\nBirch,14 m,Osprey Freight\n",
}
MANUAL = """\
Tides
=====

.. function:: slack(port)

   Return the next time at which the current stops.

.. function:: surge(port)

   Estimate the storm level. Call ``slack`` first, since ``slack`` warms the cache.

Glossary
--------

fathom
    A depth of six feet.

To reset the gauge, run::

    gauge --zero
"""


@pytest.fixture
def shelf(tmp_path):
    return lambda files: Library(write_files(tmp_path / "shelf", files))


def answer(library, question, **options):
    return Pipeline(library).answer(question, **options)


def quoted(findings):
    assert findings.found
    return [(evidence.source, evidence.quote) for evidence in findings.evidence]


def test_a_chain_reaches_a_document_that_the_question_does_not_name(shelf):
    findings = answer(shelf(TOWN), "Where was the director of The Salt Road born?")
    assert quoted(findings)[:2] == [
        ("a.md", "The Salt Road is a 1974 film directed by Ilse Marwick. It is long."),
        ("b.md", "Ilse Marwick (born 1931 in Tromsø) made documentaries. She retired early."),
    ]


def test_a_comparison_quotes_both_sides(shelf):
    findings = answer(shelf(TOWN), "Which film came out first, Winter Ferry or The Salt Road?")
    assert {source for source, _ in quoted(findings)[:2]} == {"a.md", "d.md"}


def test_when_prefers_the_sentence_with_a_date(shelf):
    assert quoted(answer(shelf(TOWN), "When was the lighthouse built?")) == [
        ("e.md", "The lighthouse was built in 1871.")
    ]


def test_a_pronoun_brings_the_sentence_before_and_a_settled_question_gets_no_more(shelf):
    findings = answer(shelf(TOWN), "Who logged ninety shipwrecks?")
    assert [e.quote for e in findings.evidence] == [
        "The keeper was Edda Brandt. She logged ninety shipwrecks."
    ]


def test_a_row_comes_whole_with_its_headers(shelf):
    best = answer(shelf(TOWN), "What is the depth of berth Birch?").evidence[0]
    assert (best.quote, best.place.headers) == ("Birch | 14 m | Osprey Freight", "Berth | Depth | Operator")


@pytest.mark.parametrize(
    ("question", "quote"),
    [
        ("What does slack do?", ".. function:: slack(port) Return the next time at which the current stops."),
        ("What is a fathom?", "fathom A depth of six feet."),
        ("How do I reset the gauge?", "To reset the gauge, run:: gauge --zero"),
    ],
)
def test_a_manual_is_quoted_with_the_label_above_and_the_example_below(shelf, question, quote):
    best = answer(shelf({"tides.rst": MANUAL}), question).evidence[0]
    assert " ".join(best.quote.split()) == quote


def test_a_file_name_picks_the_company_and_the_year(shelf):
    names = ["BLUEWHARF_2021.txt", "BLUEWHARF_2022.txt", "REDQUAY_2022.txt"]
    library = shelf({name: f"Net revenue was {n}5 million." for n, name in enumerate(names, 1)})
    findings = answer(library, "What was Blue Wharf's net revenue in FY2022?")
    assert findings.evidence[0].source == "BLUEWHARF_2022.txt"


def test_copies_count_once_but_a_disagreement_is_shown(shelf):
    said = "The night ferry to the outer islands leaves from the old stone pier at {} on weekdays in summer."
    library = shelf({"a.txt": said.format(22), "copy.txt": said.format(22), "new.txt": said.format(23)})
    quotes = [e.quote for e in answer(library, "When does the night ferry leave?").evidence]
    assert sorted(quotes) == [said.format(22), said.format(23)]


@pytest.mark.parametrize(
    ("text", "question", "year"),
    [
        (
            "Der Hafen ist alt und die Stadt ist klein. Die Hafenbrücke wurde 1902 gebaut.",
            "Wann wurde die Brücke gebaut?",
            "1902",
        ),
        (
            "El puerto es de la ciudad y está en el sur. El faro se construyó en 1871.",
            "¿Cuándo se construyó el faro?",
            "1871",
        ),
        ("港口位于城市南部。灯塔建于1871年。渔船每天早上出海。", "灯塔是什么时候建的？", "1871"),
        ("港は町の南にあります。灯台は1871年に建てられました。", "灯台はいつ建てられましたか？", "1871"),
        ("Порт находится на юге города. Маяк построили в 1871 году.", "Когда построили маяк?", "1871"),
    ],
)
def test_other_languages_are_answered(shelf, text, question, year):
    assert year in quoted(answer(shelf({"text.txt": text}), question))[0][1]


def test_an_absent_subject_is_declined_with_the_nearest_miss(shelf):
    findings = answer(shelf(TOWN), "How much does a parking permit cost at the quarry?")
    assert not findings.found
    assert findings.searched == ("parking", "permit", "cost", "quarry")
    assert "north quarry" in findings.evidence[0].quote


def test_a_question_with_no_words_finds_nothing(shelf):
    assert not answer(shelf(TOWN), "???").found


def test_words_that_are_only_struck_out_are_found_but_never_sure(shelf):
    terms = {"terms.md": "~~The deposit is £200.~~ Music must stop by eleven. The hirer clears all rubbish."}
    findings = answer(shelf(terms), "How much is the deposit?")
    assert (findings.found, findings.sure, findings.value) == (True, False, "")
    assert "struck out" in findings.doubts[0]


def test_a_row_is_of_its_sheet(tmp_path):
    book = openpyxl.Workbook()
    for branch, cost in (("Leith", 410), ("Perth", 380), ("Wick", 455)):
        sheet = book.create_sheet(branch)
        sheet.append(["Item", "Cost"])
        sheet.append(["Heating", cost])
    book.save(tmp_path / "costs.xlsx")
    findings = Pipeline(Library(tmp_path)).answer("What does heating cost in Perth?")
    assert findings.evidence[0].quote == "Heating | 380"


def test_sources_narrow_the_search_and_its_trails(shelf):
    findings = answer(shelf(TOWN), "Where was the director of The Salt Road born?", sources=["a.md"])
    assert {evidence.source for evidence in findings.evidence} == {"a.md"}


def test_words_that_a_file_has_lost_since_indexing_are_not_quoted(shelf):
    library = shelf(TOWN)
    library.refresh()
    library.path("e.md").write_text("Demolished.")
    findings = answer(library, "When was the lighthouse built?")
    assert not findings.found
    assert "e.md" not in {evidence.source for evidence in findings.evidence}


def test_any_query_gives_quotes_that_stand_at_their_place(shelf):
    library = shelf({**TOWN, "tides.rst": MANUAL, "rule.txt": "-----\n"})
    words = [
        "the",
        "Salt",
        "Road",
        "who",
        "slack",
        "Birch",
        "1871",
        "?",
        '"',
        "(",
        "灯塔",
        "AND",
        "\n",
        "rule",
    ]

    @settings(max_examples=60)
    @given(st.lists(st.sampled_from(words) | st.text(max_size=4), max_size=8).map(" ".join))
    def check(query):
        for evidence in answer(library, query).evidence:
            lines = library.document(evidence.source).text.split("\n")[evidence.place.line - 1 :]
            assert evidence.quote in "\n".join(lines[: evidence.quote.count("\n") + 1])

    check()
