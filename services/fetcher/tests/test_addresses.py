"""Pure checks of addresses, and the guard against our own loopback servers. Nothing else is contacted."""

from ipaddress import ip_address

import pytest

from grantha_fetcher.addresses import is_allowed, is_public
from tests.support.site import redirect


@pytest.mark.parametrize(
    "address",
    """127.0.0.1 127.8.9.1 10.1.2.3 172.16.0.1 192.168.1.1 169.254.10.10 100.64.0.1 0.0.0.0
    224.0.0.1 240.0.0.1 ::1 :: fe80::1 fc00::1 fec0::1 ff02::1 ::ffff:127.0.0.1
    64:ff9b::10.0.0.1 2002:7f00:1:: ::127.0.0.1""".split(),
)
def test_these_are_not_public(address):
    assert not is_public(ip_address(address))


@pytest.mark.parametrize("address", ["93.184.216.34", "2606:2800:220:1::1", "64:ff9b::93.184.216.34"])
def test_these_are_public(address):
    assert is_public(ip_address(address))


def test_the_setting_lists_names_addresses_and_networks():
    listed = "Intranet, 10.1.0.0/16,::1"
    assert is_allowed("intranet", ip_address("192.168.0.9"), listed)
    assert is_allowed("other", ip_address("10.1.2.3"), listed)
    assert is_allowed("other", ip_address("::1"), listed)
    assert not is_allowed("intranet.example", ip_address("10.2.0.1"), listed)


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost", "2130706433", "127.1"])
def test_loopback_is_refused_however_it_is_named(ask, site, monkeypatch, host):
    monkeypatch.delenv("GRANTHA_ALLOW_HOSTS")
    own = site({"/a": "a page"})
    (failure,) = ask(f"http://{host}:{own.server_port}/a")
    assert "GRANTHA_ALLOW_HOSTS" in failure.reason
    assert own.log == []


def test_an_allowed_host_cannot_redirect_to_one_that_is_not(ask, site, monkeypatch):
    monkeypatch.setenv("GRANTHA_ALLOW_HOSTS", "localhost")
    hidden = site({"/secret": "a page"})
    front = site({"/a": redirect(f"{hidden.url}/secret"), "/b": redirect("file:///nothing")})
    to_host, to_file = ask(*(f"http://localhost:{front.server_port}/{name}" for name in "ab"))
    assert "not public" in to_host.reason
    assert "not an http or https URL" in to_file.reason
    assert hidden.log == []
    assert front.log[-1].headers["Host"] == f"localhost:{front.server_port}"
