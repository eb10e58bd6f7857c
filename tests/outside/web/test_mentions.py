import pytest

from notebound.outside.web.mentions import urls_in


@pytest.mark.parametrize(
    ("text", "url"),
    [
        ("What does https://a.test/x?y=1 say?", "https://a.test/x?y=1"),
        ("Is it on https://a.test?", "https://a.test/"),
        ("See [this](https://a.test/Mercury_(planet)), please.", "https://a.test/Mercury_(planet)"),
        ("Read <https://a.test/b#part>.", "https://a.test/b"),
        ("请看https://a.test/b，然后回答。", "https://a.test/b"),
    ],
)
def test_a_url_is_found_without_the_punctuation_around_it(text, url):
    assert urls_in(text) == [url]
