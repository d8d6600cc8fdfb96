"""Serving a hall from a laptop: choosing its address, and what the terminal says of it."""

import io
import os
import time
from collections.abc import Callable
from urllib.parse import urlsplit

import segno
from django.conf import settings

from common.addresses import address_on_cards, own_addresses

LOOK_EVERY = 10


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
            "  With new cards, hands that still wait on a phone's old page must be entered anew.",
            f"DĖMESIO: stalų kortelės išspausdintos adresui {printed}, o dabar adresas yra {url}.",
            "  Grąžinkite šiam kompiuteriui senąjį adresą arba išspausdinkite korteles iš naujo.",
            "  Su naujomis kortelėmis senajame puslapyje neišsiųstus padalijimus teks įvesti dar kartą.",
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
        "  If it has a new address for good, start this program again, and then print new cards.\n"
        f"DĖMESIO: šio kompiuterio adresas nebėra {address}, todėl kortelės neveikia. Patikrinkite tinklą.\n"
        "  Jei adresas pasikeitė visam laikui, paleiskite programą iš naujo ir išspausdinkite naujas korteles."
    )
