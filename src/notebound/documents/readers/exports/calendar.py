"""Calendars and invitations (iCalendar), through icalendar. A malformed entry costs no other."""

import re
from collections.abc import Iterator
from datetime import date, datetime, timedelta
from typing import Any

from icalendar import Component
from msgspec.structs import replace

from notebound.documents.readers import limits
from notebound.documents.readers.builder import Builder, one_line
from notebound.documents.readers.encoding import in_bytes
from notebound.documents.readers.exports.days import WEEKDAYS, spelt
from notebound.documents.readers.html import reader as html
from notebound.documents.readers.source import Source
from notebound.documents.text.document import Document
from notebound.documents.text.periods import ENGLISH_MONTHS

_FOLD = re.compile(rb"(?:\r\n?|\n)[ \t]")
"""Taken out before decoding, since a line may be folded inside a character."""
_BEGINS = re.compile(r"^(?=BEGIN:V(?:EVENT|TODO|JOURNAL)\b)", re.MULTILINE | re.IGNORECASE)
_ENDS = re.compile(r"^END:V(?:EVENT|TODO|JOURNAL)\b", re.MULTILINE | re.IGNORECASE)
_CANCELLATION = re.compile(r"^METHOD:CANCEL", re.MULTILINE | re.IGNORECASE)
_TAG = re.compile(r"<(?:br|p|b|a|div|ul|span|html)\b[^<>@]*>", re.IGNORECASE)
_UNITS = {"DAILY": "day", "WEEKLY": "week", "MONTHLY": "month", "YEARLY": "year", "HOURLY": "hour"}
_NTH = {"1": "first", "2": "second", "3": "third", "4": "fourth", "5": "fifth", "-1": "last"}
_DAY_NAMES = {name[:2].upper(): name for name in WEEKDAYS}
_SPELT_RULES = {"FREQ", "INTERVAL", "BYDAY", "BYMONTHDAY", "BYMONTH", "COUNT", "UNTIL", "WKST"}
_TEXTS = {"Where": "LOCATION", "Contact": "CONTACT", "Link": "URL"}


def read(source: Source) -> Document:
    text = replace(source, data=_FOLD.sub(b"", in_bytes(source.data))).text()
    head, *entries = _BEGINS.split("\n".join(map(str.rstrip, text.split("\n"))))
    limits.check_count(len(entries), limits.CALENDAR_ENTRIES, "entries in a calendar")
    if not entries:
        return Document(head)
    builder, days = Builder(), set()
    for number, typed in enumerate(entries, 1):
        builder.part(f"entry {number}")
        try:
            entry = Component.from_ical(typed[: end.end()] if (end := _ENDS.search(typed)) else typed)
            is_cancelled = bool(_CANCELLATION.search(head)) or _text(entry, "STATUS").upper() == "CANCELLED"
            lines = list(_lines(entry, is_cancelled))
            days.add(str(getattr(entry.get("DTSTART") or entry.get("DUE"), "dt", ""))[:10])
        except (ValueError, TypeError, AttributeError, LookupError, OverflowError):
            with builder.doubtful("its calendar entry is malformed"):
                builder.paragraph(typed)
            builder.warn(f"entry {number} is malformed, and is read as typed")
            continue
        with builder.doubtful("its calendar entry was cancelled" * is_cancelled):
            builder.heading(1, _text(entry, "SUMMARY") or "An entry with no title")
            for line in lines:
                builder.paragraph(line)
    name = re.search(r"^X-WR-CALNAME:(.*)", head, re.MULTILINE)
    document = builder.build(date=days.pop() if len(days) == 1 else "", as_found=True)
    # The first entry's title would be taken for a part of every other.
    return document if len(entries) == 1 else replace(document, title=name[1] if name else "Calendar")


