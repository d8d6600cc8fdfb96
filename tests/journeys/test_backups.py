"""`avinas backup` and `avinas restore`, on both databases and between them, while the service runs."""

import io
import json
import sqlite3
import subprocess
import threading
import zipfile
from contextlib import closing

import pytest
import requests

from avinas_club.server.backups.archive import BackupError, read_archive, write_archive
from avinas_club.server.backups.saving import prune
from tests.cast import CAT_FOR_B, PASSED
from tests.services import Server, Site, wait_for

pytestmark = pytest.mark.once


def api(server, bearer, path, body=None):
    response = requests.request(
        "POST" if body else "GET",
        f"{server.url}/api/v1/{path}",
        json=body,
        headers={"Authorization": f"Bearer {bearer}"},
    )
    response.raise_for_status()
    return response.json()


def new_match(server, token, **more):
    a, b = (api(server, token, "clubs/club/players/", {"name": n})["id"] for n in ("Birutė \\N", "Žygis"))
    return api(server, token, "clubs/club/matches/", {"sides": {"a": [a], "b": [b]}, **more})["id"]


def refusal(site, *command):
    done = site.run(*map(str, command), check=False)
    assert (done.returncode, "Traceback" in done.stderr) == (1, False), done.stderr
    return done.stderr


def every_row(backup, folder):
    """But the published tables, their revisions and the changes, which a restore adds to."""
    with backup.open("rb") as file, closing(sqlite3.connect(read_archive(file, folder).database)) as database:
        names = [name for (name,) in database.execute("SELECT name FROM sqlite_master WHERE type = 'table'")]
        skipped = (
            "sqlite_sequence",
            "django_migrations",
            "leagues_revision",
            "leagues_publication",
            "players_change",
            "players_changecounter",
        )
        return {
            name: sorted(repr(list(map(alike, row))) for row in database.execute(f"SELECT * FROM {name}"))
            for name in names
            if name not in skipped
        }


def alike(cell):
    """PostgreSQL keeps the keys of JSON in an order of its own."""
    is_json = isinstance(cell, str) and cell.startswith(("{", "["))
    return json.dumps(json.loads(cell), sort_keys=True) if is_json else cell


def test_the_demo_goes_from_a_laptop_to_postgres_and_back_with_every_row_and_its_cards(tmp_path, postgres):
    laptop, first, second = (
        Site(tmp_path / "laptop").migrated(),
        tmp_path / "first.zip",
        tmp_path / "second.zip",
    )
    token = laptop.found_club()
    with Server(laptop, "--demo") as server:
        key = api(server, token, "clubs/club/tables/", {"name": "1"})["key"]
        upload = {"file": ("players.csv", "Name\nOna\n")}
        headers = {"Authorization": f"Bearer {token}"}
        url = f"{server.url}/api/v1/clubs/club/imports/"
        job = requests.post(url, files=upload, data={"dry_run": "true"}, headers=headers).json()["id"]
        wait_for(lambda: api(server, token, f"imports/{job}/")["status"] == "done")
        (tmp_path / "laptop" / "cards-address").write_text("http://10.0.0.5:8000")
        laptop.run("backup", str(first))
    assert first.stat().st_mode & 0o077 == 0

    hosted = Site(tmp_path / "hosted", DATABASE_URL=postgres.new_database())
    pipes = {"env": hosted.env, "check": True, "stdout": subprocess.PIPE}
    assert (
        b"restart"
        in subprocess.run([*hosted.avinas, "restore", "-"], input=first.read_bytes(), **pipes).stdout
    )
    second.write_bytes(subprocess.run([*hosted.avinas, "backup", "-"], **pipes).stdout)
    before, after = every_row(first, tmp_path), every_row(second, tmp_path)
    assert (len(before["games_enteredhand"]) > 100, len(before["records_upload"])) == (True, 1)
    assert [name for name in before | after if before[name] != after[name]] == []
    assert (tmp_path / "hosted" / "cards-address").read_text() == "http://10.0.0.5:8000"
    with Server(hosted) as server:
        assert api(server, key, "me/")["table"]
        # New rows must get ids beyond the restored ones.
        new_match(server, token, hands=CAT_FOR_B)


