"""What a person reads: a sure answer, the closest passages, or a decline, and from which documents."""

import logging

import pytest
from support.firm import FIRM, SHOP, WAREHOUSE
from support.folders import write_files

from notebound import Agent, ScriptedModel, UsageError, call, research
from notebound.apps.cli.main import main

LEASE = "# {0} lease\n\nThe rent is {1} crowns a month.\n\n## Keys\n\nThe tenant gets these keys:\n\n{2}\n"
LEASES = {
    "corvin.md": LEASE.format(
        "Corvin", 450, "- one for the gate\n- one for the shed\n\nA dog costs 20 crowns."
    ),
    "dunlin.md": LEASE.format("Dunlin", 900, "- one for the door"),
    "leave.md": "# Leave\n\nStaff have 25 days of annual leave.\n",
}


@pytest.fixture
def leases(tmp_path):
    return write_files(tmp_path / "leases", LEASES)


def test_a_sure_answer_gives_its_value_first_and_says_where_it_looked(leases):
    answer = research("What is the rent in the Corvin lease?", folder=leases)
    assert (answer.sure, answer.value, answer.scope) == (True, "450 crowns a month", ["corvin.md"])
    assert answer.text.startswith("450 crowns a month\n")
    assert "Looked only in: corvin.md" in answer.text


def test_a_neighbour_never_answers_for_the_document_that_was_named(leases):
    agent = Agent(leases)
    answer = agent.run("What does a dog cost in the Dunlin lease?")
    assert (answer.status, answer.scope) == ("not_found", ["dunlin.md"])
    answer = agent.run("How much is a dog?")
    assert (answer.sure, answer.citations[0].source) == (False, "corvin.md")
    assert "This is from another document. dunlin.md" in answer.text


def test_a_new_subject_drops_the_scope(leases):
    agent = Agent(leases)
    agent.run("What is the rent in the Dunlin lease?")
    answer = agent.run("How many days of annual leave do staff have?")
    assert (answer.citations[0].source, answer.scope) == ("leave.md", [])


def test_a_document_that_is_not_there_is_not_replaced(leases):
    answer = research("What is the rent in the Zenith lease?", folder=leases)
    assert answer.status == "not_found"
    assert "No document goes by the name Zenith" in answer.text


def test_where_several_documents_differ_each_answers_and_none_is_sure(leases):
    answer = research("What is the rent?", folder=leases)
    assert (answer.status, answer.sure, answer.value) == ("answered", False, None)
    assert answer.text.startswith("Several documents fit")
    assert {citation.source for citation in answer.citations[:2]} == {"corvin.md", "dunlin.md"}


def test_a_report_does_not_show_an_unsure_answer_as_good(leases, out, tmp_path):
    research("What is the rent?", folder=leases, output=out)
    for name in ("report.html", "report.md"):
        assert main(["report", str(out), "--output", str(tmp_path / name)]) == 0
        assert "Not sure" in (tmp_path / name).read_text("utf-8")
    assert 'class="badge unsure"' in (tmp_path / "report.html").read_text("utf-8")


def test_the_option_scope_keeps_to_its_documents(leases):
    answer = research("What is the rent?", folder=leases, scope="dunlin.md")
    assert (answer.value, answer.scope) == ("900 crowns a month", ["dunlin.md"])


def test_a_survey_keeps_to_the_scope(leases):
    answer = research("What do the documents say?", folder=leases, scope=["dunlin.md", "leave.md"])
    assert {citation.source for citation in answer.citations} == {"dunlin.md", "leave.md"}


def test_a_document_that_the_scope_names_several_times_counts_once(leases):
    answer = research("What is the rent?", folder=leases, scope=["dunlin.md", "d*", "*lin.md"])
    assert answer.scope == ["dunlin.md"]


def test_a_scope_outlasts_one_of_its_documents_and_says_when_none_is_left(leases):
    assert research("What is the rent?", leases, scope=["gone.md", "dunlin.md"]).value == "900 crowns a month"
    assert "no document at gone.md. The user" in research("What is the rent?", leases, scope="gone.md").text


def test_grep_keeps_to_the_scope(leases):
    model = ScriptedModel([call("grep", pattern="rent")])
    research("What is the rent?", folder=leases, model=model, scope="dunlin.md")
    assert [result.read for result in model.contexts[1].steps[0].results.values()] == [("dunlin.md",)]


