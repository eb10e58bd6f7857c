import pytest

from notebound.documents.text.document import Document
from notebound.evidence.checks.claims import Quoted
from notebound.evidence.verdicts.lookalikes import affirmed
from notebound.evidence.verdicts.values import Offer, Opinions, Statement
from notebound.evidence.verdicts.weigh import weigh

OPENING = (
    'Quay Ltd (the "Landlord") lets the shop to Birch Ltd (the "Tenant"). The Tenant shall pay rent.\n\n'
)


def ruling(passage, words, entailed):
    """`entailed` gives the model's opinion of each statement that has one of its keys."""
    document = Document(OPENING + passage)
    offer = Offer(Quoted.at("lease.txt", document, len(OPENING), len(document.text)), "", 1, frozenset())

    def chances(pairs):
        found = (next(chance for key, chance in entailed.items() if key in said) for _, said in pairs)
        return [(chance, 1 - chance) for chance in found]

    return weigh(Statement(words), [offer], Opinions(chances, is_small=True))


@pytest.mark.parametrize(
    ("own", "other", "verdict"),
    [(0.98, 0.1, "supported"), (0.97, 0.99, "unsure"), (0.3, 0.99, "contradicted")],
)
def test_a_verdict_stands_only_if_the_model_tells_the_parties_apart(own, other, verdict):
    passage = "The Landlord shall own all fittings that the Tenant installs."

    given = ruling(
        passage, "Fittings belong to the tenant.", {"to the tenant": own, "to the Landlord": other}
    )

    assert given.verdict == verdict


def test_the_figure_that_fits_better_is_the_reason():
    passage = "The Landlord shall get a deposit of $900 and a fee of $100."

    given = ruling(passage, "The fee is $900.", {"$900": 0.3, "$100": 0.99})

    assert (given.verdict, given.reason) == ("contradicted", "The draft says $900; the source says $100.")


@pytest.mark.parametrize(("plain", "verdict"), [(0.9, "contradicted"), (0.1, "unsure")])
def test_a_denial_is_contradicted_only_by_a_passage_that_affirms_the_rest(plain, verdict):
    given = ruling("Each party may keep a dog.", "Cats are not allowed.", {"not": 0, "allowed": plain})

    assert given.verdict == verdict


def test_only_the_main_clauses_not_is_taken_out():
    assert affirmed("If it rains, guests can't park.") == "If it rains, guests can park."
    assert affirmed("Pay if you are not a member.") == "Pay if you are not a member."
