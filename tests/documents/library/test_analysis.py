import subprocess
import sys

import pytest
from support.folders import write_files

from notebound.documents.library import Library, analysis
from notebound.documents.text.passages import Passage
from notebound.documents.text.terms import spaced_terms

MANY = analysis.BATCH * (analysis.BATCHES_AT_HOME + 6) + 7
TEXTS = [("Ferries sailed", "english"), ("Die Häfen wurden gebaut", "german"), ("港口位于南部", "chinese")]


def passages(count):
    for number in range(count):
        text, language = TEXTS[number % len(TEXTS)]
        yield Passage("a.txt", number, number + 1, f"{text} {number}", language=language)


def expected(count):
    return [(passage, spaced_terms(passage.text, passage.language)) for passage in passages(count)]


@pytest.fixture
def started(monkeypatch):
    """The processes that were started, which are real."""
    processes = []

    class Recorded(subprocess.Popen):
        def __init__(self, *arguments, **options):
            super().__init__(*arguments, **options)
            processes.append(self)

    monkeypatch.setattr(subprocess, "Popen", Recorded)
    return processes


@pytest.mark.parametrize(("count", "processes"), [(0, 0), (analysis.BATCH + 1, 0), (MANY, 1)])
def test_only_many_passages_start_a_process_and_the_terms_are_the_same(started, count, processes):
    assert list(analysis.with_terms(passages(count))) == expected(count)
    assert [process.poll() is not None for process in started] == [True] * processes


def test_nothing_is_lost_when_the_process_dies(started):
    found = []
    for analysed in analysis.with_terms(passages(MANY)):
        found.append(analysed)
        if len(found) == analysis.BATCH * analysis.BATCHES_AT_HOME + 1:
            started[0].kill()
    assert found == expected(MANY)


def test_nothing_is_lost_when_no_process_can_start(monkeypatch, tmp_path):
    monkeypatch.setattr(sys, "executable", str(tmp_path / "no-python"))
    assert list(analysis.with_terms(passages(MANY))) == expected(MANY)


def test_closing_early_ends_the_process(started):
    analysed = analysis.with_terms(passages(MANY))
    for _ in range(analysis.BATCH * analysis.BATCHES_AT_HOME + 1):
        next(analysed)
    analysed.close()
    assert [process.poll() is not None for process in started] == [True]


def test_each_document_of_a_large_folder_keeps_its_own_title_and_opening(tmp_path):
    sections = "".join(
        f"## Berth {number}\n\nBoats moor at this berth overnight.\n\n" for number in range(1500)
    )
    names = ["Leith", "Oban", "Wick"]
    library = Library(
        write_files(tmp_path, {f"{n}.md": f"# {name}\n\n{sections}" for n, name in enumerate(names)})
    )
    assert library.passage_count() > analysis.BATCH * analysis.BATCHES_AT_HOME
    assert [library.frequency(name.lower(), "title") for name in names] == [library.passage_count() // 3] * 3
    assert sorted((hit.source, hit.start) for hit in library.search("boats", openings=True)) == [
        (f"{n}.md", 0) for n in range(3)
    ]
