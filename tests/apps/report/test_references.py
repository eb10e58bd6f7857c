import json
import shutil
import subprocess

import docx
import pytest
from selectolax.lexbor import LexborHTMLParser
from support.documents import make_pdf
from support.papers import FINDING, TITLE, bare, paper
from support.reports import CRANE, HOSTILE, note, notebound, scripted, two_sources
from support.sessions import write_folder

from notebound import Author, Document, Reference
from notebound.apps.report.works import Works

TYPED = r"{CO$_2$} \& the {\"U}ber-{DNA} of 5% of \emph{kelp}"
OWN = (
    f"@book{{Ek+Ruud:2011,\n author = {{{{\\AA}}berg, Ren{{\\'e}} and {{Kelp and Wave Council}}}},\n"
    f" title = {{{TYPED}}}, year = 2011, edition = 2, file = {{:kelp.pdf:PDF}}, annote = {{dull}}}}"
)
ODD = "Sets {a, b} and {c in C# at 5% ~ $4 for x_1 \\ Šárka"
STYLE = """<style xmlns="http://purl.org/net/xbiblio/csl" class="in-text" version="1.0">
<citation><layout><text variable="citation-number"/></layout></citation>
<bibliography><layout><text variable="citation-number" prefix="[" suffix="]"/>
<text variable="title" font-weight="bold"/></layout></bibliography></style>"""


def three_works(tmp_path, title=ODD):
    odd = {"id": "odd", "title": title, "author": [{"family": "Łoś", "given": "Ó."}], "file": "odd.pdf"}
    files = {"own.bib": OWN, "own.json": json.dumps([odd]), "crane.txt": CRANE}
    folder = write_folder(tmp_path / "docs", files)
    paper(folder / "1-s2.0.pdf"), bare(folder / "kelp.pdf"), bare(folder / "odd.pdf", f"Odd. {FINDING}")
    notes = [
        *(note(name, FINDING) for name in ("1-s2.0.pdf", "kelp.pdf", "odd.pdf")),
        note("crane.txt", CRANE),
    ]
    draft = "It is deep [n1][n2][n4], says @kari [n3]."
    assert scripted(folder, tmp_path / "out", notes, draft, "What of @depth?").citations
    return tmp_path / "out"


def written(session, name, *more):
    assert notebound("report", session, "--output", session.parent / name, *more)[0] == 0
    return session.parent / name


def test_every_format_cites_the_paper_beside_its_file_and_lists_it(tmp_path):
    session = three_works(tmp_path)
    listed = f"Møe, K. and Aas, P. (2021) “{TITLE}”. Available at: https://doi.org/10.5555/fjord.2021.7."
    markdown = written(session, "a.md").read_text("utf-8")
    assert "[^1]: Møe and Aas 2021, p. 2; [1-s2.0.pdf, page 2]" in markdown
    assert listed in markdown.partition("## References")[2]
    page = LexborHTMLParser(written(session, "a.html").read_text("utf-8"))
    assert " ".join(page.css_first(".where").text().split()) == "Møe and Aas 2021, p. 2; 1-s2.0.pdf, page 2"
    assert listed in [entry.text() for entry in page.css(".reference")]
    assert listed in [paragraph.text for paragraph in docx.Document(written(session, "a.docx")).paragraphs]


def test_the_bib_keeps_the_users_keys_and_spelling_but_not_their_comments(tmp_path):
    bib = written(three_works(tmp_path), "a.bib").read_text("utf-8")
    assert [line for line in bib.splitlines() if line.startswith("@")] == [
        "@misc{moe2021tidal,",
        "@book{Ek+Ruud:2011,",
        "@misc{odd,",
    ]
    assert TYPED.replace("%", r"\%") in bib and "edition = {2}" in bib
    assert "dull" not in bib and "kelp.pdf" not in bib


@pytest.mark.skipif(not shutil.which("pandoc"), reason="needs pandoc")
@pytest.mark.slow
def test_pandoc_builds_it_with_no_missing_key_and_the_same_letters(tmp_path):
    def pandoc(*words):
        return subprocess.check_output(["pandoc", "--fail-if-warnings", *words], encoding="utf-8")

    session = three_works(tmp_path)
    markdown, bib = written(session, "a.md", "--pandoc"), written(session, "a.bib")
    text = " ".join(pandoc(markdown, "--citeproc", "--bibliography", bib, "-t", "plain").split())
    assert (
        "(Møe and Aas 2021, 2; Åberg and Kelp and Wave Council 2011, 2), says @kari (Łoś, n.d., 2)." in text
    )
    entries = {entry["id"]: entry for entry in json.loads(pandoc(bib, "-t", "csljson"))}
    [own] = json.loads(pandoc(tmp_path / "docs/own.bib", "-t", "csljson"))
    assert entries["Ek+Ruud:2011"]["author"] == own["author"]
    assert "& the Über-DNA of 5% of" in text
    assert ODD.lower() in text.lower() and "Šárka" in text


