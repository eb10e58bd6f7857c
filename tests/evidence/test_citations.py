import json

import pytest
from support.sessions import FACTS, events, results

from notebound import Parts, ScriptedModel, Traits, call, research
from notebound.evidence.citations import cited_ids

NOTE = call("add_note", text="Crane capacity", source="file_1.txt", quote=FACTS[0])


def answered(docs, out, *drafts):
    model = ScriptedModel([NOTE, *drafts])
    return research("What can the crane lift?", docs, out, model), model


def test_a_claim_cites_a_note_whose_file_line_and_quote_are_listed_below(docs, out):
    answer, _ = answered(docs, out, "It lifts 62 tonnes [n1].")

    line = answer.citations[0].line
    assert answer.text.startswith("It lifts 62 tonnes [n1].\n")
    assert f'[n1] file_1.txt, line {line}: "{FACTS[0]}"' in answer.text
    assert (out / "answer.txt").read_text() == answer.text + "\n"
    stored = json.loads((out / "answer.json").read_text())
    assert (stored["status"], stored["text"]) == ("answered", answer.text)
    assert stored["citations"][0].items() >= {"source": "file_1.txt", "quote": FACTS[0], "page": None}.items()


def test_a_citation_that_does_not_resolve_goes_back_for_repair(docs, out):
    answer, model = answered(docs, out, "It is strong [n7].", "It is strong [n1].")

    assert "n7: there is no such note" in model.contexts[-1].recent[-1].text
    assert (answer.status, answer.unverified) == ("answered", [])


@pytest.mark.parametrize("invented", ["[n7]", "https://example.org/cranes", "[2]", "[audit.pdf, p. 4]"])
def test_what_is_not_repaired_is_marked_and_kept(docs, out, invented):
    answer, _ = answered(docs, out, *[f"It is strong [n1]. It is new {invented}."] * 3)

    assert answer.status == "answered"
    assert "unverified" in answer.text.split("It is new")[1].split("\n")[0]
    assert [citation.source for citation in answer.citations] == ["file_1.txt"]


@pytest.mark.parametrize("draft", ["I'll search now.", "See [n9].", "See https://example.org/a.", ""])
def test_an_answer_with_no_source_is_corrected_twice_and_is_then_not_found(docs, out, draft):
    answer, model = answered(docs, out, draft, draft, draft)

    assert len(model.contexts) == 4
    assert (answer.status, answer.citations) == ("not_found", [])
    assert "no sources" in answer.text


def test_with_no_documents_a_plain_reply_is_the_answer(out):
    answer = research("Say hello.", None, out, ScriptedModel(["Hello [1], see https://example.org."]))

    assert answer.status == "answered"
    assert answer.text.startswith("Hello [1]")


def test_a_figure_that_the_quotes_do_not_hold_is_queried_once_and_then_flagged(docs, out):
    answer, _ = answered(docs, out, *["Two such cranes lift 124 tonnes [n1]."] * 2)

    assert len(events(out, "reminder")) == 1
    assert answer.status == "answered"
    assert "lift 124 tonnes [n1]. [unverified]\n" in answer.text
    assert [(item.text, item.claim) for item in answer.unverified] == [
        ("124 tonnes", "Two such cranes lift 124 tonnes [n1].")
    ]


def test_a_quote_is_checked_again_when_its_source_changes_before_the_answer(docs, out):
    def rewrite(text):
        def then_answer(context):
            (docs / "file_1.txt").write_text(text)
            return "It is strong [n1]."

        return then_answer

    changed, _ = answered(docs, out, *[rewrite("The crane was sold.")] * 3)
    (docs / "file_1.txt").write_text(FACTS[0])
    moved, _ = answered(docs, out, rewrite("\n" * 40 + FACTS[0]))

    assert changed.citations == []
    assert "stale" in changed.text
    assert moved.citations[0].line == 41


def test_citations_may_be_grouped():
    assert cited_ids("a [n1, n4] b [n6-n8] c[n]") == ["n1", "n4", "n6", "n7", "n8"]


