import pytest
from support.sessions import write_folder

from notebound import ScriptedModel, call, research
from notebound.answering.understand.each import asked_of_each
from notebound.documents.library import Library

FILES = {
    "alder-lease.md": "# Alder lease\n\nThe monthly rent is $450. Alder may sublet the loft.",
    "birch-lease.md": "# Birch lease\n\nThe monthly rent is $700. Birch sends two reports a year.",
    "cedar-lease.md": "# Cedar lease\n\nCedar keeps the garden tidy.",
    "report-2023.md": "# Annual report\n\nRevenue was $5 million.",
    "report-2024.md": "# Annual report\n\nRevenue was $7 million.",
}
LEASES, REPORTS = list(FILES)[:3], list(FILES)[3:]


@pytest.fixture
def folder(tmp_path):
    return write_folder(tmp_path / "docs", FILES)


def test_the_question_for_one_document_and_the_documents_are_worked_out(folder):
    meant = {
        "Which of these leases allow subletting?": ("Does it allow subletting?", LEASES),
        "which leases are renewed yearly": ("Is it renewed yearly?", LEASES),
        "Which of the documents mention a garden?": ("Does it mention a garden?", list(FILES)),
        "For each report, what was the revenue?": ("what was the revenue?", REPORTS),
        "What is the rent in each lease?": ("What is the rent?", LEASES),
        "When does each lease end?": ("When does it end?", LEASES),
        "Compare Alder and Birch on monthly rent": ("What is the monthly rent?", LEASES[:2]),
        "Compare the rent in the Alder lease and cedar-lease.md.": ("What is the rent?", LEASES[::2]),
        "Compare the reports on revenue": ("What is the revenue?", REPORTS),
        "Which reports must Birch send?": None,
        "Which documents are needed to sublet?": None,
        "What is the rent each month?": None,
        "When is each invoice due?": None,
        "Summarise each document": None,
        "Compare Alder and Zelkova on rent": None,
    }
    library = Library(folder)

    read = {text: asked_of_each(library, text) for text in meant}

    assert {text: each and (each.question, each.sources) for text, each in read.items()} == meant


def test_the_answer_is_a_table_that_says_how_many_documents_were_looked_at(folder):
    answer = research("For each lease, how much is the monthly rent?", folder)

    rows = [
        [cell.strip() for cell in line.split("|")[1:3]] for line in answer.text.splitlines() if "|" in line
    ]
    assert [(name, said.partition(" ")[0]) for name, said in rows[2:]] == list(
        zip(LEASES, ["$450", "$700", ""], strict=True)
    )
    assert "Looked at 3 of the 5 documents." in answer.text
    assert [each.source for each in answer.citations] == LEASES[:2]


def test_of_too_many_documents_the_likeliest_are_asked_and_the_answer_is_not_sure(tmp_path):
    files = {f"lease-{n:02}.txt": "The garden is kept tidy." for n in range(24)}
    folder = write_folder(tmp_path / "docs", files | {"lease-99.txt": "The monthly rent is $450."})

    answer = research("What is the monthly rent in each lease?", folder)

    assert [each.source for each in answer.citations] == ["lease-99.txt"]
    assert "Looked at 20 of the 25 documents. Not looked at: 5" in answer.text and not answer.sure


def test_a_language_model_has_it_as_a_tool(folder, tmp_path):
    script = [
        call("search_each", query="What was the revenue?", path="report*"),
        call("write_summary", text="-", found=False),
    ]

    research("Revenue?", folder, tmp_path / "out", ScriptedModel(script))

    journal = (tmp_path / "out/journal.jsonl").read_text()
    assert "Looked at 2 of the 5" in journal and "$5 million" in journal and "$7 million" in journal