@pytest.mark.parametrize("database", ["sqlite", "postgres"])
def test_a_backup_made_during_play_is_restored_into_the_running_service(tmp_path, database, request):
    url = request.getfixturevalue("postgres").new_database(migrated=True) if database == "postgres" else ""
    site, backup = Site(tmp_path, DATABASE_URL=url).migrated(), tmp_path / "night.zip"
    with Server(site) as server:
        token, stop = site.found_club(), threading.Event()
        kept = new_match(server, token, hands=CAT_FOR_B)

        def play():
            while not stop.is_set():
                match = new_match(server, token)
                for _ in range(10):
                    stop.wait(0.03)
                    api(server, token, f"matches/{match}/hands/", PASSED)

        (table := threading.Thread(target=play)).start()
        site.run("backup", str(backup))
        stop.set()
        table.join()
        later = new_match(server, token, hands=CAT_FOR_B)

        def matches():
            return {row["id"] for row in api(server, token, "clubs/club/matches/?page_size=500")["results"]}

        def ranked():
            wait_for(lambda: not api(server, token, "clubs/club/standings/")["stale"])
            return len(api(server, token, "clubs/club/standings/?by=players")["results"])

        assert "Add --replace" in refusal(site, "restore", backup)
        assert (later in matches(), ranked()) == (True, 4)
        assert "restart" not in site.run("restore", str(backup), "--replace").stdout
        assert (matches() & {kept, later}, ranked()) == ({kept}, 2)
    site.run("verify")
    [undo] = tmp_path.glob("backups/before-restore-*.zip")
    assert any(later.replace("-", "") in row for row in every_row(undo, tmp_path / "backups")["games_match"])


@pytest.fixture(scope="module")
def backup(tmp_path_factory):
    site = Site(folder := tmp_path_factory.mktemp("site")).migrated()
    site.run("create_club", "club", "--name", "Club")
    site.run("backup")
    [path] = folder.glob("backups/avinas-*.zip")
    assert "add --replace" in refusal(site, "backup", path)
    return path


def test_a_damaged_database_is_set_aside_and_not_overwritten(backup, tmp_path):
    site = Site(tmp_path)
    (tmp_path / "avinas.sqlite3").write_bytes(scribble := b"scribble" * 1000)
    assert "is damaged" in refusal(site, "restore", backup)
    assert "clubs: 1" in site.run("restore", str(backup), "--replace").stdout
    assert [path.read_bytes() for path in tmp_path.glob("backups/damaged-*/avinas.sqlite3")] == [scribble]


def test_a_key_in_the_environment_that_would_spoil_the_cards_is_refused(backup, tmp_path):
    assert "AVINAS_SECRET_KEY" in refusal(Site(tmp_path, AVINAS_SECRET_KEY="another"), "restore", backup)


def test_a_backup_of_an_older_release_is_migrated_and_one_of_a_newer_is_refused(backup, tmp_path):
    def changed(script):
        with backup.open("rb") as file:
            contents = read_archive(file, tmp_path)
        with closing(sqlite3.connect(contents.database)) as database:
            database.executescript(script)
        with (tmp_path / "changed.zip").open("wb") as file:
            write_archive(file, contents)
        return file.name

    site = Site(tmp_path / "site").migrated()
    newer = changed("INSERT INTO django_migrations VALUES (999, 'games', '9999_later', '2100-01-01')")
    assert "Upgrade first" in refusal(site, "restore", newer)
    older = changed("DROP TABLE django_session; DELETE FROM django_migrations WHERE app = 'sessions'")
    assert "clubs: 1" in site.run("restore", older).stdout


def test_what_is_no_whole_backup_is_refused(backup, tmp_path):
    whole, later = backup.read_bytes(), io.BytesIO()
    with zipfile.ZipFile(later, "w") as archive:
        archive.writestr("backup.json", '{"format": "avinas-backup", "version": 2}')
    for content in (b"", b"text", whole[:-500], whole[:2000] + bytes(50) + whole[2050:]):
        with pytest.raises(BackupError, match="cut off, damaged"):
            read_archive(io.BytesIO(content), tmp_path)
    with pytest.raises(BackupError, match="Upgrade first"):
        read_archive(later, tmp_path)


def test_slips_are_named(tmp_path):
    site, stick = Site(tmp_path / "data").migrated(), tmp_path / "stick"
    assert f"There is no folder {stick}" in refusal(site, "backup", stick)
    stick.mkdir()
    assert "holds no club" in site.run("backup", str(stick)).stderr
    assert "is a folder; name one" in refusal(site, "restore", stick)
    assert "gone.zip: No such file" in refusal(site, "restore", stick / "gone.zip")


def test_only_old_dated_backups_are_pruned(tmp_path):
    names = [
        *(f"avinas-2026010{day}-043000.zip" for day in (1, 2, 3)),
        "avinas-mine.zip",
        "before-restore-1.zip",
    ]
    for name in names:
        (tmp_path / name).touch()
    prune(tmp_path, 2)
    assert sorted(path.name for path in tmp_path.iterdir()) == names[1:]
