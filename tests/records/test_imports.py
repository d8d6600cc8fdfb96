import json
from uuid import uuid4

import pytest

from games.models import Season
from games.verification import verify_matches
from tests.records.clubs import contents, faults, hidden_clubs, imported, season_of, send, worked
from tests.records.files import HEADER, ROWS, TABLE, csv_file, xlsx_file


def results(*rows):
    return "\n".join(["date,a1,a2,b1,b2,winner,marks_a,marks_b,rams_a,rams_b", *rows]).encode()


def matches(cast):
    return cast.organiser.get(f"{cast.path}matches/")["results"][::-1]


def test_a_file_becomes_finished_matches_with_whole_pairs(cast):
    (ona,) = cast.add_players("ONA")
    cast.organiser.patch(cast.path, {"require_confirmation": True})
    accepted = send(cast, xlsx_file(), "results.xlsx")
    assert (accepted.status_code, accepted.json()["status"]) == (202, "waiting")
    job = worked(cast, accepted.json())
    assert (job["status"], job["progress"], job["errors"]) == ("done", 100, [])
    assert job["created"] == {"players": 3, "matches": 3}
    lone, first, last = matches(cast)
    assert lone["names"] == {"a": ["Jonas Žukas"], "b": ["Rūta", "Šarūnas"]}
    assert (first["sides"]["a"][1], first["played_at"], first["status"]) == (
        ona,
        "2026-03-14T10:00:00Z",
        "finished",
    )
    assert (first["outcome"]["reason"], first["rams"]) == ("rams", {"a": 0, "b": 2})
    assert first["pairs"] == last["pairs"]
    assert [(row["name"], row["won"]) for row in cast.standings()] == [
        ("Rūta & Šarūnas", 2),
        ("Jonas Žukas & ONA", 1),
    ]
    assert cast.organiser.get(f"matches/{first['id']}/history/")["results"][0]["action"] == "created"
    assert (list(verify_matches()), hidden_clubs(), contents(cast)) == ([], [], (4, 2, 3))


def test_times_are_the_clubs_and_rows_of_one_day_keep_their_order(cast):
    days = ["2026-03-28 23:30", "2026-03-29 04:30", "2026-03-29T22:30:00Z", *["2026-04-01"] * 8]
    data = results(*(f"{day},P{number},,Q,,a" for number, day in enumerate(days)))
    imported(cast, data)
    found = matches(cast)
    assert [match["played_at"][5:16] for match in found[:3]] == ["03-28T21:30", "03-29T01:30", "03-29T22:30"]
    assert [match["names"]["a"] for match in found] == [[f"P{number}"] for number in range(11)]
    assert imported(cast, data)["created"]["matches"] == 0


def test_the_same_file_or_a_longer_one_adds_only_what_is_new(cast):
    assert imported(cast, csv_file([*TABLE, ROWS[0]]))["created"]["matches"] == 4
    again = imported(cast, csv_file([*TABLE, ROWS[0]]))
    assert (again["created"], again["preview"]["known"]) == ({"players": 0, "matches": 0}, 4)
    longer = imported(cast, csv_file([HEADER, ROWS[0], *ROWS, ROWS[0]]))
    assert (longer["created"]["matches"], longer["warnings"], contents(cast)) == (1, [], (4, 2, 5))


def test_a_match_is_known_whichever_side_is_first_and_however_it_was_kept(cast):
    cast.match(
        played_at="2026-03-14T19:00:00Z", result={"marks": {"a": 12, "b": 3}, "rams": {"a": 0, "b": 2}}
    )
    void = cast.match(played_at="2026-03-15T19:00:00Z", result={"winner": "a"})
    cast.organiser.put(f"matches/{void['id']}/ruling/", {"kind": "void"})
    for row in (
        "14,Petras,Aldona,Jonas,Ona,,3,12,2,0",
        "14,Ona,Jonas,Aldona,Petras,a",
        "15,Ona,Jonas,Aldona,Petras,a",
    ):
        assert imported(cast, results(f"2026-03-{row}"))["created"]["matches"] == 0


@pytest.mark.parametrize(
    ("row", "warned"),
    [
        ("2026-03-14,A,B,C,D,,12,4,0,0", True),
        ("2026-03-14,A,C,B,D,,12,3,0,0", True),
        ("2026-03-14,A,B,C,E,,12,3,0,0", True),
        ("2026-03-15,A,B,C,D,,12,3,0,0", True),
        ("2026-03-15,A,B,C,D,,12,4,0,0", False),
        ("2026-03-14,A,B,E,F,,12,3,0,0", False),
    ],
)
def test_a_changed_copy_is_pointed_out(cast, row, warned):
    imported(cast, results("2026-03-14,A,B,C,D,,12,3,0,0"))
    job = imported(cast, results(row), dry_run="true")
    expected = [(2, "changed_copy", matches(cast)[0]["id"])] if warned else []
    assert [(it["row"], it["code"], it["match"]) for it in job["warnings"]] == expected


