import pytest
from support.folders import write_files
from support.sessions import results

from notebound import ScriptedModel, call, research

FILES = {
    "north/rules.md": "# Rules\n\n## Mooring\n\nThe mooring fee is 12 crowns a night.\n",
    "south/rules.md": "# Rules\n\n## Mooring\n\nThe mooring fee is 30 crowns a night.\n",
    "tolls.csv": "Item,2023,2024\nTolls,70,90\n",
    "berths.csv": "Berth,Depth\nAlder,9 m\nBirch,14 m\n",
}


@pytest.fixture
def search(tmp_path, out):
    """What a language model reads after one search."""

    def run(**arguments):
        model = ScriptedModel([call("search", **arguments), call("write_summary", text="No.", found=False)])
        research("A task", folder=write_files(tmp_path / "port", FILES), output=out, model=model)
        return results(out)[0]["text"]

    return run


def test_a_path_narrows_the_search_and_a_hit_names_its_place(search):
    assert search(query="mooring fee", path="south").splitlines()[-1] == (
        'south/rules.md, line 5, under Mooring: "The mooring fee is 30 crowns a night."'
    )


def test_a_row_is_shown_with_its_columns(search):
    assert '"Birch | 14 m" (columns: Berth | Depth)' in search(query="depth of Birch")


def test_a_path_with_no_document_is_an_error_that_names_the_next_step(search):
    assert "no document at west. Leave path out" in search(query="fee", path="west")


def test_a_poor_match_is_called_one(search):
    assert search(query="Which insurer covers storm damage at night?").startswith("Nothing fits well.")


def test_a_language_model_gets_the_sums_that_the_built_in_researcher_does(search):
    assert "The change in Tolls from 2023 to 2024: 90 - 70" in search(
        query="What was the change in tolls in 2024?"
    )


@pytest.mark.parametrize("quickly_listed", [0, 10], ids=["a large folder", "a small one"])
def test_a_file_edited_during_a_run_is_searched_as_it_is_now(tmp_path, out, monkeypatch, quickly_listed):
    monkeypatch.setattr("notebound.tools.run_context._QUICKLY_LISTED", quickly_listed)
    folder = write_files(tmp_path / "port", FILES)

    def edit() -> str:
        """Stands for a person at work."""
        return str((folder / "north/rules.md").write_text("The dredger arrives in June.\n"))

    steps = [call("edit"), call("search", query="dredger"), call("write_summary", text="No.", found=False)]
    research("A task", folder=folder, output=out, model=ScriptedModel(steps), tools=[edit])
    assert "The dredger arrives in June." in results(out)[1]["text"]