def _lines(entry: Any, is_cancelled: bool) -> Iterator[str]:
    title, when = _text(entry, "SUMMARY") or "It", _when(entry)
    if entry.name == "VTODO":
        is_done = "COMPLETED" in entry or _text(entry, "STATUS").upper() == "COMPLETED"
        due = f", due {_moment(entry['DUE'])}" if "DUE" in entry else ""
        yield f"{'☒' if is_done else '☐'} {title}{due}{' (cancelled)' * is_cancelled}."
    elif when:
        verb = (
            "is cancelled, and was to be"
            if is_cancelled
            else "first takes place"
            if "RRULE" in entry
            else "is"
        )
        yield f"{title} {verb} {when}{' (tentative)' * (_text(entry, 'STATUS').upper() == 'TENTATIVE')}."
    facts = {
        "Repeats": "; ".join(map(_rule, _all(entry, "RRULE"))),
        "Also on": _dates(entry, "RDATE"),
        "Not on": _dates(entry, "EXDATE"),
        "In place of the one on": _moment(entry["RECURRENCE-ID"]) if "RECURRENCE-ID" in entry else "",
        **{label: one_line(_text(entry, name).replace("\n", ", ")) for label, name in _TEXTS.items()},
        "Organiser": ", ".join(map(_person, _all(entry, "ORGANIZER"))),
        "Invited": ", ".join(map(_person, _all(entry, "ATTENDEE"))),
    }
    yield "\n".join(f"{label}: {fact}" for label, fact in facts.items() if fact)
    for words in (_text(entry, "DESCRIPTION") or _text(entry, "X-ALT-DESC"), _text(entry, "COMMENT")):
        page = Source(words.replace("\n", "<br>").encode(), "", ocr=False)
        yield from (html.read(page).text if _TAG.search(words) else words).split("\n\n")


def _when(entry: Any) -> str:
    if "DTSTART" not in entry:
        return ""
    first, last = entry["DTSTART"], entry.get("DTEND")
    start = first.dt
    end = last.dt if last else start + entry["DURATION"].dt if "DURATION" in entry else start
    if not isinstance(start, datetime):
        end -= timedelta(days=1)  # A whole day's end is the day after.
        return f"from {spelt(start)} to {spelt(end)}" if end > start else f"on {spelt(start)}"
    zone, end_zone = _zone(first), _zone(last or first)
    if end == start:
        return f"on {_moment(first)}"
    if end.date() == start.date() and zone == end_zone:
        return f"on {spelt(start)}, from {start:%H:%M} to {end:%H:%M}{zone}"
    return f"from {_moment(first)} to {_spelt(end)}{end_zone}"


def _moment(value: Any) -> str:
    return _spelt(value.dt) + _zone(value)


def _spelt(moment: date | tuple[datetime, object]) -> str:
    moment = moment[0] if isinstance(moment, tuple) else moment
    return f"{spelt(moment)} at {moment:%H:%M}" if isinstance(moment, datetime) else spelt(moment)


def _zone(value: Any) -> str:
    """As the file names it. The time is not converted, so that every machine reads the same."""
    zone = value.params.get("TZID") or getattr(value.dt, "tzinfo", None)
    return f" ({zone})" if zone and isinstance(value.dt, datetime) else ""


def _dates(entry: Any, name: str) -> str:
    return ", ".join(_spelt(day.dt) for listed in _all(entry, name) for day in listed.dts)


def _rule(rule: Any) -> str:
    """A rule that is too intricate for words stays as it is typed."""
    unit, interval = _UNITS.get(rule["FREQ"][0]), rule.get("INTERVAL", [1])[0]
    weekdays = [(day[:-2].lstrip("+"), day[-2:]) for day in rule.get("BYDAY", ())]
    if not unit or set(rule) - _SPELT_RULES or any(nth and nth not in _NTH for nth, _ in weekdays):
        return str(rule.to_ical().decode())
    days = [f"the {_NTH[nth]} {_DAY_NAMES[day]}" if nth else _DAY_NAMES[day] for nth, day in weekdays]
    days += [f"day {day}" if day > 0 else f"day {-day} from the end" for day in rule.get("BYMONTHDAY", ())]
    words = [
        f"every {interval} {unit}s" if interval > 1 else f"every {unit}",
        f" on {' and '.join(days)}" * bool(days),
        *(f" in {ENGLISH_MONTHS[month - 1]}" for month in rule.get("BYMONTH", ())),
        *(f", {count} times" for count in rule.get("COUNT", ())),
        *(f", until {spelt(day)}" for day in rule.get("UNTIL", ())),
    ]
    return "".join(words)


def _person(address: Any) -> str:
    answer = address.params.get("PARTSTAT", "").lower()
    name = address.params.get("CN") or re.sub("(?i)^mailto:", "", str(address))
    return f"{name} ({answer})" if answer in ("accepted", "declined", "tentative") else str(name)


def _all(entry: Any, name: str) -> list[Any]:
    found = entry.get(name, [])
    return found if isinstance(found, list) else [found]


def _text(entry: Any, name: str) -> str:
    return "\n".join(map(str, _all(entry, name))).strip()
