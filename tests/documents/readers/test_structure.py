import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.documents import make_docx, make_pdf, write_pdf

from notebound.documents.readers import read_bytes, read_document
from notebound.documents.text.passages import split_passages
from notebound.documents.text.sections import find_sections, outline
from notebound.evidence.quotes import locate

LEASE = """MOORING AGREEMENT

This Mooring Agreement is made this 3rd day of March, 2021 by and between Orta Harbour Ltd., a company of
Malta (the "Harbour"), and Blue Ferries, Inc. (the "Owner").

WHEREAS the parties signed a letter dated May 1, 2019.

ARTICLE I
BERTH

1.1 Use. The Owner may use one berth, as set out in Section
2.2 below, for ten
(10) years.

1.2 The Harbour shall dredge the channel.

ARTICLE II
ENDING

2.1 Early termination. Either party may end this agreement:

(a) on sixty days of notice; or

(b) at once, if the other:

(i) is insolvent; or

(ii) sinks the quay.

2.2 Effect. The Owner shall remove the vessel.
"""
NAMES = [
    "ARTICLE I BERTH",
    "1.1 Use",
    "1.2 BERTH",
    "ARTICLE II ENDING",
    "2.1 Early termination",
    "2.1(a) Early termination",
    "2.1(b) Early termination",
    "2.1(b)(i) Early termination",
    "2.1(b)(ii) Early termination",
    "2.2 Effect",
]
PROSE = "The council met on Tuesday to discuss the state of the dam and its sluices."


def text_file(text, name="a.txt"):
    return read_bytes(text.encode(), name)


def names(document):
    return [section.name for section in outline(document) if section.name.lower() != document.title.lower()]


def searched(document):
    return "\n".join(passage.text for passage in split_passages("a", document, ""))


@pytest.fixture(params=["txt", "md", "pdf", "docx"])
def lease(request, tmp_path):
    if request.param == "pdf":
        return read_document(make_pdf(tmp_path / "a.pdf", [LEASE]))
    if request.param == "docx":
        paragraphs = [p if p.startswith("ARTICLE") else p.replace("\n", " ") for p in LEASE.split("\n\n")]
        return read_document(make_docx(tmp_path / "a.docx", paragraphs))
    return text_file(LEASE, f"a.{request.param}")


def test_numbered_clauses_make_the_same_outline_in_any_format(lease):
    assert names(lease) == NAMES
    assert lease.place(lease.text.index("sinks")).section == "2.1(b)(ii) Early termination"
    (section,) = find_sections(lease, "2.1")
    assert lease.text[section.start : section.end].rstrip().endswith("sinks the quay.")


def test_an_agreement_names_its_title_date_and_parties(lease):
    assert (lease.title, lease.date) == ("Mooring Agreement", "2021-03-03")
    assert lease.parties == ("Orta Harbour Ltd.", "Blue Ferries, Inc.")


def test_a_clause_without_a_title_is_not_searched_under_that_of_the_one_before(lease):
    (passage,) = (passage for passage in split_passages("a", lease, "") if "dredge" in passage.text)
    assert passage.headings[-1] == "ARTICLE I BERTH"


def test_clauses_that_a_converter_ran_into_one_line_are_found():
    line = f"1. Berth. {PROSE * 2} 2. Fees. 2.1 Rate. {PROSE} See Section 2.3. It is due. 2.2 Tax. {PROSE}"
    assert names(text_file(f"{line} 3. Law. {PROSE}")) == [
        "1. Berth",
        "2. Fees",
        "2.1 Rate",
        "2.2 Tax",
        "3. Law",
    ]


def test_a_list_inside_a_clause_does_not_take_over_its_numbers():
    text = f"1. Berth. {PROSE}\n\n1. Boats are moored.\n\n2. Ropes are tied."
    text += f"\n\n2. Fees. {PROSE}\n\n3. Law. {PROSE}"
    assert names(text_file(text)) == ["1. Berth", "2. Fees", "3. Law"]


@pytest.mark.parametrize(
    "lines",
    [
        "1. Boil water.\n2. Add tea.\n3. Wait.",
        "2.5 Million people came.",
        "0.2 Low\n0.4 High",
        "(a) one\n(b) two",
    ],
)
def test_a_short_list_or_a_figure_is_no_section(lines):
    assert names(text_file(f"{PROSE}\n\n{lines}\n\n{PROSE}\n\n{PROSE}")) == []


def test_lines_in_capitals_head_plain_text():
    document = text_file(f"{PROSE}\n\nLEAVE\n\n{PROSE}\n\nSICK PAY\n{PROSE}\n\nSIGNED\nBy: Ann\n")
    assert names(document) == ["LEAVE", "SICK PAY"]


