import pytest
from support.folders import write_files

from notebound.answering.understand.intent import asks_for_survey
from notebound.documents.library import Library


@pytest.mark.parametrize(
    "question",
    [
        "What do the harbour documents say?",
        "Summarise these files",
        "What is in this folder?",
        "Summarize the documents in the workspace",
        "Give me an overview",
        "What are these documents about?",
        "What are the main points?",
        "Read all the files and write a short summary of each.",
    ],
)
def test_a_question_about_the_whole_folder_asks_for_a_survey(docs, question):
    assert asks_for_survey(Library(docs), question)


@pytest.mark.parametrize(
    "question",
    [
        "What do the documents say about parking fees?",
        "Summarise the rules for night ferries",
        "How do I read a file?",
        "Where are the log files?",
        "What is a directory?",
        "What are the customs documents?",
        "read file",
        "",
    ],
)
def test_a_question_with_a_subject_does_not(docs, question):
    assert not asks_for_survey(Library(docs), question)


@pytest.mark.parametrize(
    ("text", "question"),
    [
        ("Der Hafen ist alt und die Stadt ist klein.", "Was steht in den Dokumenten?"),
        ("港口位于城市南部。", "总结一下这些文件"),
    ],
)
def test_a_survey_can_be_asked_for_in_the_language_of_the_documents(tmp_path, text, question):
    assert asks_for_survey(Library(write_files(tmp_path, {"a.txt": text})), question)


def test_in_a_large_folder_a_kind_of_file_is_a_subject(tmp_path):
    files = {f"{n}.txt": f"Harbour notice {n}." for n in range(60)} | {"x.txt": "Log files hold errors."}
    library = Library(write_files(tmp_path, files))
    assert not asks_for_survey(library, "What do the log files contain?")
    assert asks_for_survey(library, "What do the harbour files contain?")
