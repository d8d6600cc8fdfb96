"""Importing through the API as a client would, and comparing what two clubs hold."""

import json
import re
from datetime import date

from django.apps import apps

from games.models import Season
from leagues.revisions import open_scopes
from players.models import Club
from records.importing.running import attend_to
from tests.cast import publish_all
from tests.records.files import upload

AN_ID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")


def send(cast, data, name="results.csv", **fields):
    return cast.organiser.client.post(f"/api/v1/{cast.path}imports/", {"file": upload(data, name), **fields})


def worked(cast, job):
    """Does what a worker would, and returns the import as it then reads."""
    attend_to(job["id"])
    return cast.organiser.get(f"imports/{job['id']}/")


def imported(cast, data, name="results.csv", **fields):
    response = send(cast, data, name, **fields)
    assert response.status_code == 202, response.content
    return worked(cast, response.json())


def faults(problems):
    return [(problem["row"], problem["column"], problem["code"]) for problem in problems]


def contents(cast):
    """How many players, pairs and matches the club has."""
    return cast.club.players.count(), cast.club.pairs.count(), cast.club.matches.count()


def hidden_clubs():
    return list(Club._base_manager.filter(slug__startswith="~"))


def download(api, path, **headers):
    response = api.request("GET", path, **headers)
    assert response.status_code == 200
    return response.getvalue()


def without_ids(document):
    """Ids become numbers in the order met, so that two clubs compare equal only if wired alike."""
    numbers = {}
    return json.loads(
        AN_ID.sub(lambda id: str(numbers.setdefault(id[0], len(numbers))), json.dumps(document))
    )


def tables(cast):
    publish_all()
    paths = [f"{table}/?by={by}" for table in ("standings", "ratings") for by in ("pairs", "players")]
    return [cast.organiser.get(f"{cast.path}{path}")["results"] for path in paths]


def whole_database():
    """Every stored value as text."""
    rows = (row for model in apps.get_models() for row in model.objects.values_list())
    values = (value for row in rows for value in row)
    return "\n".join(
        bytes(value).decode(errors="ignore") if isinstance(value, bytes | memoryview) else str(value)
        for value in values
    )


def season_of(cast, **fields):
    days = {"starts_on": date(2026, 3, 10), "ends_on": date(2026, 6, 1)}
    season = Season.objects.create(club=cast.club, name="Spring", **days, **fields)
    open_scopes(cast.club.id, [season.id])
    return season
