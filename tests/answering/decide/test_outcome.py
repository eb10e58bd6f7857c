"""A near miss is never sure, and the answer says what is missing."""

import pytest
from support.folders import write_files

from notebound import research

NEAR_MISSES = [
    (
        "The lessee must give 60 days' notice.",
        "How much notice must the lessor give?",
        '"lessee"; you asked about "lessor"',
    ),
    (
        "Parking with a permit costs $4.",
        "How much does parking cost without a permit?",
        'you asked about "without permit"',
    ),
    (
        "Some 900 runners are expected at the race.",
        "How many runners were at the race?",
        "a plan or a forecast",
    ),
    ("In 2021 the toll was $3.", "How much was the toll in 2022?", "This is of 2021; you asked about 2022."),
    ("The PM-30 pump weighs 9 kg.", "How much does the PM-300 pump weigh?", "does not name PM-300"),
    ("The toll rose by $3.", "How much is the toll?", "gives a change"),
    ("The mooring fee is $40.", "How much is the winter mooring fee?", 'does not mention "winter"'),
    ("The toll is paid at the gate.", "How much is the toll?", "gives no figure"),
]


@pytest.fixture(params=["off", pytest.param("on", marks=pytest.mark.slow)])
def ask(request, tmp_path):
    if request.param == "on":
        request.getfixturevalue("small_models")
    return lambda files, question: research(
        question, write_files(tmp_path / "f", files), meaning=request.param
    )


@pytest.mark.parametrize(("text", "question", "missing"), NEAR_MISSES)
def test_a_near_miss_says_what_is_missing(ask, text, question, missing):
    answer = ask({"a.txt": text}, question)

    assert not answer.sure
    assert missing in answer.text


def test_documents_that_differ_in_words_stand_side_by_side(ask):
    files = {
        f"{n}.txt": f"The muster point is {place}."
        for n, place in enumerate(["the slipway", "the boat shed"])
    }
    answer = ask(files, "Where is the muster point?")

    assert (answer.sure, len(answer.citations)) == (False, 2)
    assert answer.text.startswith("Several documents fit")


def test_a_topic_gets_each_of_its_clauses_and_no_value(ask):
    text = "# NDA\n\nTake notice of this.\n\n## Secrets\n\nThey are kept.\n"
    text += "\n## Notices\n\nA notice is sent by post.\n"
    text += "\n## Ending\n\nEither side may end this on 30 days' notice.\n"
    answer = ask(
        {"nda.md": text, "b.md": "A notice hangs on the gate."}, "What does the NDA say about notice?"
    )

    assert ("by post" in answer.citations[0].quote, answer.value, answer.scope) == (True, None, ["nda.md"])
    assert "30 days" in answer.text
    assert "They are kept" not in answer.text


def test_each_document_that_is_named_gives_evidence(ask):
    names = ("Avocet", "Bittern", "Curlew", "Dunlin")
    answer = ask(
        {f"{n}.txt": f"{n} employs {at}5 people." for at, n in enumerate(names, 1)},
        "How many people do Avocet, Bittern and Curlew employ?",
    )

    assert [citation.source for citation in answer.citations] == ["Avocet.txt", "Bittern.txt", "Curlew.txt"]


@pytest.mark.parametrize(("reply", "sure"), [("1: yes", True), ("1: no", False), ("Who knows?", False)])
def test_a_language_model_gives_the_opinion_in_one_request(tmp_path, serve, reply, sure):
    server = serve([reply])
    folder = write_files(tmp_path / "f", {"a.txt": "The harbour master is Edda Brandt."})

    assert research("Who is the harbour master?", folder, judge="openai:test").sure == sure
    assert len(server.requests) == 1
