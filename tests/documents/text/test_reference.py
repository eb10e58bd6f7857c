import pytest

from notebound import Author, Reference

MOE, AAS, LI = Author("Møe", "Kari"), Author("Aas", "Per"), Author("Li", "Na")


@pytest.mark.parametrize(
    ("name", "family", "given"),
    [
        ("Kari Møe", "Møe", "Kari"),
        ("Møe, Kari A.", "Møe", "Kari A."),
        ("Jan van der Berg", "van der Berg", "Jan"),
        ("van der Berg, Jan", "van der Berg", "Jan"),
        ("Sam T. Hale Jr.", "Hale", "Sam T."),
        ("Hale, Jr., Sam", "Hale", "Sam"),
        ("Sam Hale, Jr.", "Hale", "Sam"),
        ("Plato", "Plato", ""),
    ],
)
def test_a_name_is_split_however_it_is_written(name: str, family: str, given: str) -> None:
    assert Author.parse(name) == Author(family, given)


@pytest.mark.parametrize(
    ("reference", "cited"),
    [
        (Reference("Tides", (MOE,), 2021), "Møe 2021, p. 4"),
        (Reference("Tides", (MOE, AAS), 2021), "Møe and Aas 2021, p. 4"),
        (Reference("Tides", (MOE, AAS, LI)), "Møe et al., p. 4"),
        (Reference("Tides of the far northern fjords", year=2021), "“Tides of the far northern…” 2021, p. 4"),
        (Reference("Tides", (MOE,), 2021, retracted=True), "Møe 2021, p. 4, retracted"),
    ],
)
def test_a_work_is_cited_by_what_is_known_of_it(reference: Reference, cited: str) -> None:
    assert reference.cited(4) == cited
