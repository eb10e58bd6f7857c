import pytest
from support.folders import write_files

from notebound import UsageError
from notebound.answering.pipeline import Pipeline
from notebound.documents.library import Library

FILES = {
    "costs.md": "Research and development took 90 crowns.\n\n# Rooms\n\nCleaning took 40 crowns.\n",
    "Dunlin.md": "The tide window allowance (TWA) is set in May.\n\n# Now\n\nThe TWA is 35 minutes.\n",
    "rules.md": "Keep each receipt for a year. The bosun holds the keys.\n",
}


@pytest.fixture
def first(tmp_path):
    library = Library(write_files(tmp_path / "shelf", FILES))
    return lambda question: [each.quote for each in Pipeline(library).answer(question).evidence[:1]]


def test_an_abbreviation_finds_its_words(first):
    assert first("R&D") == ["Research and development took 90 crowns."]


def test_a_documents_own_definition_is_used(first):
    assert "35" in first("How many minutes is Dunlin's tide window allowance?")[0]


def test_a_slip_of_typing_is_forgiven(first):
    assert first("reciept") == ["Keep each receipt for a year."]


@pytest.mark.parametrize(
    "line",
    [
        *("foreman, bosun", "Foreman > Bosun  # ours", "foreman\tbosun\r", "foreman;bosun", "foreman: bosun"),
        *(
            "foreman – bosun",
            "foreman → bosun",
            "1. foreman = bosun",
            "| foreman | bosun |",
            "foreman (bosun)",
        ),
        *("foreman / bosun", "foreman，bosun", "foreman => bosun"),
        pytest.param("foreman, bosun" + ",1" * 50_000, id="a long line"),
    ],
)
def test_users_extend_the_glossary(first, home, line):
    assert first("foreman") == []
    (home / "glossary.txt").write_text(f"\ufeff{line}\n", "utf-8")
    assert first("foreman") == ["The bosun holds the keys."]


@pytest.mark.parametrize("saved", [rb"{\rtf1\ansi foreman, bosun}", b"PK\3\4" + bytes(range(256))])
def test_a_glossary_that_is_not_plain_text_is_named(first, home, saved):
    first("foreman")
    (home / "glossary.txt").write_bytes(saved)
    with pytest.raises(UsageError, match=r"glossary\.txt is not plain text"):
        first("foreman")
