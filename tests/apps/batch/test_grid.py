import csv
import os
import shutil
import sys

import openpyxl
import pytest
from support.batches import rows
from support.reports import notebound as command
from support.server import Server
from support.sessions import write_folder

import notebound
from notebound import Citation, Grid, Row, call
from notebound.base.config.settings import Settings

LEASES = {
    "mill.txt": "The monthly rent is $450. The deposit is $900.",
    "north/barn.txt": "The monthly rent is $700.",
}
QUESTIONS = {"Rent": "How much is the monthly rent?", "Deposit": "How much is the deposit?"}


def test_a_cell_answers_from_its_own_document_and_only_changed_cells_are_asked_again(tmp_path, home):
    folder, told = write_folder(tmp_path / "docs", LEASES), []
    grid = notebound.grid(QUESTIONS, folder, jobs=1, on_cell=lambda *given: told.append(given))

    assert [(cell.file, cell.outcome, cell.value) for cell in grid.cells] == [
        ("mill.txt", "sure", "$450"),
        ("mill.txt", "sure", "$900"),
        ("north/barn.txt", "sure", "$700"),
        ("north/barn.txt", "not found", None),
    ]
    assert told == [(cell, done, 4) for done, cell in enumerate(grid.cells, 1)]
    assert len(list((home / "cache/indexes").iterdir())) == 1

    (folder / "north/barn.txt").write_text("The monthly rent is $750.")
    again = notebound.grid({"Monthly": QUESTIONS["Rent"]}, folder, jobs=1)

    assert again.cell("mill.txt", "Monthly").session == grid.cell("mill.txt", "Rent").session
    assert again.cell("north/barn.txt", "Monthly").value == "$750"


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_the_command_writes_a_line_for_each_document_even_one_whose_name_is_not_utf_8(tmp_path):
    folder = write_folder(tmp_path / "docs", {os.fsdecode(b"caf\xe9.txt"): LEASES["mill.txt"]})
    (tmp_path / "q.txt").write_text(f"Rent\t{QUESTIONS['Rent']}\n")

    status, _, err = command("grid", tmp_path / "q.txt", "--folder", folder, "--output", tmp_path / "a.csv")

    header, line = csv.reader((tmp_path / "a.csv").read_text("utf-8-sig").splitlines())
    assert status == 0 and err.endswith("1 of 1 cells: 1 sure\n")
    assert header == ["Document", "Rent", "Rent (outcome)", "Rent (quote)", "Rent (place)"]
    assert line[1:] == ["$450", "sure", "The monthly rent is $450.", "line 1"]


def test_an_edited_workbook_stays_and_the_grid_goes_on_once_it_is_renamed(tmp_path, home):
    folder, output = write_folder(tmp_path / "docs", LEASES), tmp_path / "a.xlsx"
    first = notebound.grid(QUESTIONS, folder, output, jobs=1)
    shutil.rmtree(home / "written")  # As on another machine.
    first.save(output)
    book = openpyxl.load_workbook(output)
    book.active["B2"] = "Checked."
    book.save(output)
    edited = output.read_bytes()

    for write in (lambda: notebound.grid(QUESTIONS, folder, output, jobs=1), lambda: first.save(output)):
        with pytest.raises(notebound.UsageError, match="was edited"):
            write()
    assert output.rename(tmp_path / "mine.xlsx").read_bytes() == edited
    assert notebound.grid(QUESTIONS, folder, output, jobs=1).cells == first.cells


def test_cells_fail_while_their_folder_is_away_and_are_asked_again(tmp_path):
    folder = write_folder(tmp_path / "docs", LEASES)

    def rename(_, done, total):
        if done == 1:
            folder.rename(tmp_path / "away")

    broken = notebound.grid(QUESTIONS, folder, jobs=1, on_cell=rename)
    (tmp_path / "away").rename(folder)

    assert [cell.outcome for cell in broken.cells] == ["sure", "failed", "failed", "failed"]
    assert [cell.value for cell in notebound.grid(QUESTIONS, folder, jobs=1).cells] == [
        "$450",
        "$900",
        "$700",
        None,
    ]


