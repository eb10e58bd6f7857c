import json
import subprocess
import sys

import pytest
from support.papers import FINDING, TITLE, bare, paper
from support.sessions import write_folder

from notebound import Author, research
from notebound.documents.library import Library

CSL = {"id": "mine", "type": "book", "title": TITLE, "author": [{"family": "Møe", "given": "Kari"}]}


def entry(key="mine", **fields):
    fields = {"author": r"M{\o}e, Kari and Per Aas", "title": "Tides", "year": "2020", **fields}
    return (
        f"@article{{{key},\n" + "".join(f"{name} = {{{value}}},\n" for name, value in fields.items()) + "}\n"
    )


def key_of(folder, source):
    reference = Library(folder).document(source).reference
    return reference and reference.key


@pytest.mark.parametrize(
    "file",
    [
        "pdfs/Møe_1.pdf",
        ":pdfs/Møe_1.pdf:PDF",
        r"Preprint:pdfs/Møe_1.pdf:PDF:https\://example.org\:8080/a.pdf",
        "Snapshot:files/7/a.html:text/html;Full Text PDF:/k/storage/AB12/Møe_1.pdf:application/pdf",
        r"Full Text\: final:C\:\\Users\\k\\Møe_1.PDF:application/pdf",
        r":C$\backslash$:/Users/k/Mendeley Desktop/M{\o}e{\_}1.pdf:pdf",
        r"C:\Users\k\Møe_1.pdf",
        r"C\:/Users/k/Møe_1.pdf",
        r"C\:\\Users\\k\\Møe_1.pdf:application/pdf",
        pytest.param(r"\\folder" * 40 + r"\\Møe_1.pdf", id="deep in a share"),
        "/home/k/other.pdf;/home/k/Møe_1.pdf",
    ],
)
def test_an_entry_is_matched_by_its_file_as_each_program_writes_it(tmp_path, file):
    bare(tmp_path / "pdfs/Møe_1.pdf"), bare(tmp_path / "pdfs/b.pdf")
    write_folder(tmp_path, {"refs.bib": entry(file=file)})
    assert Library(tmp_path).document("pdfs/Møe_1.pdf").reference.label == "Møe and Aas 2020"
    assert key_of(tmp_path, "pdfs/b.pdf") is None


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.bib", entry(doi="https://doi.org/10.5555/FJORD.2021.7")),
        ("a.BIB", entry(title="Tidal Mixing in Deep {N}orthern Fjords.")),
        (
            "a.ris",
            "TY  - JOUR\r\nID  - mine\r\nAU  - Møe, K.\r\nTI  - Tides\r\nDO  - 10.5555/fjord.2021.7\r\nER  -",
        ),
        ("a.ris", "TY  - JOUR\nID  - mine\nTI  - Tides\nL1  - x.pdf\nL1  - file:///k/a%201.pdf\nER  - \n"),
        ("a.json", json.dumps([CSL, 7, {"title": ["Odd"], "author": "x", "issued": {"date-parts": [[]]}}])),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_every_format_is_matched_by_doi_title_or_file(tmp_path, name, text, encoding):
    paper(tmp_path / "a 1.pdf")
    (tmp_path / name).write_bytes(text.encode(encoding))
    assert key_of(tmp_path, "a 1.pdf") == "mine"


@pytest.mark.parametrize(
    "listed",
    [
        entry(doi="10.5555/lice.2015"),
        entry(title=TITLE, author="Holm, A."),
        entry(title=TITLE, doi="10.5555/preprint.1"),
        entry(file="/elsewhere/fulltext.pdf", doi="10.5555/other.1"),
        entry("one", file="/x/fulltext.pdf") + entry("two", title="Kelp", file="/y/fulltext.pdf"),
    ],
)
def test_another_works_entry_is_not_taken(tmp_path, listed):
    paper(tmp_path / "fulltext.pdf")
    assert key_of(write_folder(tmp_path, {"refs.bib": listed}), "fulltext.pdf") == ""


