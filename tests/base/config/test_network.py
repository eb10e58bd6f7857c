import pytest

from notebound import UsageError
from notebound.base.config.network import proxy_for


@pytest.mark.parametrize(
    ("url", "listed", "direct"),
    [
        ("https://localhost:8080", "", True),
        ("https://app.localhost", "", True),
        ("https://127.0.0.9", "other.test", True),
        ("https://[::1]", "", True),
        ("https://a.corp.test", "other.test, .corp.test", True),
        ("https://a.corp.test", "*.CORP.test", True),
        ("https://corp.test:8443", "corp.test:8443", True),
        ("https://10.1.2.3", "10.0.0.0/8", True),
        ("https://any.test", "*", True),
        ("https://any.test", "", False),
        ("https://notcorp.test", "corp.test", False),
        ("https://corp.test:8443", "corp.test:9000", False),
    ],
)
def test_loopback_and_the_hosts_in_no_proxy_are_reached_directly(monkeypatch, url, listed, direct):
    monkeypatch.setenv("HTTPS_PROXY", "proxy.test:3128")
    monkeypatch.setenv("NO_PROXY", listed)

    assert (proxy_for(url) is None) == direct


@pytest.mark.parametrize(
    "address", ["ftp://u:hunter2@proxy.test", "http://u:hunter2@proxy.test:port", "http://"]
)
def test_a_variable_that_holds_no_proxy_is_named_without_its_value(monkeypatch, address):
    monkeypatch.setenv("ALL_PROXY", address)

    with pytest.raises(UsageError, match="ALL_PROXY") as refused:
        proxy_for("https://any.test")
    assert "hunter2" not in str(refused.value)