def test_a_quote_goes_on_past_a_colon(tmp_path):
    items = "\n\n".join(
        f"- a key for door {n}, which the porter hands over on the first day" for n in range(30)
    )
    folder = write_files(
        tmp_path / "long", {"keys.md": f"{'Some words. ' * 32}The tenant gets:\n\n{items}\n"}
    )
    assert "door 0" in research("tenant gets", folder=folder).citations[0].quote


def test_a_greeting_gets_a_line_of_help_and_a_request_for_the_list_gets_it(leases):
    assert research("hi", folder=leases).text.startswith("Ask a question")
    listing = research("what documents do you have?", folder=leases)
    assert (listing.status, listing.usage.steps) == ("answered", 2)
    assert all(f"- {name}" in listing.text for name in LEASES)


def test_a_fact_typed_into_the_notes_is_given_as_the_users_own(leases, out):
    agent = Agent(leases, output=out)
    agent.run("What is the rent in the Corvin lease?")
    with (out / "notes.md").open("a") as notes:
        notes.write("The alarm code is 4471.\n")
    answer = agent.run("What is the alarm code?")
    assert (answer.status, answer.sure) == ("answered", False)
    assert "your own note" in answer.text
    assert "4471" in answer.text


@pytest.mark.parametrize(
    "question", ["Summarise the Lantern Row lease", "What does the Ottervane lease say?"]
)
def test_a_summary_of_one_document_follows_its_outline(question):
    answer = research(question, folder=FIRM)
    assert {citation.source for citation in answer.citations} == {SHOP}
    assert len({citation.section.partition(".")[0] for citation in answer.citations}) >= 6
    assert "£31,200" in answer.text


def test_documents_are_surveyed_whatever_they_are_called(leases):
    answer = research("Summarise the main points of these leaflets", folder=leases)
    assert {citation.source for citation in answer.citations} == LEASES.keys()


def test_a_document_with_no_title_goes_by_the_name_that_opens_it(tmp_path):
    files = {
        "1.txt": "The Salt Road is a 1974 film directed by Ilse Marwick.",
        "2.txt": "Ilse Marwick (born 1931 in Tromsø) made documentaries.",
        "3.txt": "Oren Vale (born 1940 in Cork) is a sculptor.",
    }
    answer = research(
        "Where was the director of The Salt Road born?", folder=write_files(tmp_path / "f", files)
    )
    assert [citation.source for citation in answer.citations[:2]] == ["1.txt", "2.txt"]


def test_without_the_models_it_says_once_how_to_add_them(leases, home, caplog):
    next((home / "models").glob(".told*")).unlink()
    with caplog.at_level(logging.WARNING):
        for _ in range(2):
            research("What is the rent?", folder=leases)
    assert caplog.text.count("notebound setup") == 1
    with pytest.raises(UsageError, match="notebound setup"):
        research("What is the rent?", folder=leases, meaning="on")


