import pytest

from notebound.documents.text.reference import Author, Reference
from notebound.outside.scholar.works import Work, grouped, merged, plain

TITLE = "Winter diet of arctic foxes"


def work(title=TITLE, author="Møe", year=2021, retracted=False, **ids):
    return Work(ids, Reference(title, (Author(author),), year, retracted=retracted))


def test_a_record_with_both_identifiers_joins_an_article_and_its_preprint():
    records = [work("One", doi="10.5555/a"), work("Two", arxiv="2103.00001"), work("Other", pmid="1")]
    assert grouped([*records, work("Three", doi="10.5555/a", arxiv="2103.00001")]) == [[0, 1, 3], [2]]


def test_the_same_title_author_and_time_are_one_work():
    assert grouped([work(doi="10.5555/a"), work("Winter Diet of Arctic Foxes.", year=2020, arxiv="1")]) == [
        [0, 1]
    ]


@pytest.mark.parametrize(
    "other", [work(doi="10.5555/b"), work(author="Aas", s2="1"), work(year=2011, s2="1")]
)
def test_a_title_alone_does_not_make_two_works_one(other):
    assert grouped([work(doi="10.5555/a"), other]) == [[0], [1]]


def test_a_record_with_no_doi_does_not_join_two_that_have_their_own():
    assert grouped([work(doi="10.5555/a"), work(doi="10.5555/b"), work(s2="1")]) == [[0, 2], [1]]


@pytest.mark.parametrize(
    ("other", "retracted"),
    [
        (work(retracted=True), True),
        (work(f"RETRACTED: {TITLE}"), True),
        (work(f"Retracted Article: {TITLE}"), True),
        (work(f"[Retracted] {TITLE}"), True),
        (work("Retracted papers in ecology: a survey"), False),
    ],
)
def test_one_record_that_knows_of_a_retraction_is_enough(other, retracted):
    reference = merged([work(doi="10.5555/a"), other]).reference
    assert (reference.title, reference.doi, reference.retracted) == (TITLE, "10.5555/a", retracted)


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("3 × 10<jats:sup>5</jats:sup> cells of CO<sub>2</sub>", "3 × 10^5 cells of CO2"),
        ("<h4>Results</h4>p<0.05 and a<b or c>d", "Results\np<0.05 and a<b or c>d"),
        ('&lt;i&gt;Vulpes&lt;/i&gt; &amp; <a href="x">owls</a>', "Vulpes & owls"),
    ],
)
def test_markup_goes_and_the_figures_stay(markup, text):
    assert plain(markup) == text