@pytest.mark.parametrize(
    ("draft", "doubted"),
    [
        ("It lifts 62 [n1]. The quay has 410 [n2].", []),
        ("It lifts 410 [n1]. The quay has 62 [n2].", ["410", "62"]),
        ("It lifts 410. [n1] The quay has 410. [n2]", ["410"]),
        ("It lifts 62 and the quay has 410 [n1], as we read [n2]. So 62 and 410.", []),
        ("According to file_3.txt it lifts 62 [n1].", []),
        ("It lifts 62 [n1] (quay.txt, line 1) [n2], see quay.txt, line 1.", []),
        ("It lifts 62 [n1] (file_1.txt, page 12).", ["(file_1.txt, page 12)"]),
        ("It lifts 62 [n1], see audit.pdf, p. 3.", ["audit.pdf, p. 3"]),
        ("> The quay is 410 metres long [n2]", []),
        ("> The quay fell into the sea [n2]", ["The quay fell into the sea"]),
        ("It says 'the quay fell down' [n2]", ["the quay fell down"]),
        ('It says "The quay is **410 metres** long" [n2]', []),
        ("> *The quay is 410 metres long* (harbour survey) [n2]", []),
        ("> *The quay fell into the sea* [n2]", ["The quay fell into the sea"]),
        ("> **Note:** these figures may change [n2]", []),
        ("它说「码头已经完全倒塌了」[n2]。", ["码头已经完全倒塌了"]),
        ("It lifts 62 [n1]. That is 62 in all. The quay has 410 [n2].", []),
        ("The U.S. [n1] crane lifts 62. The quay has 410 [n2].", []),
        ("| No. | Quay |\n|-|-|\n| 1 | On line 1, 410 m² with CO2 after COVID-19 [n2] |", []),
        ("It cost USD900 [n2]", ["USD900"]),
        ("It lifts 62 [n1]. Its driver was dismissed.", ["Its driver was dismissed."]),
        ("Its driver was dismissed. It lifts 62 [n1].", ["Its driver was dismissed."]),
        ("The harbour crane lifts 62 tonnes. That is at full reach [n1].", []),
        ("The harbour crane lifts 26 tonnes. That is at full reach [n1].", ["26 tonnes"]),
        ("## Cranes of the port\nHere is what I found:\n- It lifts 62 [n1]\n\n**Open points**", []),
        ("It lifts 62 [n1]. The documents do not say who built it. I could not find its price.", []),
        ("It's the port's quay, and the workers' too [n2]", []),
    ],
)
def test_each_claim_is_held_to_its_own_citations(docs, out, draft, doubted):
    (docs / "quay.txt").write_text(quote := "The quay is 410 metres long.")

    answer, _ = answered(docs, out, call("add_note", text="", source="quay.txt", quote=quote), *[draft] * 3)

    assert [item.text for item in answer.unverified] == doubted
    assert answer.text.count("[unverified]") == len(doubted)


@pytest.mark.parametrize(
    "written",
    ["(n1)", "[^n1]", "[Source: n1]", "[n1](#n1)", "[N1]", "[n1, p. 9]", "【n1】", "`[n1]`", "[n1 and n1]"],
)
def test_a_citation_is_known_however_a_model_writes_it(docs, out, written):
    answer, _ = answered(docs, out, f"It is strong {written}.")

    assert (len(answer.citations), answer.unverified) == (1, [])


@pytest.mark.parametrize(
    ("quotation", "doubted"),
    [
        ('"the harbour crane lifts … at full reach,"', False),
        ("“The same arrangements continue”", False),
        ('"The harbour crane never lifts anything."', True),
    ],
)
def test_words_in_quotation_marks_must_be_in_a_cited_source(docs, out, quotation, doubted):
    answer, _ = answered(docs, out, *[f"It says {quotation} [n1]"] * 3)

    assert ("[unverified]" in answer.text) == doubted


def test_the_question_does_not_vouch_for_a_claim_that_cites_a_source(docs, out):
    question = 'Did it lift 900 tonnes in 2019, and does it say "the crane fell over"?'
    draft = 'In 2019 it lifted 900 [n1]. It says "the crane fell over" [n1].\nYou asked about 900.'

    answer = research(question, docs, out, ScriptedModel([NOTE, *[draft] * 3]))

    assert [item.text for item in answer.unverified] == ["900", "the crane fell over"]
    assert "You asked about 900." in answer.text


def test_a_citation_gives_the_heading_where_a_reader_sees_no_lines(docs, out):
    (docs / "a.html").write_text("<h1>Port</h1><h2>Fees</h2><p>A berth costs 12 euros.</p>")
    note = call("add_note", text="", source="a.html", quote="A berth costs 12 euros.")

    answer = research("What is the fee?", docs, out, ScriptedModel([note, "12 euros [n1]"]))

    assert "Fees, line " in answer.citations[0].place in answer.text


