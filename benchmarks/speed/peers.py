"""Other libraries, given a row's input. Each does only a part of notebound's work."""

from features import QUESTIONS
from interfaces import step

from notebound.answering.neural.catalogue import chosen

_BM25S = """
import pathlib, sys, bm25s, Stemmer
passages, pending = [], ""
for path in pathlib.Path(sys.argv[1]).rglob("*"):
    if path.is_file():
        for paragraph in path.read_text(encoding="utf-8", errors="replace").split("\\n\\n"):
            pending += paragraph + "\\n\\n"
            if len(pending) >= 400:
                passages.append(pending)
                pending = ""
tokens = bm25s.tokenize(passages, stemmer=Stemmer.Stemmer("english"), show_progress=False)
bm25s.BM25().index(tokens, show_progress=False)
"""
_TORCH = """
import pathlib, sys, torch, transformers
from sentence_transformers import CrossEncoder, SentenceTransformer
question, folder, embedder, reranker, reader, judge = sys.argv[1:]
text = pathlib.Path(folder, "getpass.rst.txt").read_text() * 4
pairs = [(question, text[at : at + 400]) for at in range(0, 8 * 400, 400)]
SentenceTransformer(embedder).encode([question])
CrossEncoder(reranker).predict(pairs)
CrossEncoder(judge).predict(pairs[:1])
tokens = transformers.AutoTokenizer.from_pretrained(reader)(pairs[:3], padding=True, return_tensors="pt")
with torch.inference_mode():
    transformers.AutoModelForQuestionAnswering.from_pretrained(reader)(**tokens)
"""
_PDFIUM = """
import sys, pypdfium2
for page in pypdfium2.PdfDocument(sys.argv[1]):
    page.get_textpage().get_text_range()
"""
_FETCH = """
import sys
from huggingface_hub import snapshot_download
for name in sys.argv[1:]:
    snapshot_download(name, allow_patterns=["*.json", "*.txt", "*.model", "model.safetensors"])
"""


def bm25s(python, case):
    """It stems and indexes passages of about the same size. It stores nothing and answers nothing."""
    return case.run(python, "-c", _BM25S, case.folder)


def sentence_transformers(python, case):
    """It loads the same four models from disk, and gives each a question's work. It searches nothing."""
    names = [chosen(role).name for role in ("embedder", "reranker", "reader", "entailment")]
    case.run(python, "-c", _FETCH, *names, HF_HUB_DISABLE_TELEMETRY="1")
    return case.run(python, "-c", _TORCH, QUESTIONS[1][0], case.folder, *names, HF_HUB_OFFLINE="1")


def pypdfium2(python, case):
    """It takes out the bare text."""
    return case.run(python, "-c", _PDFIUM, case.folder / "long.pdf")


def langchain(python, case):
    """It keeps no journal and checks no quote."""
    return step("langchain", python, case)


PEERS = {
    "cold/command": bm25s,
    "ask/command": sentence_transformers,
    "pdf/command": pypdfium2,
    "step/python": langchain,
}
