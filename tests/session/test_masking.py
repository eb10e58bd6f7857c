from base64 import b64decode, b64encode

import pytest

from notebound.session.masking import masked


@pytest.mark.parametrize("user", ["ann:", "anna:", "annie:"])
def test_a_secret_is_masked_inside_base64(user):
    shown = masked(b64encode(f"{user}sesame-street-42".encode()).decode(), {"sesame-street-42"})
    before, _ = shown.split("[secret]")
    assert b"sesame" not in b64decode(before)