def test_an_entry_that_was_corrected_since_the_answer_is_the_one_reported(tmp_path):
    session = three_works(tmp_path)
    write_folder(tmp_path / "docs", {"own.bib": OWN.replace("year = 2011", "year = 2012")})
    assert "Council 2012, p. 2" in notebound("report", session)[1]


def test_a_paper_that_is_gone_or_replaced_is_still_cited_as_it_was(tmp_path):
    session = three_works(tmp_path)
    make_pdf(tmp_path / "docs/1-s2.0.pdf", ["Kelp in winter storms\n\nTor Ek, Pia Ruud\n\nAbstract\nNo."])
    (tmp_path / "docs/kelp.pdf").unlink()
    marks = "[@moe2021tidal, p. 2; @{Ek+Ruud:2011}, p. 2] **(source changed)** **(source missing)**"
    assert marks in notebound("report", session, "--pandoc")[1]


def test_a_style_is_a_file_and_one_that_cannot_be_used_is_refused(tmp_path):
    session = three_works(tmp_path)
    write_folder(tmp_path, {"own.csl": STYLE, "torn.csl": STYLE[:99]})
    assert f"\\[1\\] **{TITLE}**" in notebound("report", session, "--style", tmp_path / "own.csl")[1]
    for style, reason in [(tmp_path / "torn.csl", "is not a CSL style"), ("no-such", "There is no style")]:
        status, _, error = notebound("report", session, "--style", style)
        assert (status, reason in error) == (2, True)


def test_a_title_stays_text(tmp_path):
    page = LexborHTMLParser(written(three_works(tmp_path, HOSTILE), "a.html").read_text("utf-8"))
    assert not page.css("script, img")
    assert any("<script>" in entry.text() for entry in page.css(".reference"))


def test_the_users_own_bib_is_never_written_over_but_an_earlier_export_is(tmp_path):
    session = three_works(tmp_path)
    assert notebound("report", session, "--output", tmp_path / "docs/own.bib")[0] == 2
    assert (tmp_path / "docs/own.bib").read_text("utf-8") == OWN
    assert written(session, "docs/a.bib").read_bytes() == written(session, "docs/a.bib").read_bytes()


def test_a_session_without_papers_has_no_references(tmp_path):
    _, session = two_sources(tmp_path)
    assert "References" not in notebound("report", session)[1]
    status, _, error = notebound("report", session, "--output", tmp_path / "a.bib")
    assert (status, "cites no paper" in error) == (2, True)


def test_a_fetched_paper_is_cited_and_exported_from_the_session_alone(tmp_path):
    from notebound import RunContext, ScriptedModel, call, research
    from notebound.notes.sources import Snapshot, keep_snapshot

    url, reference = "https://example.org/7", Reference("Tides", (Author("Møe"),), 2021, retracted=True)

    def fetch(run_context: RunContext) -> str:
        """Keep a paper."""
        keep_snapshot(
            run_context.resources.session, Snapshot(url, "", Document(FINDING, reference=reference))
        )
        return url

    model = ScriptedModel([call("fetch"), note(url, FINDING), "It is deep [n1]."])
    assert f"Møe 2021, retracted; {url}" in research("How deep?", None, tmp_path / "out", model, [fetch]).text
    assert "note = {Retracted}" in written(tmp_path / "out", "a.bib").read_text("utf-8")
    assert "[@moe2021tides] **(retracted)**" in notebound("report", tmp_path / "out", "--pandoc")[1]


def test_each_work_has_one_key_and_the_users_come_first():
    tides = Reference("Tides", (Author("Møe"),), 2021, doi="10.5555/1")
    copy = Reference("Tides", (Author("Møe"),), 2021)
    second = Reference("Tides again", (Author("Møe"),), 2021)
    own = Reference("Kelp", key="Moe2021Tides")
    works = Works([tides, copy, second, own])
    assert list(map(works.key, [tides, copy, second, own])) == [
        *["moe2021tides-2"] * 2,
        "moe2021tides-3",
        "Moe2021Tides",
    ]
