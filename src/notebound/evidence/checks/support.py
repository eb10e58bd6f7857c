"""Whether a claim's quotes support what it means. That is a model's opinion: it marks, and never removes."""

import re
from collections.abc import Iterator, Sequence
from typing import Protocol

from notebound.documents.text.document import Document
from notebound.documents.text.periods import ENGLISH_MONTHS
from notebound.documents.text.relevance import Query
from notebound.documents.text.sentences import split_sentences
from notebound.evidence.checks.claims import Claim, Quoted
from notebound.evidence.checks.figures import Figures, Finding
from notebound.evidence.checks.wording import content, is_negated, names_in, statement
from notebound.evidence.quotes import Span, whole_sentences
from notebound.evidence.values import Unverified

UNSUPPORTED = "the cited quotes do not seem to say this"
CONTRADICTED = "the cited quotes seem to say otherwise"
THRESHOLD = 0.03
"""Of the chance that the quotes entail the claim."""
CLEAR = 0.9
_SHORT_CLAIM = 7
_SHARE_OF_NEW_WORDS, _UNRELATED = 0.3, 0.85
_LONG_PREMISE, _LONGEST_PREMISE = 400, 1500
"""Characters. The model is less sure of any claim where it has several sentences to read."""
_LEANS_BACK = re.compile(r"(?:It|Its|They|Their|He|His|She|Her|This|These|That|Those|Such)\b|[(a-z]")
_BULLET = re.compile(r"[-*•]")
_HEDGE = r"\b(?:nearly|almost|just (?:over|under))"
FIGURE_WORDS = content(
    f"""rose rise grew growth increased climbed fell fall dropped decreased declined up down
    higher lower less change difference average mean total sum combined together share percent percentage
    proportion ratio times points amount value figure came stood reached reported recorded made compared
    versus against between over during end ended fiscal year earlier previous prior last thousand million
    billion dollars euros respectively while whereas company quarter full three six nine months jumped
    widened narrowed slipped posted slightly modestly {" ".join(ENGLISH_MONTHS)}"""
)
"""What a sentence may say of a row's figures, and still say no more than the row."""
Pair = tuple[str, str]
"""A premise and a claim."""
Chances = tuple[float, float]
"""That the premise entails the claim, and that it contradicts it."""


class Entailment(Protocol):
    name: str
    is_small: bool

    async def chances(self, pairs: Sequence[Pair]) -> list[Chances | None]:
        """None where it cannot tell."""


class Support:
    """It runs after `figures`, and leaves to it all that code can settle."""

    def __init__(self, entailment: Entailment | None, figures: Figures) -> None:
        self.name = f"support, by {entailment.name}" if entailment else ""
        self.unjudged = 0
        """How many facts needed an opinion, and got none."""
        self._entailment = entailment
        self._figures = figures

    async def doubts(self, claims: Sequence[Claim]) -> list[Unverified]:
        tries = {
            claim: found
            for claim in claims
            if (claim.states_a_fact or claim.voice) and claim.quotes
            if (found := list(_pairs(claim, self._figures.findings.get(claim, []))))
        }
        if not self._entailment:
            self.unjudged = sum(claim.states_a_fact for claim in tries)
            return []
        reasons: dict[Claim, str] = {}
        in_all, is_small = len(tries), self._entailment.is_small
        while tries:
            pairs = [left.pop(0) for left in tries.values()]
            chances = await self._entailment.chances(pairs)
            self.unjudged += chances.count(None)
            for claim, pair, chance in zip(tries, pairs, chances, strict=True):
                reason = _reason(claim, pair, chance, is_small) if chance else ""
                reasons[claim] = reason and reasons.get(claim, reason)
            tries = {claim: left for claim, left in tries.items() if left and reasons[claim]}
        if self.unjudged:
            self.name += f", which could not judge {self.unjudged} of {in_all} claims"
        return [claim.doubt(reason) for claim, reason in reasons.items() if reason]


def _reason(claim: Claim, pair: Pair, chances: Chances, is_small: bool) -> str:
    """No quote entails a conclusion or a gap, but one may contradict it."""
    entailed, contradicted = chances
    if contradicted > (CLEAR if claim.voice else 0.5):
        return CONTRADICTED
    least = _least_entailed(*pair) if is_small else THRESHOLD
    return UNSUPPORTED if entailed < least and not claim.voice else ""


def _least_entailed(premise: str, said: str) -> float:
    """A small model doubts a long claim for a few words of its own, and only guesses at an unrelated one."""
    words, known = content(said), {word[:5] for word in content(premise)}
    new = {word for word in words if word[:5] not in known}
    new_names = new & content(" ".join(names_in(said)))
    if len(words) > _SHORT_CLAIM and 1 < len(new) <= _SHARE_OF_NEW_WORDS * len(words) and len(new_names) < 2:
        return 0
    if len(new) >= _UNRELATED * len(words):
        return 0.5
    return THRESHOLD / 3 if len(premise) > _LONG_PREMISE else THRESHOLD


