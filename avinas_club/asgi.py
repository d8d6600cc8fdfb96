"""What each web process of `avinas serve` loads."""

import os

import django
from django.conf import settings
from granian.utils.proxies import wrap_asgi_with_proxy_headers

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "avinas_club.settings")
django.setup()

from avinas_club.server.background import start_web_process
from avinas_club.server.front import Front, Message, Receive, Send

_front = (
    wrap_asgi_with_proxy_headers(Front(), settings.TRUSTED_PROXIES) if settings.TRUSTED_PROXIES else Front()
)
start_web_process()


async def application(scope: Message, receive: Receive, send: Send) -> None:
    if scope["type"] == "http":
        if settings.HTTPS:
            # Unless a trusted proxy says otherwise. Asking for proof would make a wrong setting a redirect loop.
            scope["scheme"] = "https"
        await _front(scope, receive, send)
