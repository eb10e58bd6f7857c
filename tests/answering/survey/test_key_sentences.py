import random

import pytest
from support.folders import write_files
from support.sessions import FACTS

from notebound.answering.survey.key_sentences import key_sentence
from notebound.documents.library import Library

SUBJECTS = ["The committee", "Our secretary", "A visitor", "The weather", "Each member", "The newsletter"]
VERBS = ["mentioned", "ignored", "revisited", "postponed", "welcomed", "questioned", "recorded"]
OBJECTS = ["routine matters", "the usual rota", "old minutes", "some small talk", "a spare agenda", "tea"]
WORDS = [
    a + b + c
    for a in ("ba", "ke", "mi", "to", "su", "ra")
    for b in ("ln", "rd", "mp", "st", "ng")
    for c in ("a", "o", "ix", "um", "ar", "on", "ek", "ut", "ob", "az", "if")
]
SHARED = [" ".join(WORDS[at : at + 8]).capitalize() + "." for at in range(0, len(WORDS) - 8, 8)]

PADDINGS = {
    "repeated": lambda chance, _: ["Nothing of note is recorded on this line of the page."] * 45,
    "numbered": lambda chance, file: [f"Entry {file}-{n} is routine and needs no action." for n in range(50)],
    "templated": lambda chance, _: [
        " ".join(map(chance.choice, (SUBJECTS, VERBS, OBJECTS))) + " once again." for _ in range(50)
    ],
    "shared": lambda chance, _: chance.sample(SHARED, 36),
}


def key(library, source):
    start, end = key_sentence(library, source)
    return library.document(source).text[start:end]


@pytest.mark.parametrize("padding", PADDINGS)
@pytest.mark.parametrize("between", [" ", "\n"])
@pytest.mark.parametrize(
    "facts", [FACTS, [f"Locker {n} opens with the code {n * 1117}." for n in range(1, 7)]]
)
def test_the_one_fact_is_found_wherever_it_stands_in_padding(tmp_path, padding, between, facts):
    files = {}
    for number, fact in enumerate(facts):
        sentences = PADDINGS[padding](random.Random(number), number)
        sentences.insert(len(sentences) * number // 5, fact)
        files[f"{number}.txt"] = f"Record {number}\n\n" + between.join(sentences)
    library = Library(write_files(tmp_path, files))
    assert [key(library, source) for source in files] == facts


def test_a_real_document_gives_the_sentence_that_says_what_it_is_about(tmp_path):
    about = "This guide explains how mooring permits are issued and renewed."
    text = (
        f"# Mooring permits\n\nCopyright 2020 the harbour trust.\n\nVersion 3\n\n{about} "
        "Apply at the office with proof of insurance. Quinces and zebras may not be stored aboard."
    )
    assert key(Library(write_files(tmp_path, {"guide.md": text})), "guide.md") == about


@pytest.mark.parametrize("text", ["x", "---", "1,2\n3,4", "\n" * 20_000 + "Late start."], ids=range(4))
def test_any_readable_document_has_a_key_sentence(tmp_path, text):
    assert key(Library(write_files(tmp_path, {"odd.txt": text})), "odd.txt").strip()


@pytest.mark.parametrize(
    ("text", "quote"),
    [
        ("Ferry,Harbour,Seats\nHeron,Leith,120\nTern,Oban,85\n", "Heron | Leith | 120"),
        ("Ferry,Harbour,Seats\n", "Ferry | Harbour | Seats"),
    ],
)
def test_a_sheet_is_known_by_a_row_and_by_its_headers_only_if_it_has_none(tmp_path, text, quote):
    library = Library(write_files(tmp_path, {"fleet.csv": text}))
    assert key(library, "fleet.csv") == quote
