"""A long run of one sign is read like any other text. A quadratic pattern would take minutes."""

import pytest
from support.reports import CRANE, note, scripted
from support.sessions import write_folder

from notebound.documents.readers import read_bytes
from notebound.documents.readers.papers.identifiers import doi_in, own_arxiv
from notebound.documents.tables.amounts import amounts_in
from notebound.documents.versions.changes import compare_documents

RUN = 100_000


@pytest.mark.parametrize("sign", "!*")
def test_on_a_first_page(sign):
    text = f"{sign * 4000} a b\n\nThe pier is shut."

    assert read_bytes(text.encode(), "a.txt").text == text


def test_around_a_papers_identifiers():
    assert own_arxiv("\n" * RUN + "Tides\narXiv:2103.00001") == "2103.00001"
    assert doi_in("10.5555/a" + ")" * 10 * RUN) == "10.5555/a"


def test_between_clauses_that_are_compared():
    old, new = (read_bytes(b"1. Pay %d." % fee + b"\n" * RUN + b"Or go.", "a.txt") for fee in (5, 6))

    assert len(compare_documents("old", old, "new", new).changes) == 1


def test_in_a_cell_of_a_table():
    document = read_bytes(f"| A | {'one ' * 5000} |\n|---|---|\n| B | {'one ' * 5000} |\n".encode(), "a.md")

    assert len(list(amounts_in(document, 0, len(document.text)))) == 10_000


def test_in_the_type_of_an_email():
    mail = f"Subject: Pier\nContent-Type: text/plain; charset=utf-8 {'| ' * RUN}\n\nIt is shut."

    assert "It is shut." in read_bytes(mail.encode(), "a.eml").text


def test_in_an_answer(tmp_path):
    folder = write_folder(tmp_path / "docs", {"crane.txt": CRANE})
    draft = f"It lifts 62 tonnes {'a-' * 20_000} [n1]."

    assert scripted(folder, tmp_path / "out", [note("crane.txt", CRANE)], draft).citations[0].quote == CRANE
