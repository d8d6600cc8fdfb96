"""What `avinas serve` says of a server that is not yet set up."""

from django.conf import settings

from players.operations.accounts import server_is_fresh
from players.operations.links import link_path, owner_link


def first_run_lines(url: str) -> list[str]:
    lines = []
    if settings.HTTPS and not settings.TRUSTED_PROXIES:
        lines.append("AVINAS_TRUSTED_PROXIES is not set, so all visitors share the limits of one address.")
    if server_is_fresh():
        lines += [
            "Open this link to create your account and your club. It works once.",
            "Atverkite šią nuorodą ir susikurkite paskyrą bei klubą. Ji veikia vieną kartą.",
            f"  {url}{link_path(owner_link())}",
        ]
    return lines
