"""Knows our own reports, tables and answers by their words, so that a copy under any name is no evidence."""

import re

WRITTEN_BY_US = "written by notebound, so it is no evidence; to ask about it, name it as a --folder"

FACT_CHECKED = "Fact-checked by notebound. A verdict can be wrong, so read its quote."

_REPORT = re.compile(r"\nWritten by notebound (?:on [\d-]+ )?(?:with the model |from a notebook\.)")
_KEPT = re.compile(r"\b(?:Answered|Not found) by notebound on \d{4}-\d\d-\d\d")
_WORKBOOK = "\nDocument | Question | Outcome | Answer | Quote | Place"
_FIRST_WORDS = re.compile(
    r"id \| question \| file \| seed \| status \| answer \| sources \| unverified "
    r"|Document \| .* \(outcome\) \| .* \(quote\) \| "
    r'|\{"id":.*"question":.*"seed":\d+,"status":"\w+","answer":'
    r'|\{\n  "status": "(?:answered|not_found|stopped|waiting|error)",\n  "text": .*\n  "citations": '
    r'|\s*\{\s*"draft": .{1,300},\s*"counts": \{'
    r"|% The works cited in a report by notebound"
)
_LAST_WORDS = re.compile(r"\nCode found each quote in its source\..*\s*\Z")


def is_ours(text: str) -> bool:
    """Files of earlier releases are among users' documents too, so add to these signs and change none."""
    return bool(
        _FIRST_WORDS.match(text[:5000])
        or _LAST_WORDS.search(text[-1000:])
        or _WORKBOOK in text
        or (" by notebound" in text and (FACT_CHECKED in text or _REPORT.search(text) or _KEPT.search(text)))
    )