def test_files_of_one_name_are_told_apart_by_their_folders(tmp_path):
    bare(tmp_path / "1/a.pdf"), bare(tmp_path / "2/a.pdf"), bare(tmp_path / "3/a.pdf")
    listed = entry("one", file="/k/1/a.pdf") + entry("two", file="2/a.pdf") + entry("any", file="/k/a.pdf")
    write_folder(tmp_path, {"refs.bib": listed})
    assert [key_of(tmp_path, f"{n}/a.pdf") for n in "123"] == ["one", "two", None]


def test_names_are_read_as_bibtex_means_them(tmp_path):
    bare(tmp_path / "a.pdf")
    names = (
        r"{Food and Drug Office, Oslo} and Jan van der Berg and {\v S}imek, J. AND Fran\c cois Roy and others"
    )
    found = Library(write_folder(tmp_path, {"a.bib": entry(author=names, file="a.pdf")})).document("a.pdf")
    assert found.reference.authors == (
        Author("Food and Drug Office, Oslo"),
        Author("van der Berg", "Jan"),
        Author("Šimek", "J."),
        Author("Roy", "François"),
    )


@pytest.mark.parametrize(
    ("typed", "printed"),
    [
        (r"See \href{https://a.example/b_c}{the atlas}", "See the atlas"),
        (r"Depths {\textless} 5 m and \textgreater{} 1 m", "Depths < 5 m and > 1 m"),
        (r"\texttt{tide}: a \mbox{small} \LaTeX{} package", "tide: a small LaTeX package"),
        (r"{\noopsort{b}}Tides", "Tides"),
        (r"{T}ides \sqrt", "Tides"),
    ],
)
def test_no_macro_costs_a_title_its_words(tmp_path, typed, printed):
    bare(tmp_path / "a.pdf")
    library = Library(write_folder(tmp_path, {"a.bib": entry(title=typed, file="a.pdf")}))
    assert library.document("a.pdf").title == printed
    assert f"title: {printed}\n" in library.document("a.bib").text


TYPED = '@article{k,\nauthor = {Ek, Ida},\ntitle = {Deep tides},\nyear = 2020,\nfile = "a.txt"\n}\n'
TAGGED = "TY  - JOUR\nAU  - Ek, Ida\nTI  - Deep tides\nPY  - 2020\nL1  - a.txt\nER  - \n"
ITEM = {"title": "Deep tides", "author": [{"family": "Ek", "given": "Ida"}], "file": "a.txt"}
AS_PEOPLE_KEEP_THEM = {
    "no commas.bib": TYPED.replace("},", "}").replace("0,", "0"),
    "comments.bib": TYPED.replace("},", "}, % checked").replace('"\n', '" % or "b.txt"\n'),
    "old Mac.bib": TYPED.replace("},", "}, % checked").replace("\n", "\r"),
    "field left out.bib": TYPED.replace("year", "% title = {Old},\nyear"),
    "joined.bib": '@string{D = "Deep "}' + TYPED.replace("{Deep tides}", 'd # "ti" # {des}'),
    "one has no key.bib": TYPED + "@article{,\njournal = {Kelp}}",
    "hard spaces.ris": TAGGED.replace(" ", "\xa0"),
    "dashes.ris": TAGGED.replace("-", "–"),
    "indented.ris": TAGGED.replace("\n", "\n    "),
    "tabs.ris": TAGGED.replace("  -", "\t-"),
    "no space.ris": TAGGED.replace("- ", "-"),
    "date as text.json": json.dumps([ITEM | {"issued": "2020-03-01"}]),
    "point.json": json.dumps([ITEM | {"issued": {"date-parts": [[2020.0]]}}]),
    "wrapped.json": json.dumps({"items": [ITEM | {"issued": {"raw": "2020"}}]}),
}


@pytest.mark.parametrize("name", AS_PEOPLE_KEEP_THEM)
def test_an_entry_that_was_typed_or_pasted_is_read_as_meant(tmp_path, name):
    write_folder(tmp_path, {"a.txt": FINDING, name: AS_PEOPLE_KEEP_THEM[name]})
    found = Library(tmp_path).document("a.txt").reference
    assert (found.title, found.year, found.venue) == ("Deep tides", 2020, "")
    assert found.authors == (Author("Ek", "Ida"),)