def test_a_preview_creates_nothing_until_it_is_run(cast):
    preview = imported(cast, csv_file(), dry_run="true")
    assert (preview["status"], preview["created"]) == ("done", {"players": 4, "matches": 3})
    assert preview["preview"]["names"] == ["Jonas Žukas", "Ona", "Rūta", "Šarūnas"]
    assert contents(cast) == (0, 0, 0)
    assert cast.organiser.refused("POST", f"imports/{preview['id']}/undo/", {}) == (409, "not_imported", None)
    for _ in range(2):
        job = worked(cast, cast.organiser.post(f"imports/{preview['id']}/run/", {}, 202))
        assert (job["status"], job["dry_run"], contents(cast)) == ("done", False, (4, 2, 3))


def test_one_bad_row_keeps_the_whole_file_out_and_is_told_in_the_readers_language(cast):
    job = imported(cast, csv_file([*TABLE, ["2026-02-30", *ROWS[0][1:]]]))
    assert (job["status"], faults(job["errors"])) == ("failed", [(5, "date", "invalid_date")])
    assert (job["created"], job["preview"]["new_matches"]) == ({"players": 0, "matches": 0}, 3)
    assert contents(cast) == (0, 0, 0)
    lithuanian = cast.api("organiser", **{"Accept-Language": "lt"}).get(f"imports/{job['id']}/")
    assert lithuanian["errors"][0]["detail"].startswith("„2026-02-30“")


def test_questions_are_asked_and_answered_without_another_upload(cast):
    elder, younger = cast.add_players("Jonas", "jonas")
    job = imported(cast, b"Kada,a1,b1,winner\n01/02/2026,Jonas,Ona,a\n")
    assert faults(job["errors"]) == [(1, "date", "missing_column")]
    run = f"imports/{job['id']}/run/"
    job = worked(cast, cast.organiser.post(run, {"columns": {"date": 1}}, 202))
    assert faults(job["errors"]) == [(2, "Kada", "ambiguous_date_order"), (2, "a1", "ambiguous_name")]
    assert job["errors"][1]["choices"] == [elder, younger]
    assert cast.organiser.refused("POST", run, {"players": {"Jonas": str(uuid4())}})[:2] == (
        400,
        "does_not_exist",
    )
    worked(cast, cast.organiser.post(run, {"date_order": "mdy", "players": {"JONAS": younger}}, 202))
    assert [(match["played_at"][:10], match["sides"]["a"]) for match in matches(cast)] == [
        ("2026-01-02", [younger])
    ]
    another = imported(
        cast, b"date,a1,b1,winner\n2026-01-01,Jonas,Ona,a", players=json.dumps({"Jonas": "new"})
    )
    assert another["created"]["players"] == 1


def test_a_name_without_its_accents_is_a_new_player_and_once_merged_is_known(cast):
    (ruta,) = cast.add_players("Rūta")
    data = results("2026-03-14,Ruta,,Ona,,a")
    (warning,) = imported(cast, data)["warnings"]
    assert (warning["code"], warning["row"], warning["similar"]) == ("similar_name", 2, ruta)
    cast.organiser.post(f"players/{warning['player']}/merge/", {"into": warning["similar"]}, 200)
    assert imported(cast, data)["created"] == {"players": 0, "matches": 0}
    assert faults(imported(cast, results("2026-03-14,Ruta,,Rūta,,a"))["errors"]) == [
        (2, None, "seated_twice")
    ]


def test_likely_slips_are_warned_of(cast):
    job = imported(cast, results("2026-03-14,Ona,Jonelis,Ieva,Rokas,a", "2126-03-14,Ona.,,Ieva,,a"))
    expected = [(2, "a2", "dummy_as_player"), (3, "a1", "similar_name"), (3, "date", "future_date")]
    assert (job["status"], faults(job["warnings"])) == ("done", expected)


def test_what_is_unlike_a_name_is_warned_of(cast):
    odd = ["-//-", "?", "0", "n/a", "Nėra", "K?stutis", "KÄ™stutis", "Ona ir Jonas", "Ona - Ieva"]
    sound = ["Åke", "Änne", "Ona Šimkutė-Bielė", "O’Neil", "=1+1", "Irena", "Jonas 2"]
    job = imported(cast, results(*(f"2026-03-14,Rokas,{name},Ieva,,a" for name in odd + sound)))
    assert faults(job["warnings"]) == [(row, "a2", "doubtful_name") for row in range(2, len(odd) + 2)]


