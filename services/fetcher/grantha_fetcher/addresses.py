"""Keeps a link from reaching the network that the fetcher itself is in."""

import socket
from collections.abc import Sequence
from contextlib import suppress
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

from grantha_fetcher.failures import NotFetched, NotNow

Address = IPv4Address | IPv6Address
_NAT64 = ip_network("64:ff9b::/96")


def is_public(address: Address) -> bool:
    if isinstance(address, IPv6Address):
        wrapped = IPv4Address(int(address) % 2**32) if address in _NAT64 else None
        if inner := wrapped or address.ipv4_mapped or address.sixtofour:
            return is_public(inner)
        if address.is_site_local:
            return False
    return address.is_global and not (address.is_multicast or address.is_reserved)


def is_allowed(host: str, address: Address, allow_hosts: str) -> bool:
    entries = allow_hosts.lower().replace(",", " ").split()
    return is_public(address) or host.lower() in entries or any(_holds(each, address) for each in entries)


def addresses_of(host: str, allow_hosts: str) -> Sequence[Address]:
    """The addresses to connect to. Use these, since looking the name up again could give others."""
    try:
        found = socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)
    except (socket.gaierror, UnicodeError) as error:
        kind = NotNow if error.args[0] == socket.EAI_AGAIN else NotFetched
        raise kind(f"the host {host} was not found ({error.args[-1]})") from error
    addresses = list(dict.fromkeys(ip_address(each[4][0]) for each in found))
    if allowed := [address for address in addresses if is_allowed(host, address, allow_hosts)]:
        return allowed
    raise NotFetched(f"{host} is at {addresses[0]}, which is not public. List it in GRANTHA_ALLOW_HOSTS")


def _holds(network: str, address: Address) -> bool:
    with suppress(ValueError):
        return address in ip_network(network.strip("[]"), strict=False)
    return False