def test_a_bibliography_in_broken_json_says_that_it_is_not_used(tmp_path):
    listed = json.dumps([ITEM | {"issued": {"date-parts": [[2020]]}}])
    library = Library(write_folder(tmp_path, {"a.json": listed, "b.json": listed[:-1] + ",]"}))
    assert not library.document("a.json").warnings
    assert "not used as a bibliography" in library.document("b.json").warnings[0]


def test_a_bibliography_that_is_added_changed_or_removed_counts_at_once(tmp_path):
    paper(tmp_path / "a.pdf")
    library = Library(tmp_path)

    def keys():
        library.refresh()
        return {library.document("a.pdf").reference.key, key_of(tmp_path, "a.pdf")}

    assert keys() == {""}
    for key in ("one", "two"):
        write_folder(tmp_path, {"a.bib": entry(key, file="a.pdf")})
        assert keys() == {key}
    (tmp_path / "a.bib").unlink()
    assert keys() == {""}


def test_a_warm_start_loads_no_parser(tmp_path):
    paper(tmp_path / "a.pdf")
    assert key_of(write_folder(tmp_path, {"a.bib": entry(file="a.pdf")}), "a.pdf") == "mine"
    code = (
        "import sys; from notebound.documents.library import Library;"
        "found = Library(sys.argv[1]).document('a.pdf');"
        "print(found.reference.key, *(name for name in sys.modules if 'bibtex' in name or 'sqlite' in name))"
    )
    assert subprocess.check_output([sys.executable, "-c", code, tmp_path], text=True).split() == ["mine"]


def test_pages_are_cited_by_the_journals_numbers_where_the_file_has_just_those(tmp_path):
    bare(tmp_path / "a.pdf")
    for pages, cited in [("280--281", "p. 281; a.pdf, page 2)"), ("280--290", "p. 2; a.pdf)")]:
        write_folder(tmp_path, {"a.bib": entry(file="a.pdf", pages=pages)})
        assert f"(Møe and Aas 2020, {cited}" in research("What was the mixing depth?", tmp_path).text


@pytest.mark.parametrize("named", ["the Møe paper", "the moe paper", "Møe and Aas 2020", "the Aas study"])
@pytest.mark.parametrize("how", [{"file": "1.pdf"}, {"title": TITLE}])
def test_an_author_sets_the_scope(tmp_path, named, how):
    bare(tmp_path / "1.pdf") if "file" in how else paper(
        tmp_path / "1.pdf", front="Abstract\nWe moored sensors."
    )
    bare(tmp_path / "2.pdf", "The mixing depth reached 9 metres in spring, which is less than Møe found.")
    write_folder(tmp_path, {"refs.bib": entry(**how)})
    answer = research(f"What was the mixing depth in {named}?", tmp_path)
    assert (answer.scope, answer.citations[0].quote) == (["1.pdf"], FINDING)


def test_a_reference_list_answers_only_what_is_cited(tmp_path):
    paper(tmp_path / "a.pdf")
    assert research("How long do salmon lice survive in brackish water?", tmp_path).status == "not_found"
    cited = research("Which work on salmon lice does the Møe paper cite?", tmp_path).citations[0]
    assert (cited.page, "Salmon lice" in cited.quote) == (3, True)


@pytest.mark.parametrize(
    ("text", "question"),
    [
        (
            "# Hiring\n\nWe hire in 2020.\n\n# References\n\nWe call two former employers.",
            "How many employers do we call?",
        ),
        (
            "# Bibliography\n\nHolm A, Berg C. Salmon lice survive nine days. 2015;12(3):1-9.",
            "Who wrote on salmon lice?",
        ),
    ],
)
def test_a_section_of_that_name_in_another_document_stays_evidence(tmp_path, text, question):
    assert research(question, write_folder(tmp_path, {"a.md": text})).citations
