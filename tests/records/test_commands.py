import json

import psycopg
import pytest
import requests
from django.core.management import CommandError, call_command

from records.models import Upload
from tests.cast import Cast
from tests.records.clubs import contents
from tests.records.files import HEADER, ROWS, csv_file
from tests.records.test_imports import season_of
from tests.services import Server, Site, Worker, wait_for


def test_importing_says_what_it_did_or_why_not(cast, tmp_path, capsys):
    season, file = season_of(cast), tmp_path / "old.csv"
    file.write_bytes(b"Kada;a1;b1;winner\n01/04/2026;Ona;Jonas;a\n")
    command = ["import_results", str(file), "--club=club", "--column=date=1", "--season=Spring"]
    with pytest.raises(CommandError, match=r"Errors: 1\. Add --date-order dmy"):
        call_command(*command)
    assert capsys.readouterr().err.startswith(
        "row 2, column Kada: This date is either 2026-04-01 or 2026-01-04"
    )
    call_command(*command, "--date-order=dmy", "--dry-run")
    call_command(*command, "--date-order=dmy")
    assert capsys.readouterr().out.splitlines() == [
        f"{verb} players: 2, matches: 1. Rows that the club has already: 0."
        for verb in ("Would add", "Added")
    ]
    assert (season.matches.count(), Upload.objects.count()) == (1, 0)
    with pytest.raises(CommandError, match="Cannot read"):
        call_command("import_results", str(tmp_path), "--club=club")


def test_a_club_moves_by_the_two_commands(cast, tmp_path, capsysbinary):
    cast.match(result={"winner": "a"})
    other, file = Cast("other"), tmp_path / "club.json"
    call_command("export_club", "--club=club")
    assert json.loads(capsysbinary.readouterr().out)["format"] == "avinas-club"
    call_command("export_club", "--club=club", f"--output={file}")
    call_command("import_results", str(file), "--club=other")
    assert (contents(other), list(tmp_path.iterdir())) == ((6, 2, 1), [file])


@pytest.mark.once
def test_a_real_worker_killed_in_mid_import_leaves_no_half_and_the_next_finishes(tmp_path, postgres, redis):
    url = postgres.new_database(migrated=True)
    site = Site(tmp_path, DATABASE_URL=url, REDIS_URL=redis.url)
    rows = [HEADER, *ROWS * 700]
    with Server(site, "--workers=1") as server, psycopg.connect(url, autocommit=True) as database:
        api = requests.Session()
        api.trust_env, api.headers["Authorization"] = False, f"Bearer {site.found_club()}"
        club = f"{server.url}/api/v1/clubs/club/"
        job = f"{server.url}/api/v1/imports/{api.post(f'{club}imports/', files={'file': csv_file(rows)}).json()['id']}/"
        # The switch needs the club's revision, so holding that keeps the worker from finishing first.
        with psycopg.connect(url) as holder, Worker(site, "--queue=imports") as worker:
            holder.execute("LOCK leagues_revision IN EXCLUSIVE MODE")
            wait_for(lambda: database.execute("SELECT count(*) FROM games_match").fetchone()[0])
            worker.kill()
        assert (api.get(job).json()["status"], api.get(f"{club}matches/").json()["results"]) == (
            "running",
            [],
        )
        database.execute("UPDATE records_import SET alive_at = alive_at - interval '1 minute'")
        with Worker(site, "--queue=imports"):
            wait_for(lambda: api.get(job).json()["status"] == "done")
        assert database.execute("SELECT count(*) FROM games_match").fetchone()[0] == 2100
        assert api.get(job).json()["created"] == {"players": 4, "matches": 2100}
