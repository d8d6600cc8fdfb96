"""Filling in the forms of accounts and one-time links."""

import re
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

from django.db import connections
from django.test import Client

from common.refusals import Refusal

NEW = "three made-up words"
CLUB = {"name": "Šešupės avinai", "language": "lt", "time_zone": "Europe/Vilnius"}


def account(username="ona", password=NEW):
    return {"username": username, "password": password, "again": password}


def link_in(text):
    return re.search(r"/link/avl_\w+/", text)[0]


def made_link(client, path, data=None):
    return link_in(client.post(path, data, follow=True).text)


def can_sign_in(username, password):
    return Client().post("/sign-in/", {"username": username, "password": password}).status_code == 302


def successes(act, arguments):
    """How many of these calls, made at the same moment, are not refused."""
    start = Barrier(len(arguments))

    def attempt(argument):
        try:
            start.wait()
            act(argument)
        except Refusal:
            return False
        finally:
            connections.close_all()
        return True

    with ThreadPoolExecutor(len(arguments)) as pool:
        return sum(pool.map(attempt, arguments))
