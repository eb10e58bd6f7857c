import shutil

from support.reports import notebound
from support.sessions import write_folder

from notebound import Agent, grid, research
from notebound.apps.batch.tables import Table
from notebound.documents.library import Library
from notebound.documents.library.own_files import WRITTEN_BY_US

RENT = "How much is the monthly rent?"


def test_copies_of_what_we_wrote_are_named_as_left_out_unless_attached(tmp_path, out):
    own = {"mill.txt": "The monthly rent is $450.", "memo.md": "Our list was written by notebound."}
    folder, ours = write_folder(tmp_path / "docs", own), tmp_path / "ours"
    research(RENT, folder, out)
    for name in ("a.md", "a.html", "a.docx"):
        notebound("report", out, "--output", ours / name)
    first = grid([RENT], folder, jobs=1)
    for name in ("b.xlsx", "b.csv", "b.jsonl"):
        first.save(ours / name)
    Table(ours / "c.csv").write(first.cells)
    written = [*ours.iterdir(), out / "answer.txt", out / "answer.json"]
    copies = {shutil.copy(path, folder / f"copy of {path.name}").name for path in written}

    answer = research(RENT, folder)

    assert {(file.source, file.reason) for file in answer.skipped} == {(n, WRITTEN_BY_US) for n in copies}
    assert Library(folder).files() == grid([RENT], folder, jobs=1).documents == sorted(own)
    assert notebound("read", folder / "copy of a.md")[0] == 0
    assert Agent().run(RENT, files=[ours / "a.md"]).citations[0].source == "a.md"