def test_a_whole_side_that_may_be_two_names_is_warned_of(cast):
    job = imported(cast, b'date;a1;b1;winner\n2026-03-14;Ona, Jonas;"Ieva\nRokas";a\n')
    assert faults(job["warnings"]) == [(2, "a1", "doubtful_name"), (2, "b1", "doubtful_name")]


def test_a_list_of_players_adds_those_that_are_missing(cast):
    cast.add_players("Ona", "Ona")
    job = imported(cast, "Vardas\nona\nŽygimantas\n".encode("cp1257"))
    assert (job["kind"], job["created"], job["preview"]["known"]) == (
        "players",
        {"players": 1, "matches": 0},
        1,
    )
    assert cast.organiser.get(f"{cast.path}players/?search=zyg")["results"][0]["name"] == "Žygimantas"


def test_a_seasons_rules_apply_and_its_table_counts_the_matches(cast):
    season = season_of(cast, rules={"target_marks": 6})
    job = imported(cast, results("2026-03-14,A,,B,,,6,0,0,0", "2026-03-01,A,,B,,a"), season=season.id)
    assert faults(job["warnings"]) == [(3, "date", "outside_season")]
    assert [row["cats_taken"] for row in cast.standings("players", season=season.id)] == [1, 0]
    Season.objects.update(closed=True)
    assert send(cast, csv_file(), season=season.id).status_code == 409
    assert cast.organiser.refused("POST", f"imports/{job['id']}/undo/", {})[1] == "season_closed"


def test_undoing_leaves_only_what_has_come_to_be_needed(cast):
    cast.match(result={"winner": "a"})
    before, table = contents(cast), cast.standings()
    data = results("2026-03-14,Ona,Petras,Ieva,Rokas,a", "2026-03-14,Ona,Jonas,Ieva,Tomas,b")
    first = imported(cast, data)
    for _ in range(2):
        assert cast.organiser.post(f"imports/{first['id']}/undo/", {}, 200)["undone_at"]
    assert (contents(cast), cast.standings(), hidden_clubs()) == (before, table, [])

    second = imported(cast, data)
    match = matches(cast)[0]
    cast.match(sides={"a": match["sides"]["b"], "b": cast.players[:1]})
    cast.organiser.put(f"matches/{match['id']}/result/", {"winner": "b"})
    assert cast.organiser.refused("POST", f"imports/{second['id']}/undo/", {})[1] == "import_changed"
    cast.organiser.post(f"imports/{second['id']}/undo/", {"force": True}, 200)
    assert contents(cast) == (before[0] + 2, before[1] + 1, before[2] + 1)


def test_an_upload_sent_twice_under_one_id_is_one_import(cast):
    id = uuid4()
    assert [send(cast, csv_file(), id=id).status_code for _ in range(2)] == [202, 200]
    assert send(cast, csv_file(TABLE[:2]), id=id).status_code == 409
    assert [job["id"] for job in cast.organiser.get(f"{cast.path}imports/")["results"]] == [str(id)]


@pytest.mark.parametrize(
    ("data", "fields", "expected"),
    [
        (b"\x89PNG\r\n", {}, (400, "not_a_table", "file")),
        (b"", {}, (400, "empty", "file")),
        (lambda: b"x" * (20 * 2**20 + 1), {}, (413, "too_large", "file")),
        (lambda: b"x" * (22 * 2**20), {}, (413, "too_large", "file")),
        (lambda: b"name\n" + b"Ona\n" * 200_001, {}, (400, "too_many_rows", "file")),
        (b"name\nOna", {"file": "text"}, (400, "invalid", "file")),
        (b"name\nOna", {"dry_run": "perhaps"}, (400, "invalid", "dry_run")),
        (b"name\nOna", {"date_order": "ymd"}, (400, "invalid_choice", "date_order")),
        (b"name\nOna", {"columns": '{"date": "1"}'}, (400, "invalid", "columns.date")),
        (b"name\nOna", {"players": "[["}, (400, "not_a_dict", "players")),
        (b"name\nOna", {"season": str(uuid4())}, (400, "does_not_exist", "season")),
        (b"name\nOna", {"dryrun": "true"}, (400, "unknown_field", "dryrun")),
    ],
    ids=lambda value: value[1] if isinstance(value, tuple) else "",
)
def test_a_bad_upload_is_refused_at_once(cast, data, fields, expected):
    response = send(cast, data() if callable(data) else data, **fields)
    error = response.json()["errors"][0]
    assert (response.status_code, error["code"], error["attr"]) == expected
    assert not cast.club.imports.exists()