@pytest.mark.slow
def test_a_model_that_gives_up_after_a_failed_search_is_asked_again(tmp_path, monkeypatch):
    folder = write_folder(tmp_path / "docs", {"mill.txt": LEASES["mill.txt"]})
    with Server([call("search"), *[call("write_summary", text="Nothing.", found=False)] * 2]) as server:
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        grids = [notebound.grid(["Who pays?"], folder, jobs=1, model="openai:test") for _ in range(2)]
    assert [grid.cells[0].outcome for grid in grids] == ["failed", "not found"]


def test_a_workbook_sets_unsure_cells_apart_links_each_quote_and_holds_no_formula(tmp_path):
    def cell(file, status, sure, text):
        cited = [Citation(file, text, 2, 9, "page 2")]
        return Row("1", "=Rent?", file, 1, status, sources=cited, sure=sure, brief=text * sure)

    cells = [
        cell("a 1.pdf", "answered", True, "=1+1"),
        cell("b.pdf", "answered", False, "{=A1}\x07"),
        cell("c.pdf", "not_found", False, "A near miss."),
    ]
    Grid([], cells, (str(tmp_path / "docs"),)).save(tmp_path / "a.xlsx")

    answers, quotes = book = openpyxl.load_workbook(tmp_path / "a.xlsx")
    assert [each.value for each in answers["B"]] == [
        "=Rent?",
        "=1+1\n“=1+1”\npage 2",
        "Not sure: the closest passage\n“{=A1}”\npage 2",
        "Not found",
    ]
    assert answers["B3"].fill.fgColor.rgb != answers["B2"].fill.fgColor.rgb
    assert [each.value for each in quotes["E"]] == ["Quote", "=1+1", "{=A1}"]
    assert quotes["A2"].hyperlink.target == "docs\\a%201.pdf"
    assert [sheet.freeze_panes for sheet in book] == ["B2", "B2"]
    assert {each.data_type for sheet in book for row in sheet for each in row if each.value} == {"s"}


@pytest.mark.slow
def test_a_language_model_sees_one_document_and_stops_at_the_budget(tmp_path):
    def clerk(request):
        if "Noted as" in request.last:
            return "$450 [n1]."
        if "in view" in request.last:
            return call("add_note", text="Rent", source="mill.txt", quote="The monthly rent is $450.")
        return call("read_file", path="north/barn.txt")

    folder = write_folder(tmp_path / "docs", LEASES)
    with Server(clerk) as server:
        entry = {"model": "m", "base_url": server.url, "prices": {"input": 1, "output": 1}}
        Settings().set("models", {"test": entry})
        asked = [QUESTIONS["Rent"], "What is the rent?"]
        settings = {"output": tmp_path / "a.jsonl", "model": "test", "jobs": 1}

        def stop(*_):
            raise KeyboardInterrupt

        with pytest.raises(KeyboardInterrupt):
            notebound.grid(asked, folder, on_cell=stop, **settings)
        first, *rest = rows(tmp_path / "a.jsonl")
        assert [row["status"] for row in rest] == ["not_asked"] * 3
        grid = notebound.grid(asked, folder, budget=first["usage"]["cost"], **settings)

    assert (first["value"], first["brief"], first["sure"]) == ("$450", "$450.", True)
    assert [cell.outcome for cell in grid.cells] == ["sure", "stopped", "stopped", "stopped"]
    assert len(server.requests) == 3


def test_a_models_answer_with_no_citation_is_not_called_not_found(tmp_path, serve):
    serve(lambda _: "The rent is high.")
    folder = write_folder(tmp_path / "docs", {"mill.txt": LEASES["mill.txt"]})
    (cell,) = notebound.grid([QUESTIONS["Rent"]], folder, jobs=1, model="openai:test").cells
    assert cell.outcome == "no source"
