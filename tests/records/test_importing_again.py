"""A secretary works in rounds: import, notice a slip, mend the file, import again."""

from random import Random

import pytest

from games.verification import verify_matches
from tests.cast import Cast
from tests.records.clubs import contents, faults, hidden_clubs, imported, season_of, send, tables, worked
from tests.records.files import HEADER, csv_file

NAMES = ["Ona", "Jonas", "Aldona", "Petras", "Birutė", "Vytautas", "Mockus", "Algis Norkus"]


def a_season_of_rows():
    chance = Random(15)
    return [
        [f"2026-{3 + n // 24:02}-{1 + n % 24 // 6:02}", *chance.sample(NAMES, 4), "", 12, n % 11 + 1, 0, 0]
        for n in range(72)
    ]


ROWS = a_season_of_rows()
RIGHT = csv_file([HEADER, *ROWS])


def changed(count, column, value):
    return [[*row[:column], value(row[column]), *row[column + 1 :]] for row in ROWS[:count]] + ROWS[count:]


# Each with the rows kept, added, changed and removed by mending it.
SLIPS = {
    "year": (changed(6, 0, lambda day: day.replace("2026", "2025")), (66, 0, 6, 0)),
    "day and month": (changed(12, 0, lambda day: f"2026-{day[8:]}-03"), (60, 0, 12, 0)),
    "score": (changed(1, 7, lambda marks: marks + 1), (71, 0, 1, 0)),
    "name": (changed(1, 1, lambda name: f"{name}ss"), (71, 0, 1, 0)),
    "row left out": (ROWS[:30] + ROWS[31:], (71, 1, 0, 0)),
    "row doubled": ([*ROWS, ROWS[-1]], (72, 0, 0, 1)),
}


def ids(cast):
    return set(cast.club.matches.values_list("id", flat=True))


def as_seen(cast):
    matches = cast.organiser.get(f"{cast.path}matches/?limit=100")["results"]
    won = [{(row["name"], row["won"], row["played"]) for row in table} for table in tables(cast)[:2]]
    return [(it["played_at"], it["names"], it["marks"]) for it in matches], won, contents(cast)


@pytest.mark.parametrize("slip", SLIPS)
def test_a_mended_file_leaves_the_club_as_if_only_it_had_been_imported(cast, slip):
    rows, counts = SLIPS[slip]
    old = imported(cast, csv_file([HEADER, *rows]))["id"]
    before, preview = ids(cast), imported(cast, RIGHT, dry_run="true")
    offer = preview["replacement"]
    assert (offer["replaces"], *(offer[it] for it in ("kept", "added", "changed", "removed"))) == (
        old,
        *counts,
    )
    assert (offer["players"], ids(cast)) == ([rows[0][1]] * (slip == "name"), before)

    worked(cast, cast.organiser.post(f"imports/{preview['id']}/run/", {"replaces": old}, 202))
    imported(fresh := Cast("fresh"), RIGHT)
    assert (as_seen(cast), len(ids(cast) & before)) == (as_seen(fresh), counts[0])
    assert (list(verify_matches()), hidden_clubs()) == ([], [])
    assert send(cast, RIGHT, replaces=old).json()["errors"][0]["code"] == "cannot_replace"
    cast.organiser.post(f"imports/{preview['id']}/undo/", {}, 200)
    assert contents(cast) == (0, 0, 0)


def test_replacing_asks_before_it_loses_a_correction_and_respects_a_lock(cast):
    old = imported(cast, csv_file([HEADER, *SLIPS["year"][0]]))["id"]
    match = f"matches/{cast.club.matches.earliest('played_at').id}/"
    for locked, code in ((True, "locked"), (False, "import_changed")):
        cast.organiser.patch(match, {"locked": locked})
        assert send(cast, RIGHT, replaces=old).json()["errors"][0]["code"] == code
    assert (imported(cast, RIGHT, replaces=old, force="true")["status"], len(ids(cast))) == ("done", 72)


def test_a_file_is_recognised_after_a_player_was_renamed(cast):
    imported(cast, RIGHT)
    cast.organiser.patch(f"players/{cast.club.players.get(name='Ona').id}/", {"name": "Ona Žukienė"})
    again = imported(cast, RIGHT)
    assert (again["created"], [code for *_, code in faults(again["warnings"])]) == (
        {"players": 0, "matches": 0},
        ["renamed_player"],
    )


def test_undoing_the_first_of_two_leaves_the_second_whole(cast):
    season = season_of(cast)
    first = imported(cast, csv_file([HEADER, *ROWS[:68], ["2026-01-01", "Ieva", "", "Lina", "", "a"]]))["id"]
    second = imported(cast, RIGHT, season=season.id)["id"]
    cast.organiser.post(f"imports/{first}/undo/", {}, 200)
    assert (len(ids(cast)), season.matches.count(), cast.club.players.count()) == (72, 72, 8)
    cast.organiser.post(f"imports/{second}/undo/", {}, 200)
    assert contents(cast) == (0, 0, 0)


def test_an_import_is_moved_into_a_season_and_out(cast):
    season, job = season_of(cast).id, f"imports/{imported(cast, RIGHT)['id']}/"
    for target, seats in ((season, 4 * 72), (None, 0)):
        cast.organiser.patch(job, {"season": target})
        assert sum(row["played"] for row in cast.standings("players", season=season)) == seats


@pytest.mark.parametrize(
    ("known", "new", "noted"),
    [("Mockus", "Mockuss", True), ("Algis Norkus", "Norkus Algis", True), ("Darius", "Marius", False)],
)
def test_a_similar_name_is_noted(cast, known, new, noted):
    (id,) = cast.add_players(known)
    assert [it["similar"] for it in imported(cast, f"name\n{new}".encode())["warnings"]] == [id] * noted
