import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.folders import write_files

from notebound.answering.understand.request import understand
from notebound.documents.library import Library

FILES = {
    "scan_17.txt": "Lease\n\nThis lease is between Corvin Estates and the Tenant. Corvin keeps the roof.\n",
    "Dunlin lease (signed).txt": "Lease\n\nThe Tenant pays Dunlin each month.\n",
    "BLUEHERON_2018_report.txt": "Sales rose. Blue Heron rents a shop from Dunlin.\n",
    "BLUEHERON_2019_report.txt": "Sales fell.\n",
    "download.md": "# Otter milk through the seasons\n\nI. Marwick1, O. Vale2\n\nWe sampled nine otters.\n",
    "leave.md": "# Leave\n\nStaff have 25 days of leave.\n",
}
DUNLIN, YEARS = "Dunlin lease (signed).txt", ("BLUEHERON_2018_report.txt", "BLUEHERON_2019_report.txt")


@pytest.fixture
def ask(tmp_path):
    library = Library(write_files(tmp_path / "papers", FILES))
    return lambda *questions: understand(library, questions[-1], questions[:-1])


@pytest.mark.parametrize(
    ("question", "scope", "topic"),
    [
        ("In the Dunlin lease, what is the rent?", (DUNLIN,), "what is the rent?"),
        ("When does the Corvin lease end?", ("scan_17.txt",), "When does the lease end?"),
        ("dunlin notice period", (DUNLIN,), "notice period"),
        ("What were Blue Heron's sales?", YEARS, "What were the sales?"),
        ("What did Blue Heron earn in FY19?", YEARS[1:], "What did they earn in 2019?"),
        ("What did Blue Heron earn in 2016?", YEARS, "What did they earn in 2016?"),
        ("how many animals in the otter paper", ("download.md",), "how many animals"),
        ("What did Marwick et al. sample?", ("download.md",), "What did they sample?"),
        ("What did Dunlin report?", (DUNLIN,), "What did they report?"),
        ("How much leave do I get?", (), "How much leave do I get?"),
        ("What must the Tenant repair?", (), "What must the Tenant repair?"),
    ],
)
def test_the_words_that_name_a_document_give_the_scope_and_leave_the_question(ask, question, scope, topic):
    request = ask(question)
    assert (request.scope.sources, request.topic) == (scope, topic)


def test_a_name_may_start_with_an_everyday_word(tmp_path):
    files = {"General Avocet 2022.txt": "Avocet makes oars.\n", "rules.txt": "In general, oars float.\n"}
    request = understand(Library(write_files(tmp_path / "f", files)), "What does General Avocet make?")
    assert (request.scope.sources, request.topic) == (("General Avocet 2022.txt",), "What do they make?")


KINDS = {
    "Mutual non-disclosure agreement.txt": "Secrets are kept for two years.\n",
    "Oak_Supply.txt": "Oak supplies planks.\n",
    "Safety_Policy_v2.0.md": "# Safety Policy\n\nLadders are checked yearly.\n",
    "Safety_Policy_v2.1.md": "# Safety Policy\n\nLadders are checked weekly.\n",
    "minutes 2021-05.md": "# Board minutes\n\nThe trademark policy was adopted.\n",
    **{f"{name}_2023.txt": f"{name} sold boats.\n" for name in ("Avocet", "Bittern", "Curlew")},
}


@pytest.mark.parametrize(
    ("question", "groups"),
    [
        ("Who supplies planks in oak_supply.txt?", [["Oak_Supply.txt"]]),
        ("How long does the NDA last?", [["Mutual non-disclosure agreement.txt"]]),
        ("How often are ladders checked in Safety Policy v2.1?", [["Safety_Policy_v2.1.md"]]),
        ("What is the trademark policy?", []),
        (
            "What did Avocet, Bittern and Curlew sell?",
            [["Avocet_2023.txt"], ["Bittern_2023.txt"], ["Curlew_2023.txt"]],
        ),
        ("What does Avocet's 2023 report say of Curlew?", [["Avocet_2023.txt"]]),
    ],
)
def test_a_files_name_a_kind_or_a_version_sets_the_scope_and_a_topic_does_not(tmp_path, question, groups):
    scope = understand(Library(write_files(tmp_path / "f", KINDS)), question).scope
    assert sorted(map(list, scope.groups)) == groups


def test_a_document_that_is_not_there_is_named(ask):
    assert ask("What is the rent in the Zenith lease?").scope.unknown == "Zenith"


@pytest.mark.parametrize(
    "typed",
    [
        "1. when it ends?",
        "Find out when it ends.",
        "Find out when it ends",
        "Hi, could you tell me when it ends, please?",
    ],
)
def test_courtesy_and_a_full_stop_change_nothing(ask, typed):
    assert ask(typed).topic == "when it ends?"


@pytest.mark.parametrize(
    ("before", "question", "scope", "topic"),
    [
        ("What did Blue Heron earn in 2018?", "And in 2019?", YEARS[1:], "What did they earn in 2019?"),
        ("What did Blue Heron earn in 2018?", "and a year later?", YEARS[1:], "What did they earn in 2019?"),
        ("What is the rent in the Dunlin lease?", "and Corvin?", ("scan_17.txt",), "What is the rent?"),
        ("What is the rent in the Dunlin lease?", "who signs it?", (DUNLIN,), "rent. who signs it?"),
        ("What is the rent in the Dunlin lease?", "and the deposit?", (DUNLIN,), "What is the deposit?"),
        (
            "How much leave is there?",
            "what about part-timers?",
            (),
            "How much leave is there for part-timers?",
        ),
        ("How long is parental leave?", "Can I split it?", (), "Can I split parental leave?"),
        ("What is the Dunlin rent?", "What were Blue Heron's sales?", YEARS, "What were the sales?"),
    ],
)
def test_a_follow_up_keeps_what_it_does_not_replace(ask, before, question, scope, topic):
    request = ask(before, question)
    assert (request.scope.sources, request.topic) == (scope, topic)


WORDS = "and|what about|in|the|Dunlin|lease|et al.|2019|'s|it|?|.|Blue Heron|find out|according to|é|北|-|_"


@settings(max_examples=150)
@given(
    st.lists(st.lists(st.sampled_from(WORDS.split("|")), max_size=6).map(" ".join), min_size=1, max_size=3)
)
def test_any_conversation_gives_a_scope_of_documents_that_exist(ask, questions):
    assert set(ask(*questions).scope.sources) <= FILES.keys()
