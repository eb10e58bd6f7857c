import pytest

from notebound.outside.scholar.identifiers import names_in
from notebound.outside.scholar.query import words_of


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("What does 10.5555/ABC.1 say?", "doi:10.5555/abc.1"),
        ("(see DOI: 10.5555/S01(20)3-5).", "doi:10.5555/s01(20)3-5"),
        ("https://dx.doi.org/10.5555%2Fabc", "doi:10.5555/abc"),
        ("arXiv:2103.00001v3,", "arxiv:2103.00001"),
        ("2103.00001", "arxiv:2103.00001"),
        ("https://arxiv.org/pdf/2103.00001v1.pdf", "arxiv:2103.00001"),
        ("arxiv.org/abs/math.GT/0309136", "arxiv:math/0309136"),
        ("10.48550/arXiv.2103.00001", "arxiv:2103.00001"),
        ("PMID 3101", "pmid:3101"),
        ("https://pubmed.ncbi.nlm.nih.gov/3101/", "pmid:3101"),
        ("https://pmc.ncbi.nlm.nih.gov/articles/pmc7001/", "pmcid:PMC7001"),
        ("https://openalex.org/W12", "openalex:W12"),
    ],
)
def test_an_identifier_is_read_as_people_write_it(text, name):
    assert names_in(text) == [name] == names_in(name)


@pytest.mark.parametrize(
    "text", ["It cost 2103.0001 in all", "10.5/12 of them", "Form W2 of 2021", "10.25 mg/kg"]
)
def test_a_figure_is_no_identifier(text):
    assert names_in(text) == []


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Does vitamin A slow Alzheimer’s disease?", "vitamin a slow alzheimer disease"),
        ("A WHO limit for PM2.5 AND COVID-19", "who limit pm2.5 covid 19"),
        ("WHAT IS THE DIET OF FOXES", "diet foxes"),
        ("Møe on हिन्दी", "møe हिन्दी"),
        ("?!", ""),
    ],
)
def test_a_query_keeps_its_telling_words(text, words):
    assert words_of(text) == words.split()
