"""A running `avinas hall`, and the volunteer at its control page."""

import re
from html import unescape

import requests

from tests.services import Server

PASSWORD = "du avinai ir katinas"
LINK = re.compile(r"http://\S+/hall/\?key=[\w-]+")


class Hall(Server):
    """On loopback only, and leaving this computer's sleep alone."""

    def __init__(self, site, *args):
        site.env["WAKEPY_FAKE_SUCCESS"] = "yes"
        super().__init__(site, *args)

    def command(self):
        return [*self.site.avinas, "hall", "--host", "127.0.0.1", "--port", str(self.port), *self.args]

    @property
    def link(self):
        return LINK.findall(self.output)[-1]


class Volunteer:
    """A browser with no scripts."""

    def __init__(self, address):
        self.session = requests.Session()
        self.open(address)

    def open(self, address):
        self.page = self.session.get(address, timeout=120)
        return self.text

    @property
    def text(self):
        return unescape(self.page.text)

    def send(self, files=None, **fields):
        fields["csrfmiddlewaretoken"] = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', self.text)[1]
        self.page = self.session.post(self.page.url, fields, files=files, timeout=120)
        return self.text

    def found_club(self):
        club = {"name": "Ąžuolas", "slug": "club", "language": "en", "time_zone": "Europe/Vilnius"}
        return self.send(**club, username="ona", password=PASSWORD, again=PASSWORD)

    def api(self, path, body=None):
        root = self.page.url.split("/hall/")[0]
        headers = {"X-CSRFToken": self.session.cookies["csrftoken"]}
        method = "POST" if body else "GET"
        answer = self.session.request(
            method, f"{root}/api/v1/{path}", json=body, headers=headers, timeout=120
        )
        assert answer.ok, answer.text
        return answer.json()

    def players(self):
        return [player["name"] for player in self.api("clubs/club/players/")["results"]]

    def backups(self):
        """Their names, the newest first."""
        return re.findall(r'\?download=([^"]+)', self.open(self.page.url))
