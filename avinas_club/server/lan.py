"""Serving a hall from a laptop: choosing its address, and what the terminal says of it."""

import io
import os
import threading
import time
from collections.abc import Callable
from urllib.parse import urlsplit

import segno
from django.conf import settings
from django.core.management import CommandError

from avinas_club.server.listening import EVERYWHERE, url_of
from common.addresses import HALL_ADDRESS, address_on_cards, own_addresses

LOOK_EVERY = 5
# Set for web processes that listen on every address, and so can follow the computer to another. It is no setting.
ROAMING_PORT = "_AVINAS_HALL_PORT"

_chosen = ""


def open_to_the_hall(host: str, port: int, say: Callable[[str], None]) -> None:
    if settings.HTTPS:
        raise CommandError(
            "A hall is served plain HTTP, so unset AVINAS_PUBLIC_URL, which begins with https."
        )
    if settings.PUBLIC_URL:
        return
    if host in (EVERYWHERE, "::"):
        os.environ[ROAMING_PORT] = str(port)
        # Until it joins a network.
        use_for_links(url_of("127.0.0.1", port))
        follow_address()
    else:
        use_for_links(url_of(host, port))
        if host in own_addresses():
            os.environ[HALL_ADDRESS] = host
    if address := os.environ.get(HALL_ADDRESS):
        threading.Thread(target=watch_address, args=[address, say], daemon=True).start()


def follow_address(chosen: str = "") -> None:
    """Cards and links take the address `chosen` last, for as long as it is ours, and otherwise the best."""
    global _chosen
    _chosen = chosen or _chosen
    if (port := os.environ.get(ROAMING_PORT)) and (addresses := own_addresses()):
        address = os.environ[HALL_ADDRESS] = _chosen if _chosen in addresses else best_address(addresses)
        if (url := url_of(address, int(port))) != settings.PUBLIC_URL:
            use_for_links(url)


def start_following() -> None:
    def follow() -> None:
        while True:
            follow_address()
            time.sleep(LOOK_EVERY)

    if ROAMING_PORT in os.environ:
        threading.Thread(target=follow, name="address", daemon=True).start()


def other_addresses() -> list[str]:
    addresses = own_addresses() if ROAMING_PORT in os.environ else []
    return [address for address in addresses if address != os.environ.get(HALL_ADDRESS)]


def best_address(addresses: list[str]) -> str:
    printed = urlsplit(address_on_cards()).hostname
    return printed if printed and printed in addresses else addresses[0]


def use_for_links(url: str) -> None:
    """Cards must carry the hall's address even when the organiser prints them from localhost."""
    # A web process is a copy of this one on Linux, and starts afresh on Windows and macOS.
    settings.PUBLIC_URL = os.environ["AVINAS_PUBLIC_URL"] = url
    settings.ALLOWED_HOSTS = [*settings.ALLOWED_HOSTS, urlsplit(url).hostname]


def qr_code(url: str, *, coloured: bool) -> str:
    """The blocks are the light squares, so on a terminal that takes colours they are made white on black."""
    drawing = io.StringIO()
    segno.make_qr(url).terminal(drawing, compact=True)
    rows = drawing.getvalue().splitlines()
    return "\n".join(f"\x1b[97;40m{row}\x1b[0m" if coloured else row for row in rows)


def hall_lines(url: str, others: list[str], *, coloured: bool) -> list[str]:
    lines = [
        qr_code(f"{url}/", coloured=coloured),
        "Scan this with a phone on the same wifi.",
        "Nuskaitykite telefonu, prijungtu prie to paties belaidžio tinklo.",
    ]
    if others:
        lines.append(f"If it does not open, add / Jei neatsiveria, pridėkite: --host {' | '.join(others)}")
    if (printed := address_on_cards()) not in ("", url):
        lines += [
            f"WARNING: the table cards were printed for {printed}, but the address is now {url}.",
            "  Give this computer its old address back, or print them again.",
            "  A phone's old page offers to carry its waiting hands to the new address.",
            f"DĖMESIO: stalų kortelės išspausdintos adresui {printed}, o dabar adresas yra {url}.",
            "  Grąžinkite šiam kompiuteriui senąjį adresą arba išspausdinkite korteles iš naujo.",
            "  Senasis puslapis telefone pasiūlys perkelti neišsiųstus padalijimus nauju adresu.",
        ]
    return lines


def watch_address(address: str, say: Callable[[str], None]) -> None:
    """A router may hand the laptop another address in the middle of a night."""
    had_it = True
    while True:
        time.sleep(LOOK_EVERY)
        if (has_it := address in own_addresses()) != had_it:
            say(_address_news(address, has_it))
        had_it = has_it


def _address_news(address: str, has_it: bool) -> str:
    if has_it:
        return f"This computer is at {address} again.\nŠio kompiuterio adresas vėl yra {address}."
    return (
        f"WARNING: this computer is no longer at {address}, so the cards do not work. Check its wifi.\n"
        "  If it has a new address for good, print new cards. With --host, first start this program again.\n"
        f"DĖMESIO: šio kompiuterio adresas nebėra {address}, todėl kortelės neveikia. Patikrinkite tinklą.\n"
        "  Jei adresas pasikeitė visam laikui, išspausdinkite naujas korteles. Su --host pirma paleiskite iš naujo."
    )
