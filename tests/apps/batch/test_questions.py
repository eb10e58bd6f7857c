import pytest
from support.documents import make_docx, make_xlsx

from notebound import UsageError
from notebound.apps.batch.questions import read_questions

ASKED = ["Who runs the café?", 'In 2020, what was "it"; and why?']
QUOTED = '"In 2020, what was ""it""; and why?"'


def read(tmp_path, name, content):
    (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_questions(tmp_path / name)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("q.txt", "\n".join(ASKED)),
        ("q.txt", "\r\n\r\n".join(ASKED).encode("utf-16")),
        ("q.txt", "\r".join(ASKED).encode("cp1252")),
        ("q.csv", f"```csv\nquestion\n{ASKED[0]}\n{QUOTED}\n```".replace(" ", "\xa0")),
        ("q.md", f"# To ask\n\n1. {ASKED[0]}\n- {ASKED[1]}\n"),
        ("q.csv", f"question\n{ASKED[0]}\n{QUOTED}\n".encode("utf-8-sig")),
        ("q.csv", f"Question\n{ASKED[0]}\n{ASKED[1]}\n"),
        ("q.csv", f"{ASKED[0]}\n{QUOTED}\n"),
        ("q.csv", f"{ASKED[0]}\n{ASKED[1]}\n"),
        ("Q.CSV", f"sep=;\nQuestions;;\n;;\nowner; Question ;due\nAl;{ASKED[0]};1\n;;\nBo;{QUOTED};2\n"),
        ("q.csv", f"owner, question,\nAl, {ASKED[0]},\nBo, {QUOTED},\n"),
        ("q.tsv", f"query\tnote\n{ASKED[0]}\n{ASKED[1]}\tx\n"),
        ("q.txt", f"Review list\n\n1.\t{ASKED[0]}\nHistory:\n2.\t{ASKED[1]}".replace("; ", ";\n   ")),
        ("q.txt", f"owner,question\nAl,{ASKED[0]}\nBo,{QUOTED}\n"),
        ("q.csv", f"Nr;Frage\n1;{ASKED[0]}\n2;{QUOTED}\n"),
        ("q.txt", f'{{"question": "{ASKED[0]}"}}\n"In 2020, what was \\"it\\"; and why?"'),
        ("q.txt", rf"{{\rtf1\ansi Who runs the caf\'e9?\par {ASKED[1]}\par}}"),
        ("q.jsonl", '{"Question": "Who runs the caf\\u00e9?"}\n\n"In 2020, what was \\"it\\"; and why?"'),
        ("q.json", '[\n"Who runs the café?",\n{"question": "In 2020, what was \\"it\\"; and why?"}]'),
    ],
)
def test_questions_are_read_as_people_save_them(tmp_path, name, content):
    questions = read(tmp_path, name, content)
    assert [(question.id, question.text) for question in questions] == list(zip("12", ASKED, strict=True))


HEADED = [["Owner", ASKED[0]], ["History", ASKED[1]]]


def written(separator, rows, edge=""):
    return "".join(f"{edge}{separator.join(row)}{edge}\n" for row in rows)


@pytest.mark.parametrize("top", [[], [["Heading", "Question"]], [["Topic", "What to ask"]]])
@pytest.mark.parametrize(
    ("name", "make"),
    [
        ("q.txt", lambda path, rows: path.write_text(written("\t", rows))),
        (
            "q.md",
            lambda path, rows: path.write_text(
                "# Review\n\n" + written(" | ", [rows[0], ["---"] * 2, *rows[1:]], "|")
            ),
        ),
        (
            "q.xlsx",
            lambda path, rows: make_xlsx(path, {"Notes": [["Ask Al"]], "List": [["Review"], [], *rows]}),
        ),
        ("q.docx", lambda path, rows: make_docx(path, ["# Review", "Please ask these.", rows])),
    ],
)
def test_a_table_gives_each_question_its_heading(tmp_path, name, make, top):
    make(tmp_path / name, top + HEADED)
    assert [[each.heading, each.text] for each in read_questions(tmp_path / name)] == HEADED


def test_a_list_in_word_or_in_one_column_of_a_workbook_is_read(tmp_path):
    asked = ["Who runs it?", "State the rent."]
    make_docx(tmp_path / "q.docx", ["# Review", f"1. {asked[0]}", f"2. {asked[1]}"])
    make_xlsx(tmp_path / "q.xlsx", {"List": [[each] for each in asked]})
    for name in ("q.docx", "q.xlsx"):
        assert [each.text for each in read_questions(tmp_path / name)] == asked


def test_ids_and_line_breaks_are_kept(tmp_path):
    (question,) = read(tmp_path, "q.csv", 'ID,question\n007,"Who?\nAnd why?"\n')
    assert (question.id, question.text) == ("007", "Who?\nAnd why?")
    assert read(tmp_path, "q.jsonl", '{"id": 0, "question": "Who?"}')[0].id == "0"


@pytest.mark.parametrize(
    ("name", "content", "said"),
    [
        ("q.txt", "\n\n", "no questions"),
        ("q.csv", "id,question\n", "no questions"),
        ("q.csv", "a,Who?\nb,In 2020, why?\n", 'headed "question"'),
        ("q.txt", "Rent\tState the rent\nTerm\tState the term\n", 'headed "question"'),
        ("q.csv", "id,question\n1,Who?\n2,In 2020, who?\n", "line 3"),
        ("q.csv", 'id,question\n1,"Who?\n2,Why?\n', "quotation mark"),
        ("q.jsonl", '{"question": "Who?"}\n{"question": ', "line 2"),
        ("q.jsonl", '{"question": "Who?"}\n{"title": "Why?"}', "line 2"),
        ("q.xlsx", b"PK\x03\x04" + bytes(range(32)) * 9, "Save it as CSV"),
    ],
)
def test_what_could_be_misread_is_refused_with_the_reason(tmp_path, name, content, said):
    with pytest.raises(UsageError, match=said):
        read(tmp_path, name, content)


def test_a_workbook_with_nothing_under_its_header_is_said_to_hold_no_questions(tmp_path):
    make_xlsx(tmp_path / "q.xlsx", {"List": [["Topic", "Question"], ["Rent", ""]]})

    with pytest.raises(UsageError, match="holds no questions"):
        read_questions(tmp_path / "q.xlsx")
