"""Writes the number of a list item or clause as it is shown."""

_ROMAN = {"m": 1000, "cm": 900, "d": 500, "cd": 400, "c": 100, "xc": 90, "l": 50, "xl": 40}
_ROMAN |= {"x": 10, "ix": 9, "v": 5, "iv": 4, "i": 1}


def numeral(number: int, first: str) -> str:
    """`first` is how the series starts: "a", "A", "i", "I" or "01". Any other gives plain figures."""
    if not 0 < number < 4000 or first not in ("a", "A", "i", "I"):
        return f"{number:02}" if first == "01" else str(number)
    text = ""
    if first in "aA":
        text = chr(ord("a") + (number - 1) % 26) * ((number + 25) // 26)
    else:
        for letters, worth in _ROMAN.items():
            times, number = divmod(number, worth)
            text += letters * times
    return text.upper() if first.isupper() else text
