import pytest
from support.folders import write_files

from notebound import research

TABLE = "(In millions)\n\n| | 2024 | 2023 |\n|-|-|-|\n| Freight | $ 810 | $ 745 |\n| Wages | 300 | 280 |\n"
PARTS = "Part,Weight,Price\nTX-40-S,3 kg,£31\nTX-40,2 kg,£14\n"


@pytest.mark.parametrize(
    ("name", "text", "question", "value"),
    [
        ("a.txt", "The rent is $1500 per month.", "What is the rent?", "$1500 per month"),
        ("a.txt", "7.2 Deposit. The deposit is 450 crowns.", "How much is the deposit?", "450 crowns"),
        ("a.txt", "The ferry was launched on 3 May 2021.", "When was the ferry launched?", "3 May 2021"),
        ("a.md", TABLE, "How much was freight in 2023?", "$ 745 million"),
        ("a.csv", PARTS, "What is the price of TX-40?", "£14"),
        ("a.html", "<p>The fee is <s>£30</s> £36.</p>", "How much is the fee?", "£36"),
        ("a.html", "<p>The fee is <s>£30</s>.</p>", "How much is the fee?", None),
        (
            "a.txt",
            "Two presses made 90 litres of cider.",
            "How much cider did the presses make?",
            "90 litres",
        ),
        ("a.txt", "The fee is £30, or £36 by post.", "How much is the fee?", None),
    ],
)
def test_a_value_is_the_words_that_answer_with_their_unit_or_there_is_none(
    tmp_path, name, text, question, value
):
    answer = research(question, folder=write_files(tmp_path / "f", {name: text}))

    assert (answer.value, answer.sure) == (value, value is not None)
