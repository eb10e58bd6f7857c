"""Writes a day as people ask for it, whatever the machine's language."""

from datetime import date

from notebound.documents.text.periods import ENGLISH_MONTHS

WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")


def spelt(day: date) -> str:
    return f"{WEEKDAYS[day.weekday()]} {day.day} {ENGLISH_MONTHS[day.month - 1]} {day.year}"
