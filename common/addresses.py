"""Whole addresses, for cards and links that leave the site, and whether printed cards still carry ours."""

import os
import socket
from contextlib import suppress
from ipaddress import IPv4Address

import psutil
from django.conf import settings
from django.http import HttpRequest

CARDS_FILE = "cards-address"
# Virtual machines, containers and VPNs, as Linux, macOS and Windows name them. No phone is on these.
VIRTUAL = (
    *("br-", "bridge", "docker", "podman", "tailscale", "tap", "tun", "utun", "vbox", "veth"),
    *("virbr", "virtualbox", "vmnet", "vmware", "wg", "zt"),
)
WIRELESS = ("wl", "wi-fi", "wifi", "en0")
# How `serve --lan` tells its web processes which address to keep. It is no setting.
HALL_ADDRESS = "_AVINAS_HALL_ADDRESS"
# How `avinas hall` gives its web process the launcher's secret.
HALL_SECRET = "_AVINAS_HALL_SECRET"


def in_a_hall() -> bool:
    return HALL_SECRET in os.environ


def address_may_change() -> bool:
    return in_a_hall() or HALL_ADDRESS in os.environ


def own_addresses() -> list[str]:
    """The likeliest first. They are read from the system's list of interfaces; nothing is sent."""
    up = {name for name, state in psutil.net_if_stats().items() if state.isup}
    found = [
        (name.lower(), IPv4Address(entry.address))
        for name, entries in psutil.net_if_addrs().items()
        for entry in entries
        if name in up and entry.family == socket.AF_INET
    ]
    ranked = sorted(
        (name.startswith(VIRTUAL), not address.is_private, not name.startswith(WIRELESS), address)
        for name, address in found
        if not (address.is_loopback or address.is_link_local)
    )
    return [str(address) for *_, address in ranked]


def public_url(request: HttpRequest, path: str) -> str:
    return settings.PUBLIC_URL + path if settings.PUBLIC_URL else request.build_absolute_uri(path)


def address_on_cards() -> str:
    try:
        return (settings.DATA_DIR / CARDS_FILE).read_text(encoding="utf-8").strip()
    except (OSError, ValueError):
        return ""


def note_cards_printed(url: str) -> None:
    if url != address_on_cards():
        with suppress(OSError):
            (settings.DATA_DIR / CARDS_FILE).write_text(url, encoding="utf-8")


def trouble_with_cards() -> dict[str, str]:
    """In a hall: the address that this computer has `lost`, or another that the cards were `printed_for`."""
    if not (address := os.environ.get(HALL_ADDRESS)):
        return {}
    if address not in own_addresses():
        return {"lost": address}
    return {"printed_for": printed} if (printed := address_on_cards()) != settings.PUBLIC_URL else {}
