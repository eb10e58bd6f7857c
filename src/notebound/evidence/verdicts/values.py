"""What a verdict is reached from, and what it is."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

from notebound.evidence.checks.claims import Claim, Grounds, Quoted
from notebound.evidence.checks.support import Chances, Pair
from notebound.evidence.checks.timing import Period

Verdict = Literal["supported", "contradicted", "not_found", "unsure", "no_claim"]
SAYS_SO, SAYS_OTHERWISE = "The source says so.", "The source says otherwise."
SAYS_NOTHING = "No passage was found that says this."
_UNSAID = Period()


@dataclass(frozen=True)
class Statement:
    words: str
    """As they can stand alone: "she" has its name, where that is known."""
    period: Period = _UNSAID
    """What the text before it was speaking of."""
    topic: str = ""
    """Its heading, and the sentence that it leans on. They help to find evidence, and are not checked."""


@dataclass(frozen=True, eq=False)
class Offer:
    """A few sentences or a row, which a search found for a statement."""

    quoted: Quoted
    background: str
    """Its headings, and what introduces it."""
    share: float
    """How much of the statement's words it holds with those, from 0 to 1."""
    lacking: frozenset[str]
    """The statement's terms that it does not hold, even in other words."""
    label: float | None = None
    """Of a row: how much of its label the statement names."""
    odds: float = 0
    """The reranker's, where it was asked."""

    @property
    def is_far(self) -> bool:
        """Whether the search itself takes it to be on another matter."""
        return self.odds < -3.5 and self.share < 0.25

    @property
    def is_near(self) -> bool:
        return self.odds > 0.3 or self.share >= 0.6

    def held_to(self, words: str, period: Period, quoted: Quoted | None = None) -> Claim:
        """The words as a claim that cites this, or a part of it."""
        quotes = (quoted or self.quoted,)
        return Claim(words, words, quotes, True, True, Grounds(words, quotes, "", ()), period=period)


@dataclass(frozen=True)
class Opinions:
    """A model of entailment. A small one is asked pair by pair, since the first often settles the matter."""

    chances: Callable[[Sequence[Pair]], list[Chances | None]]
    is_small: bool


@dataclass(frozen=True)
class Ruling:
    verdict: Verdict
    reason: str
    offers: tuple[Offer, ...] = ()
    """Best first."""
    deciding: int = 0
    """How many of them it rests on. The rest only come closest."""

    @property
    def is_plain(self) -> bool:
        """Whether the reason says no more than the verdict."""
        return self.reason in (SAYS_SO, SAYS_OTHERWISE, SAYS_NOTHING)

    @property
    def is_open(self) -> bool:
        return self.verdict in ("not_found", "unsure")
