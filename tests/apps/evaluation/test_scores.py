import json

import pytest
from support.batches import clerk, fact, rows
from support.documents import make_pdf
from support.reports import notebound
from support.server import Server
from support.sessions import write_folder

from notebound import Citation
from notebound.apps.batch.rows import Row
from notebound.apps.evaluation.scores import score
from notebound.apps.evaluation.sets import load_set
from notebound.base.config.settings import Settings


def write_set(folder, questions, corpus=None):
    files = {"questions.jsonl": questions} | ({"corpus.jsonl": corpus} if corpus else {})
    return write_folder(folder, {name: "\n".join(map(json.dumps, items)) for name, items in files.items()})


def ships(folder, count):
    questions = [
        {
            "question": f"What does the vessel Tern{n} carry?",
            "answers": [f"{100 + n}"],
            "gold_docs": [f"ship{n}"],
        }
        for n in range(count)
    ]
    return write_set(folder, questions, [{"id": f"ship{n}", "text": fact(n)} for n in range(count)])


def row(*cited, status="answered", answer=""):
    return Row(
        "", "", None, 1, status, answer, [Citation(f"{name}.md", quote, None, 1) for name, quote in cited]
    )


def values(figures):
    return {name: figure.value for name, figure in figures.items()}


def test_each_figure_on_rows_worked_out_by_hand(tmp_path):
    corpus = [{"id": "a", "text": "Ada built it."}, {"id": "b", "text": "It is in St. Ives."}]
    corpus.append({"id": "c", "text": "Adam looked on."})
    questions = [
        {"question": "Where?", "answers": ["st ives"], "gold_docs": ["a", "b"]},
        {"question": "Who?", "answers": ["Ada"], "gold_docs": ["a"]},
        {"question": "Is it?", "answers": ["yes"], "gold_docs": ["a"]},
        {"question": "When?", "answerable": False, "gold_docs": ["absent"]},
        {"question": "Why?", "answerable": False},
    ]
    answered = [
        row(("c", "Adam looked on."), ("b", "It is in St. Ives."), answer="In St Ives [n2]"),
        row(("c", "Adam built it."), answer="Adam"),
        row(status="not_found"),
        row(status="not_found"),
        row(status="error"),
    ]
    figures = score(load_set(write_set(tmp_path / "set", questions, corpus), tmp_path), enumerate(answered))
    assert values(figures) == {
        "sources": 16.7,
        "first": 0,
        "answer": 50,
        "match": 50,
        "precision": 25,
        "verbatim": 66.7,
        "declined": 50,
        "refused": 33.3,
        "failed": 20,
        "lead": 14,
        "chars": 9,
        "steps": 0,
        "tokens": 0,
    }


def test_citing_or_quoting_everything_gains_nothing(tmp_path):
    question_set = load_set(ships(tmp_path / "set", 6), tmp_path)
    everything = row(*((f"ship{n}", "padding " * 40) for n in range(1, 6)), ("ship0", fact(0)))
    figures = values(score(question_set, [(0, everything)]))
    assert figures["sources"] == figures["answer"] == 0


def test_an_interval_is_wilsons_and_repeats_do_not_narrow_it(tmp_path):
    question_set = load_set(ships(tmp_path / "set", 10), tmp_path)
    answered = [(n, row((f"ship{n}", fact(n))) if n < 8 else row()) for n in range(10)]
    assert score(question_set, answered)["sources"].interval == (49.0, 94.3)
    assert score(question_set, answered * 5) == score(question_set, answered)
    assert score(question_set, answered[:8])["sources"].interval == (67.6, 100.0)


@pytest.mark.slow
def test_eval_prints_the_figures_of_each_set(tmp_path):
    asked = {"question": "What does the vessel Tern1 carry?", "gold_docs": ["log"]}
    paged = write_set(
        tmp_path / "paged", [asked | {"gold_spans": [{"doc": "log", "page": n}]} for n in (2, 3)]
    )
    (paged / "pdfs").mkdir()
    make_pdf(paged / "pdfs/log.pdf", ["A cover.", fact(1), "The end."])
    status, out, _ = notebound(
        "eval", ships(tmp_path / "ships", 4), paged, "--limit", 3, "--json", "--jobs", 1
    )
    first, second = map(json.loads, out.splitlines())
    assert (status, first["set"], first["questions"], first["first"]) == (0, "ships", 3, 100)
    assert first["intervals"]["first"] == [43.8, 100]
    assert (second["sources"], second["pages"]) == (100, 50)


@pytest.mark.slow
def test_eval_counts_a_hosted_models_tokens_and_cost_over_seeds(tmp_path, out):
    with Server(clerk) as server:
        entry = {"model": "test", "base_url": server.url, "prices": {"input": 1000, "output": 1000}}
        Settings().set("models", {"priced": entry})
        words = ["eval", ships(tmp_path / "ships", 2), "--model", "priced", "--seeds", 2, "--output", out]
        figures = json.loads(notebound(*words, "--json")[1])
        table = notebound(*words)[1]
    assert len(server.requests) == 8 and len(rows(next(out.glob("*.jsonl")))) == 4
    assert figures["match"] == 100 and figures["tokens"] > sum(r.tokens for r in server.requests) / 4
    assert figures["cost"] == pytest.approx(figures["tokens"] / 1000, abs=0.001)
    assert ["match", "100.0%", "34.2", "to", "100.0", "2"] in [
        line.split()[:6] for line in table.splitlines()
    ]


@pytest.mark.parametrize(
    ("question", "said"),
    [({"question": "Who?", "gold_docs": ["b"]}, "'b'"), ({"question": "Who?", "answers": "Ada"}, "line 1")],
)
def test_a_faulty_set_is_refused_and_not_scored(tmp_path, question, said):
    status, _, err = notebound("eval", write_set(tmp_path, [question], [{"id": "a", "text": "Ada."}]))
    assert status == 2 and said in err


def test_a_documents_id_cannot_lead_out_of_the_folder(tmp_path):
    corpus = [{"id": name, "text": "Ada."} for name in ("../up", ".hidden")]
    question_set = load_set(write_set(tmp_path / "set", [{"question": "Who?"}], corpus), tmp_path / "scratch")
    names = [path.name for path in question_set.folder.iterdir()]
    assert len(names) == 2 and not any(name.startswith(".") for name in names)
