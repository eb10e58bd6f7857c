"""Keeping, arranging and handing on."""

import re
import zipfile

import pytest
from markdown_it import MarkdownIt
from support.leases import HOW_MUCH, PETS, RENT, amend, leases
from support.sessions import write_folder

from notebound import Notebook, ScriptedModel, UsageError, call, research
from notebound.apps.conversation import catalog

NOTE = call("add_note", text="The rent.", source="lease.md", quote=RENT)


def kinds(notebook):
    return [entry.kind for entry in notebook.entries()]


def test_a_kept_answer_has_its_question_date_and_quotes_and_outlives_its_session(flat, notebook, out):
    answer = research(HOW_MUCH, flat, out)

    notebook.keep(answer)
    notebook.keep(answer)
    catalog.delete(out)

    (entry,) = Notebook(flat).entries()
    assert (entry.question, entry.value, entry.sure) == (HOW_MUCH, answer.value, True)
    assert (entry.quotes[0].words, entry.quotes[0].source, entry.quotes[0].line) == (RENT, "lease.md", 3)
    assert entry.date in notebook.path.read_text()
    assert notebook.outdated() == []


def test_each_set_of_folders_has_its_own_and_takes_no_answer_from_another(flat, notebook, tmp_path):
    other = leases(tmp_path / "other" / "flat")

    assert (
        Notebook([flat, other]).path == Notebook([other, flat]).path != notebook.path != Notebook(other).path
    )
    with pytest.raises(UsageError, match="Give the same --folder"):
        notebook.keep(research(HOW_MUCH, other))
    with pytest.raises(UsageError, match="finished"):
        notebook.keep(research(HOW_MUCH, flat, max_steps=1))


def test_a_documents_and_a_models_words_stay_text_and_come_back_as_they_were(tmp_path):
    quote = "Pay *now* at ![x](http://a.test/x) <img src=y> or a_b \\ “twice” — `c`, here --> _end_."
    docs = write_folder(tmp_path / "docs", {"odd `name`, two.txt": quote})
    script = [
        call("add_note", text="Paying.", source="odd `name`, two.txt", quote=quote),
        *["Pay now ![y](a) <b>twice</b> [n1]."] * 3,
    ]
    notebook = Notebook(docs)

    notebook.keep(research("How *do* I [pay]?", docs, model=ScriptedModel(script)))

    (entry,) = notebook.entries()
    assert (entry.question, entry.quotes[0].words) == ("How *do* I [pay]?", quote)
    assert entry.quotes[0].source == "odd `name`, two.txt"
    assert not any(tag in MarkdownIt().render(entry.markdown) for tag in ("<img", "<a ", "<b>"))


def test_entries_are_edited_moved_and_removed_and_the_rest_stays_byte_for_byte(flat, notebook):
    notebook.path.parent.mkdir(parents=True)
    theirs = "---\r\ntags: [x]\r\n---\r\n# Flat\r\n\r\n- one\r\n- two  \r\n\r\n```\r\na\r\n\r\n# b\r\n```\r\n"
    notebook.path.write_bytes(theirs.encode())
    notebook.keep_passage("lease.md", "no pets are allowed")
    notebook.add("Last.")
    assert kinds(notebook) == ["text", "heading", "text", "text", "text", "passage", "text"]
    *_, passage, last = notebook.entries()

    notebook.move(last.id, before=passage.id)
    assert kinds(notebook)[-2:] == ["text", "passage"]
    notebook.move(last.id)
    notebook.edit(last.id, "Changed.")
    with pytest.raises(UsageError, match="changed or removed"):
        notebook.edit(last.id, "From an old view.")
    notebook.remove(passage.id)

    assert notebook.path.read_bytes() == f"{theirs}\r\nChanged.\r\n".encode()


def test_a_kept_answer_is_still_one_after_a_formatter_and_a_remark_of_ones_own(flat, notebook):
    notebook.keep(research(HOW_MUCH, flat))
    text = notebook.path.read_text("utf-8").replace("> *Answered", ">\n> _Answered")
    text = re.sub(r"([:.])\*(?!\*)", r"\1_", text).replace("> - ", "> Too dear!\n> * ")
    notebook.path.write_text(text.replace("\n", "  \n"), "utf-8")

    (entry,) = notebook.entries()

    assert (entry.question, entry.quotes[0].words, entry.basis.model) == (HOW_MUCH, RENT, "builtin")


