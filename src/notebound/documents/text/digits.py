"""The value of digits with a point or a comma as their decimal mark."""

import re
from decimal import Decimal

_WELL_FORMED = {
    mark: re.compile(rf"(?:\d*|[1-9]\d{{0,2}}(?:[{other}' ]\d{{2,3}})*[{other}' ]\d{{3}})(?:[{mark}]\d+)?")
    for mark, other in (".,", ",.")
}


def value_of(digits: str, mark: str) -> Decimal | None:
    """None where they cannot be read so. The other mark, a space or an apostrophe may group thousands."""
    if not _WELL_FORMED[mark].fullmatch(digits):
        return None
    return Decimal(re.sub(rf"[^\d{mark}]", "", digits).replace(mark, "."))
