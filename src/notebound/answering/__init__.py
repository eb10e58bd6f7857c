"""Finds the sentences that answer a question, with no language model."""

from notebound.answering.evidence import Evidence, Findings
from notebound.answering.find import find_evidence
from notebound.answering.key_sentences import key_sentence
from notebound.answering.request.intent import asks_for_survey

__all__ = ["Evidence", "Findings", "asks_for_survey", "find_evidence", "key_sentence"]