def _pairs(claim: Claim, findings: list[Finding]) -> Iterator[Pair]:
    """All the quotes together, and then each alone. One that entails the claim is enough."""
    if any(finding.fault for finding in findings) or _is_settled(claim, findings):
        return
    said = with_quoted_figures(claim.words if claim.voice else statement(claim.words), findings)
    cells = " ".join(dict.fromkeys(filter(None, map(_as_a_sentence, findings))))
    premises = [_in_context(quoted, said) for quoted in claim.quotes]
    for premise in dict.fromkeys([" ".join(premises), *premises[:3]]):
        yield f"{_shortened(premise, said)} {cells}".strip(), said


def _is_settled(claim: Claim, findings: list[Finding]) -> bool:
    """Whether it needs no opinion: it is a quote's own sentence, or gives only the figures of its rows."""
    said = statement(claim.words).rstrip(".").casefold()
    if any(said == " ".join(quoted.sentences.split()).rstrip(".").casefold() for quoted in claim.quotes):
        return True
    is_of_cells = any(f.worked or (f.amount and f.amount.row is not None) for f in findings)
    return is_of_cells and not is_negated(said) and _is_only_figures(claim, findings)


def with_quoted_figures(said: str, findings: list[Finding]) -> str:
    """Code has compared them, and a small model knows no rounding. A hedge goes with the rounding."""
    for finding in findings:
        quoted = finding.amount.quantity if finding.amount and finding.amount.row is None else None
        found = re.search(f"(?i)(?:{_HEDGE} )?{re.escape(finding.figure.text)}", said)
        if found and quoted and quoted.values != finding.figure.values:
            said = said[: found.start()] + quoted.text + said[found.end() :]
    return said


def _is_only_figures(claim: Claim, findings: list[Finding]) -> bool:
    """Whether it gives only figures, and what the rows or the question call them."""
    rows = content(" ".join(f"{quoted.sentences} {quoted.setting}" for quoted in claim.quotes))
    known = FIGURE_WORDS | content(
        " ".join([*(q.names for q in claim.quotes), *(f.figure.text for f in findings)])
    )
    left = {word for word in content(statement(claim.words)) - known if not any(map(str.isdigit, word))}
    return left <= rows or bool(left & rows and left <= rows | content(claim.grounds.told))


def _as_a_sentence(finding: Finding) -> str:
    """A cell or a sum that code has matched, with the claim's own figure."""
    if finding.worked:
        return f"That comes to {finding.figure.text}."
    if not finding.amount or finding.amount.row is None:
        return ""
    column = f" in {finding.amount.header}" if finding.amount.header else ""
    return f"{finding.amount.label or 'It'} was {finding.figure.text}{column}."


def _in_context(quoted: Quoted, said: str) -> str:
    """The quote's sentences, after the one that they lean on, and what names their subject."""
    text = with_what_it_leans_on(quoted.document, quoted.span.start, quoted.span.end)
    lacking = content(said) - content(text)
    names = [
        name for name in [*quoted.names.split(" ; "), *quoted.setting.split(" ; ")] if content(name) & lacking
    ]
    names += [quoted.citation.section] if quoted.table else []  # It says whose figures they are.
    return " ".join(": ".join([*filter(None, dict.fromkeys(names)), text]).split())


def with_what_it_leans_on(document: Document, start: int, end: int) -> str:
    """An item of a list leans on what introduces the list, and never on the item before it."""
    text = document.text[start:end]
    is_an_item = _BULLET.match(text)
    if (is_an_item or _LEANS_BACK.match(text)) and (before := len(document.text[:start].rstrip())):
        previous = document.text[whole_sentences(document, Span(before - 1, before)).start : before]
        if not is_an_item or previous.endswith(":"):
            return f"{previous} {text}"
    return text


def _shortened(premise: str, said: str) -> str:
    """Of a long premise, the sentences that have most of the claim's words, in their order."""
    if len(premise) <= _LONGEST_PREMISE:
        return premise
    sentences = [premise[start:end] for start, end in split_sentences(premise)]
    shares = Query(said).shares(sentences)
    kept, room = set(), _LONGEST_PREMISE
    for at in sorted(range(len(sentences)), key=lambda at: -shares[at]):
        if len(sentences[at]) <= room:
            kept.add(at)
            room -= len(sentences[at])
    return " ".join(sentences[at] for at in sorted(kept))