@pytest.mark.slow
class TestWithTheSmallModels:
    @pytest.fixture(autouse=True)
    def _models(self, small_models):
        pass

    def test_a_passage_is_found_with_none_of_the_questions_words(self, tmp_path):
        files = {"a.md": "Canines must be leashed on the quay.\n", "b.md": "The kiosk opens at nine.\n"}
        answer = research("can my puppy run free?", folder=write_files(tmp_path / "quay", files))
        assert "Canines" in answer.text

    def test_a_figure_comes_from_the_year_that_was_asked_for(self, tmp_path):
        table = "Figures in thousands of crowns\n\n| | 2024 | 2023 |\n|-|-|-|\n"
        table += "| Revenue | 810 | 745 |\n| Wages | 300 | 280 |\n"
        agent = Agent(write_files(tmp_path / "books", {"books.md": table}))
        assert agent.run("What were sales in 2023?").value == "745 thousand"
        answer = agent.run("and in 2024?")
        assert (answer.value, answer.citations[0].headers.count("202")) == ("810 thousand", 2)
        assert not agent.run("and in 2019?").sure

    def test_a_pronoun_is_answered_near_the_last_answer(self, tmp_path):
        filler = "The lane is swept and the hedges are cut by the parish. " * 40
        text = "# Yard\n\n## Crane\n\nThe crane lifts 62 tonnes. It is inspected every March."
        text += (
            f"\n\n## Lane\n\n{filler}\n\n## Boiler\n\nThe boiler burns oil. It is inspected every October.\n"
        )
        agent = Agent(write_files(tmp_path / "yard", {"Tarn yard.md": text}))
        agent.run("How much does the crane lift in the Tarn yard document?")
        assert "March" in agent.run("when is it inspected?").citations[0].quote
        agent.run("What does the boiler burn?")
        assert "October" in agent.run("when is it inspected?").citations[0].quote

    def test_a_right_to_give_notice_does_not_say_when_a_lease_ends(self, tmp_path):
        notice = "# Notice\n\nEither side may end this lease on two months' notice.\n"
        term = "# Term\n\nThe term begins on 1 June 2021 and ends on 31 May 2027.\n\n"
        folder = write_files(tmp_path / "leases", {"Avocet.md": term + notice, "Bittern.md": notice})
        assert "31 May 2027" in research("When does the Avocet lease end?", folder=folder).citations[0].quote
        assert not research("When does the Bittern lease end?", folder=folder).sure
        assert "two months" in research("When can I end the Avocet lease?", folder=folder).citations[0].quote

    def test_bare_keywords_find_the_row_of_that_name_among_many_mentions(self, tmp_path):
        policy = "\n\n".join(
            f"## Rule {n}\n\nIn 2024, revenue of kind {n} is recognised on delivery." for n in range(80)
        )
        table = "| | 2024 | 2023 |\n|-|-|-|\n| Net sales | 810 | 745 |\n| Wages | 300 | 280 |\n"
        folder = write_files(tmp_path / "books", {"books.md": f"{policy}\n\n# Accounts\n\n{table}"})
        assert research("revenue 2024", folder=folder).value == "810"

    def test_one_divisions_sales_are_not_surely_the_whole(self, tmp_path):
        sales = {"Boats": 55, "Oars": 47, "Ropes": 31, "Sails": 12}
        text = "\n\n".join(
            f"# {name}\n\nIn 2024, sales in {name} totalled ${n} million." for name, n in sales.items()
        )
        assert not research(
            "What were the sales in 2024?", folder=write_files(tmp_path / "b", {"b.md": text})
        ).sure

    @pytest.mark.parametrize(
        ("year", "value"), [(2024, "$64 million"), (2023, "$95 million"), (2022, "$19 million")]
    )
    def test_a_figure_in_a_list_is_that_of_its_year(self, tmp_path, year, value):
        text = "Fuel cost $64 million, $95 million and $19 million in 2024, 2023 and 2022, respectively.\n"
        folder = write_files(tmp_path / "books", {"books.md": text})
        assert research(f"How much was spent on fuel in {year}?", folder=folder).value == value

    @pytest.mark.parametrize("moved", ["increased", "rose by", "showed a decline of"])
    def test_a_change_is_not_given_as_the_amount(self, tmp_path, moved):
        folder = write_files(tmp_path / "books", {"books.md": f"Ferry revenue {moved} $4 million in 2024.\n"})
        answer = research("How much was ferry revenue in 2024?", folder=folder)
        assert (answer.status, answer.sure, answer.value) == ("answered", False, None)
        assert research("How much did ferry revenue change in 2024?", folder=folder).value == "$4 million"

    def test_a_figure_is_not_given_to_a_name_in_a_later_sentence(self, tmp_path):
        news = (
            "# News\n\nIn May we paid $7 million for a shipyard. In June we invested in Halden, a dredger.\n"
        )
        folder = write_files(tmp_path / "news", {"news.md": "The year was a busy one.\n\n" * 200 + news})
        answer = research("How much did we invest in Halden?", folder=folder)
        assert (answer.sure, answer.value) == (False, None)

    def test_the_start_of_a_term_is_not_given_as_its_end(self, tmp_path):
        text = (
            "The term of this Agreement shall commence on March 1, 2020 and extend through April 30, 2021.\n"
        )
        folder = write_files(tmp_path / "deals", {"deal.md": text})
        assert research("When does the contract expire?", folder=folder).value == "April 30, 2021"

    def test_a_follow_up_moves_to_the_other_document(self):
        agent = Agent(FIRM)
        assert agent.run("How much is the deposit at Lantern Row?").value == "£7,800"
        assert agent.run("and Saltern Wharf?").citations[0].source == WAREHOUSE

    def test_two_leases_each_give_their_rent(self):
        answer = research("what is the rent?", folder=FIRM)
        assert answer.text.startswith("Several documents fit")
        assert {citation.source for citation in answer.citations[:2]} == {SHOP, WAREHOUSE}

    def test_a_foreign_passage_does_not_displace_the_answer(self):
        assert "4,812" in research("What were sales in 2023?", folder=FIRM).citations[0].quote

    def test_an_english_question_finds_a_german_passage(self):
        answer = research("When is the depot in Bremen closed?", folder=FIRM)
        assert (answer.citations[0].source, answer.sure) == ("hinweis-haendler.txt", False)