def typeset(path, lines):
    """Each line is (points, text)."""
    shown = (
        f"BT /F1 {size} Tf 50 {750 - 24 * at} Td ({text}) Tj ET " for at, (size, text) in enumerate(lines)
    )
    return read_document(write_pdf(path, ["".join(shown).encode()]))


def test_type_sizes_give_a_paper_its_title_authors_and_levels(tmp_path):
    body = [(10, PROSE)] * 2
    front = [(20, "Silt in the reservoirs"), (20, "of the north"), (12, "Ann Berg1, Li Wei2 and Jo de Wit1")]
    front += [(9, "1 University of Orta"), (10, "Received 2 May 2014; Published 9 December 2014")]
    rest = [
        (14, "Abstract"),
        *body,
        (14, "Field work"),
        (12, "Taking cores"),
        *body,
        (14, "References"),
        *body,
    ]
    paper = typeset(tmp_path / "a.pdf", [*front, *rest])
    assert (paper.title, paper.date) == ("Silt in the reservoirs of the north", "2014-12-09")
    assert paper.authors == ("Ann Berg", "Li Wei", "Jo de Wit")
    assert names(paper) == ["Abstract", "Field work", "Taking cores", "References"]
    assert [section.level - outline(paper)[-1].level for section in outline(paper)[-4:]] == [0, 0, 1, 0]


def test_what_a_first_page_does_not_say_is_left_out():
    document = text_file(f"The dam was built on 4 May 1950 between two hills.\n\n{PROSE}")
    assert (document.title, document.date, document.authors, document.parties) == ("", "", (), ())


def test_running_heads_are_not_searched_and_a_quote_may_cross_them(tmp_path):
    bodies = ["The dam is old.", "The sluice will be closed from", "March until August.", "The end."]
    pages = [f"Orta Water Board\n{body}\nPage {n} of 4" for n, body in enumerate(bodies, 1)]
    document = read_document(make_pdf(tmp_path / "a.pdf", pages))
    assert searched(document).split() == " ".join(bodies).split()
    assert document.place(locate(document, "closed from March until August").start).page == 2


def test_pages_that_all_say_the_same_are_still_searched(tmp_path):
    assert searched(read_document(make_pdf(tmp_path / "a.pdf", [PROSE] * 4))).count(PROSE) == 4


@pytest.mark.parametrize("entry", ["{} ........ {}", "{} {}"])
def test_a_table_of_contents_is_neither_searched_nor_part_of_the_outline(entry):
    titles = ["1. Berth", "2. Fees", "3. Law"]
    listing = "\n".join(entry.format(title, page) for page, title in enumerate(titles, 2))
    document = text_file(f"Contents\n{listing}\n\n" + "".join(f"{title}\n\n{PROSE}\n\n" for title in titles))
    assert names(document) == titles
    assert searched(document).count("Fees") == 1


def test_a_price_list_with_dots_is_no_table_of_contents():
    assert "Soup" in searched(text_file(f"Tea ...... 2\nCake ...... 3\nSoup ...... 5\n\n{PROSE}"))


BLANKS = dict.fromkeys(map(ord, " \n\f"))
PIECES = [
    *["1.", "2.", "3.", "1.1", "1.2", "(a)", "(b)", "(i)", "ARTICLE I", "Exhibit A", "Term.", "FEES", PROSE],
    *[
        "\n",
        "\n\n",
        "\f",
        "\nContents\n",
        ".... 3",
        "Page 2",
        "**",
        "#",
        "This Agreement between",
        "31 February 2020",
    ],
]


@given(st.lists(st.sampled_from(PIECES), max_size=50), st.sampled_from(["a.txt", "a.md"]))
def test_every_word_of_any_text_is_searched_unless_it_is_furniture(pieces, name):
    document = text_file(" ".join(["Start", *pieces]), name)
    spans = [*document.furniture, *((p.start, p.end) for p in split_passages("a", document, ""))]
    assert "".join(document.text[a:b] for a, b in sorted(spans)).translate(BLANKS) == document.text.translate(
        BLANKS
    )


def test_an_item_that_its_series_lacks_is_found_however_it_begins():
    long = "The board heard the treasurer at length and had no question for her about the accounts"
    items = ["Call to Order", "Accounts", "2025 Budget", "Repairs", "Elections", "2026 Plans"]
    text = "".join(f"{n}. {item}\n{long}{'.' * (n != 4)}\n" for n, item in enumerate(items, 1))
    names = [section.name for section in outline(read_bytes(text.encode(), "a.txt"))]
    assert names == [f"{n}. {item}" for n, item in enumerate(items, 1)]
