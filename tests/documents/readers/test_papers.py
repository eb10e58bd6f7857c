import pypdf
import pytest
from support.documents import make_docx, make_pdf
from support.papers import CITED, FRONT, TITLE, paper

from notebound import Author
from notebound.documents.readers import read_bytes, read_document

AUTHORS = (Author("Møe", "Kari"), Author("Aas", "Per"))


def own(tmp_path, masthead):
    return read_document(paper(tmp_path / "a.pdf", masthead)).reference


def test_a_paper_is_known_by_its_first_page(tmp_path):
    found = own(tmp_path, "Fjord Letters 14 (2021) 280-282\nhttps://doi.org/10.5555/S0140(21)7-X.")
    assert (found.title, found.authors, found.year) == (TITLE, AUTHORS, 2021)
    assert (found.venue, found.volume, found.doi) == ("Fjord Letters", "14", "10.5555/S0140(21)7-X")


@pytest.mark.parametrize(
    ("masthead", "doi"),
    [
        ("", ""),
        ("DOI: 10.5555/own.1", "10.5555/own.1"),
        ("DOI: 10.5555/own.1\n\nDOI: 10.5555/own.1.g001", "10.5555/own.1"),
        ("DOI: 10.5555/own.1\n\nDOI: 10.5555/own.12", ""),
        ("The data are at https://doi.org/10.5555/data.1", ""),
        ("The data can be found at\nhttps://doi.org/10.5555/data.1", ""),
        ("1 Holm A, Berg C. Lice. Fish Biol 2015.\ndoi:10.5555/lice.1", ""),
        ("Correction to: Fish Biol\nhttps://doi.org/10.5555/lice.1", ""),
        ("Citation: Møe K et al. (2021) Tidal mixing. https://doi.org/\n10.5555/own.1", "10.5555/own.1"),
        ("https://doi.org/10.5555/j.fjord.2021.\n01.007", ""),
        (CITED, ""),
    ],
)
def test_only_its_own_doi_is_taken(tmp_path, masthead, doi):
    assert own(tmp_path, masthead).doi == doi


@pytest.mark.parametrize(
    ("masthead", "year"),
    [
        ("Received 2 May 2019; Accepted 28 December 2020", None),
        ("Accepted 28 December 2020\n© 2021 The Authors", 2021),
        ("Published online: 30 December 2020\nMøe et al. Fjord Letters (2021) 14:7", 2021),
        ("Holm et al. Fish Biology (2015) 12:1", None),
        ("arXiv:2103.01234v3 [physics.ao-ph] 9 Jan 2023", 2021),
    ],
)
def test_the_year_is_that_of_publication_or_unknown(tmp_path, masthead, year):
    assert own(tmp_path, masthead).year == year


def test_an_arxiv_id_in_the_text_is_another_papers(tmp_path):
    assert own(tmp_path, "We extend the model of arXiv:1901.00001 here.").arxiv == ""
    assert own(tmp_path, "arXiv:2103.01234v3 [cs.CL] 9 Jan 2023").arxiv == "2103.01234"


def test_metadata_counts_where_the_page_bears_it_out(tmp_path):
    import pypdf

    def stating(author):
        writer = pypdf.PdfWriter(clone_from=paper(tmp_path / "a.pdf", "", front="K. MØE (Bodø) with P. AAS"))
        writer.add_metadata(
            {"/Title": TITLE, "/Author": author, "/Subject": "Fjord Letters, doi:10.5555/own.1"}
        )
        writer.write(tmp_path / "b.pdf")
        return read_document(tmp_path / "b.pdf").reference

    assert (stating("Kari Møe; Per Aas").authors, stating("Kari Møe").doi) == (AUTHORS, "10.5555/own.1")
    assert stating("Tom Typesetter").authors == ()


def test_a_manuscript_is_by_its_byline_and_not_by_whoever_saved_it(tmp_path):
    path = make_docx(tmp_path / "a.docx", [f"# {TITLE}", *filter(None, FRONT.split("\n"))])
    assert read_document(path).reference.authors == AUTHORS


def test_a_publishers_page_states_its_reference():
    tags = {"title": TITLE, "author": "Møe, Kari", "publication_date": "2021/05/03", "doi": "10.5555/own.1"}
    head = "".join(f'<meta name="citation_{name}" content="{value}">' for name, value in tags.items())
    found = read_bytes(f"<html><head>{head}</head><body><p>Tides.</p>".encode(), "a.html").reference
    assert (found.label, found.title, found.doi) == ("Møe 2021", TITLE, "10.5555/own.1")


@pytest.mark.parametrize(
    "text",
    [
        "Reading notes\n\nBy Kari Møe\n\nThe best account is doi:10.5555/lice.2015, I think.",
        "Staff Handbook\n\nBy Kari Møe\n\n© 2021\n\nAbstract rules help nobody.",
        "LEASE AGREEMENT\n\nThis Lease Agreement is made between Orta Ltd. and Blue, Inc.\n\nAbstract",
    ],
)
def test_what_is_no_paper_has_no_reference(tmp_path, text):
    assert read_document(make_pdf(tmp_path / "a.pdf", [text])).reference is None


def test_its_own_citation_shows_where_a_family_name_begins(tmp_path):
    front = "Ana Ruiz Soler, Per Olav Aas\nUniversity of Bodø\n\nAbstract\nWe moored sensors."
    cited = "Cite this article: Ruiz Soler A, Aas PO. 2021 Tidal mixing."

    reference = read_document(paper(tmp_path / "a.pdf", cited, front=front)).reference

    assert [author.family for author in reference.authors] == ["Ruiz Soler", "Aas"]


@pytest.mark.parametrize(
    ("byline", "label"),
    [
        ("Kari Holm a,b, Per Aas b, Jon Berg c, Eva Dahl a", "Holm et al."),
        ("Kari Holm1, Per Aas2, the Kelp study team, Jon Berg3", "Holm et al."),
        ("Kari Holm1, Tromso University", "Holm"),
    ],
)
def test_a_paper_is_not_cited_by_the_one_author_that_its_metadata_names(tmp_path, byline, label):
    writer = pypdf.PdfWriter(
        clone_from=make_pdf(tmp_path / "a.pdf", [f"{TITLE}\n{byline}\nAbstract\nWe dived."])
    )
    writer.add_metadata({"/Author": "Kari Holm", "/Title": TITLE})
    writer.write(tmp_path / "a.pdf")
    assert read_document(tmp_path / "a.pdf").reference.label == label