def test_a_notes_own_claim_is_checked_when_it_is_written_out(docs, out):
    note = call(
        "add_note", text="It lifts 7500, see www.made.up (fake.pdf)", source="file_1.txt", quote=FACTS[0]
    )

    answer = research("How much?", docs, out, ScriptedModel([note, *["[all notes]"] * 3]))

    assert {item.text for item in answer.unverified} == {"7500", "www.made.up", "(fake.pdf)"}


def test_fenced_code_is_left_as_it_was_written(docs, out):
    code = "```python\nprint(items[1:3], [2], (n4))\n```"

    answer, _ = answered(docs, out, f"## 1 Summary\nIt is strong [n1].\n{code}\nThat is all.")

    assert f"\n{code}\n" in answer.text
    assert not answer.unverified


@pytest.mark.parametrize("first", [{"quote": "The crane is blue."}, {}], ids=["refused", "noted before"])
def test_an_answer_is_not_accepted_from_a_reply_whose_notes_shifted_its_ids(docs, out, first):
    notes = [call("add_note", text="", source=f"file_{n}.txt", quote=FACTS[n - 1]) for n in (2, 3)]
    submit = call("write_summary", text="It is strong [n2]. They board offshore [n3].")
    reply = [call("add_note", **NOTE.arguments | first), *notes, submit]

    answer, _ = answered(docs, out, reply, "It is strong [n1]. They board offshore [n2].")

    told = results(out)[-1]["text"]
    assert "Not submitted" in told and f'"{FACTS[1][:60]}" is [n2].' in told
    assert [citation.source for citation in answer.citations] == ["file_1.txt", "file_2.txt"]


def test_a_submitted_answer_gets_one_message_with_all_its_faults(docs, out):
    faulty = call("write_summary", text=" ".join(f"It lifts {70 + n} [n1]." for n in range(12)))

    answer, _ = answered(docs, out, faulty, call("write_summary", text="It lifts 62 [n1]."))

    told = results(out)[1]["text"]
    assert told.startswith("Your answer was not accepted") and told.count("\n- ") == 12
    assert not events(out, "reminder") and not answer.unverified


def test_a_model_that_takes_no_prompt_is_checked_like_any_other(docs, out):
    class Unprompted(ScriptedModel):
        async def open(self, notify):
            return Traits(prompted=False)

    answer = research("How much?", docs, out, Unprompted([NOTE, *["It lifts 75 [n1]."] * 2]))

    assert [item.text for item in answer.unverified] == ["75"] and not answer.sure


def test_a_check_of_ones_own_marks_claims_and_is_named_with_those_that_ran(docs, out):
    class Tone:
        name = "tone"

        async def doubts(self, claims):
            return [claim.doubt("it boasts") for claim in claims if "mighty" in claim.words]

    model = ScriptedModel([NOTE, *["It is mighty [n1]. It lifts 62 [n1]."] * 2])
    answer = research("How much?", docs, out, model, parts=Parts(checks=[Tone()]))

    assert [(item.text, item.reason) for item in answer.unverified] == [("It is mighty.", "it boasts")]
    assert answer.checks == [
        "quotes",
        "links",
        "quotations",
        "figures",
        "names and duties",
        "qualifiers",
        "citations",
        "tone",
    ]
    assert "citations, tone. It was not checked that a quote supports a claim." in answer.text


@pytest.mark.parametrize(
    ("draft", "doubted"),
    [
        ("Book at https://port.example/berths/ [n2].", []),
        ("Book at https://port.example/berth [n2].", ["https://port.example/berth"]),
        ("The port acquired Bolt [n2].", ["acquired Bolt"]),
        ("The limit is set by max_length [n2].", ["by max_length"]),
        ("The port acquired Acme, and the limit is set by max_draft [n2].", []),
    ],
)
def test_a_link_or_a_name_must_be_the_quotes_own(docs, out, draft, doubted):
    quote = "We acquired Acme, so book at https://port.example/berths, as limited by max_draft."
    (docs / "a.txt").write_text(quote)

    answer, _ = answered(docs, out, call("add_note", text="", source="a.txt", quote=quote), *[draft] * 3)

    assert [item.text for item in answer.unverified] == doubted
