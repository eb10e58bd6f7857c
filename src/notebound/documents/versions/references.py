"""Which numbers refer to a clause. Only such a number may follow a renumbering, and it is no figure."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

_ANY_CLAUSE = ("section", "clause", "article", "paragraph", "§")
_WORD = re.compile(
    rf"(?i)(?:sub)?(?P<kind>{'|'.join(_ANY_CLAUSE)}|schedule|exhibit|annex|appendix|item)(?P<many>e?s)?"
)
_NUMBER = re.compile(r"\d{1,3}(?:\.\d{1,2})*(?:\(\w{1,4}\))*|[IVXL]+|[A-Z]|\(\w{1,4}\)")
_BETWEEN = {",", "and", "or", "to", "through", "-"}
_MAY_FOLLOW = re.compile(
    r"[.,;:()\[\]\"'-]|\(\w+\)|above|below|here\w+|and|or|to|through|of|by|in|on|at|as|for|from|with\w*|if|unless"
    r"|when|where|which|that|the|an?|any|no|not|only|then|shall|will|may|must|is|are|was|were|ha(?:s|ve)|do(?:es)?"
    r"|appl(?:y|ies)|(?:survive|govern|set|say|state|provide|require|allow|continue|remain)s?"
)
"""Any other word may be what the number counts, as in "under this clause 2 days are allowed"."""
_COUNTED = {"each", "every", "per", "any", "a", "an", "one", "the"}
"""After these the word is an ordinary noun, as in "for each item 3 are spare"."""


class Reference(NamedTuple):
    kind: str
    is_own: bool
    """False for a section of something else, such as an Act."""


def references(keys: Sequence[str]) -> dict[int, Reference]:
    """By the index of each number."""
    found: dict[int, Reference] = {}
    for at, key in enumerate(keys):
        if (word := _WORD.fullmatch(key)) and not (at and keys[at - 1].lower() in _COUNTED):
            numbers = list(_numbers(keys, at + 1, is_a_list=bool(word["many"]) or keys[at - 1] == "§"))
            after = [*keys[numbers[-1] + 1 : numbers[-1] + 3], "", ""] if numbers else ["", ""]
            is_named = at > 1 and keys[at - 1][0].isupper() and keys[at - 2][0].isalnum()
            is_own = not is_named and (after[0] != "of" or after[1].lower() in ("this", "these"))
            is_own = is_own and not after[0][:1].isupper()
            found |= dict.fromkeys(numbers, Reference(word["kind"].lower(), is_own))
    return found


def is_reference_word(key: str) -> bool:
    return bool(_WORD.fullmatch(key))


def _numbers(keys: Sequence[str], at: int, *, is_a_list: bool) -> Iterator[int]:
    while at < len(keys) and _NUMBER.fullmatch(keys[at]):
        following = keys[at + 1] if at + 1 < len(keys) else "."
        if not (_MAY_FOLLOW.fullmatch(following) or (len(following) > 3 and following.isupper())):
            return
        yield at
        start = at = at + 1
        while at < len(keys) and keys[at] in _BETWEEN and (is_a_list or "." in keys[start - 1]):
            at += 1
        if at == start:
            return


class Renumbering:
    """What became of each clause's number."""

    def __init__(self, pairs: Iterable[tuple[str, str, str]]) -> None:
        """Each has the word before the number, and the old and the new number. What is lacking is ""."""
        self._became: defaultdict[str, set[tuple[str, str]]] = defaultdict(set)
        for kind, old, new in pairs:
            self._became[old].add((kind.lower(), new))

    def explains(self, reference: Reference | None, old: str, new: str) -> bool:
        """Where two clauses had the number, as in two lists, both must have the new one."""
        if not (reference and reference.is_own):
            return False
        (old_clause, _, old_item), (new_clause, _, new_item) = old.partition("("), new.partition("(")
        if old not in self._became and old_item == new_item:
            old, new = old_clause, new_clause
        known = self._became.get(old, set())
        numbers = {number for kind, number in known if kind == reference.kind}
        if reference.kind in _ANY_CLAUSE and not numbers:
            numbers = {number for kind, number in known if kind in ("", *_ANY_CLAUSE)}
        return numbers == {new}