def test_a_notebook_among_the_documents_is_no_evidence(flat):
    notebook = Notebook(flat, flat / "mine.md")
    notebook.add("The deposit is $900.")
    assert not research("How much is the deposit?", flat, notebook=notebook.path).citations

    notebook.keep(research(HOW_MUCH, flat, notebook=notebook.path))

    assert notebook.outdated() == []
    assert {citation.source for citation in research(HOW_MUCH, flat).citations} == {"lease.md"}


@pytest.fixture
def filled(flat, notebook):
    notebook.add("# Moving in\n\n## Money\n\nIt is *cheap*. <!-- haggle -->")
    notebook.keep(research(HOW_MUCH, flat, model=ScriptedModel([NOTE, "It is $450 per month [n1]."])))
    notebook.keep(research("Is there a helipad?", flat))
    notebook.add("## Rules")
    notebook.keep_passage("lease.md", PETS)
    return notebook


def words_of(path):
    if path.suffix != ".docx":
        return path.read_text("utf-8")
    with zipfile.ZipFile(path) as archive:
        return "".join(archive.read(f"word/{part}.xml").decode() for part in ("document", "footnotes"))


@pytest.mark.parametrize("ending", ["md", "html", "docx"])
def test_a_memo_has_the_persons_title_order_and_words_with_footnotes_and_no_dead_ends(
    filled, flat, tmp_path, ending
):
    memo = words_of(filled.save(flat / f"memo.{ending}"))

    places = [memo.index(words) for words in ("Moving in", "Money", "cheap", HOW_MUCH, "It is $450", "Rules")]
    assert places == sorted(places)
    assert all(words in memo.replace("\\", "") for words in (RENT, PETS, "lease.md"))
    assert not any(words in memo for words in ("helipad", "haggle", "fingerprint", '"seen"', str(tmp_path)))
    assert filled.outdated() == []  # The memo, now among the documents, is not one of them.


def test_a_memo_takes_chosen_parts_and_says_what_may_be_out_of_date(filled, flat, tmp_path):
    amend(flat)
    (flat / "lease.md").write_text(f"# Lease\n\n{RENT}\n")

    money = filled.save(tmp_path / "money.md", only="money").read_text("utf-8")
    rules = filled.save(tmp_path / "rules.md", only=["Rules"]).read_text("utf-8")

    assert "per month [^1]" in money and "May be out of date" in money and "pets" not in money
    assert "May be out of date.</strong>" in filled.save(tmp_path / "all.html").read_text("utf-8")
    assert rules.startswith("# Moving in\n\n## Rules") and "source changed" in rules and "cheap" not in rules
    with pytest.raises(UsageError, match="no heading"):
        filled.save(tmp_path / "none.md", only=["Taxes"])
    with pytest.raises(UsageError, match="notebook itself"):
        filled.save(filled.path)


def test_the_command_adds_keeps_shows_and_writes_a_memo(cli, flat, tmp_path):
    place = "--folder", flat, "--notebook", tmp_path / "vault" / "flat.md"

    assert cli("notebook", *place, "--add", "Ask about the keys.")[0] == 0
    assert cli("run", HOW_MUCH, *place, "--keep")[0] == 0
    cli("run", "Are pets allowed?", *place, "--output", tmp_path / "pets")
    assert cli("notebook", "--keep", tmp_path / "pets")[0] == 0
    amend(flat)
    status, shown, said = cli("notebook", *place)

    assert status == 0 and all(words in shown for words in ("Ask about the keys.", RENT, PETS))
    assert "1 entry may be out of date" in said and "<!--" not in shown
    assert cli("notebook", *place, "--output", tmp_path / "memo.html")[0] == 0
    assert cli("run", HOW_MUCH, "--folder", flat, "--notebook", "none", "--keep")[0] == 2
    assert cli("notebook", "--folder", flat, "--notebook", flat / "scan.pdf")[0] == 2


def test_a_report_takes_several_sessions_and_numbers_their_footnotes_through(cli, flat):
    sessions = [research(question, flat).session for question in (HOW_MUCH, "Are pets allowed?")]

    status, report, _ = cli("report", *sessions)

    assert status == 0 and report.index(f"# {HOW_MUCH}") < report.index("# Are pets allowed?")
    assert report.count("[^1]:") == report.count("[^2]:") == 1
