import csv
import io

import pytest
from openpyxl import load_workbook

from tests.cast import CAT_FOR_B, Cast, auction, publish_all, sevens
from tests.records.clubs import download, imported, tables, without_ids


def rows_of(data):
    return list(csv.DictReader(io.StringIO(data.decode("utf-8-sig")), delimiter=";"))


def play_every_ending(cast):
    ids = cast.add_players("=1+1", 'Žygis; "Katė"', "'-Ona", "Jonas", "Jonas")
    sides = [{"a": ids[:2], "b": ids[2:4]}, {"a": ids[3:], "b": ids[:1]}, {"a": ids[4:], "b": ids[2:3]}]
    endings = [
        ({"hands": CAT_FOR_B}, None),
        ({"hands": [sevens("b", 3), auction(), *CAT_FOR_B, auction("b")]}, None),
        ({"hands": [sevens("b", 3), auction("b"), *CAT_FOR_B]}, None),
        ({"hands": CAT_FOR_B[:1], "rules": {"target_marks": 6}}, None),
        ({"hands": [auction()], "rules": {"hand_limit": 1}}, None),
        (
            {
                "hands": [sevens(), {"kind": "auction", "declarer": "b", "false_bid": True}],
                "rules": {"false_bid": "match"},
            },
            None,
        ),
        ({"result": {"winner": "b"}}, None),
        ({"result": {"marks": {"a": 3, "b": 3}, "rams": {"a": 0, "b": 0}, "cut_short": True}}, None),
        ({"hands": [sevens()]}, {"kind": "forfeit", "side": "a"}),
        ({"hands": [sevens()]}, {"kind": "award", "side": "a"}),
        ({}, {"kind": "double_forfeit"}),
        ({"result": {"winner": "a"}}, {"kind": "void"}),
        ({"hands": [sevens()]}, None),
    ]
    for number, (fields, ruling) in enumerate(endings):
        match = cast.match(
            sides=sides[number % 3], played_at=f"2026-03-{14 + number // 5}T22:30:00Z", **fields
        )
        if ruling:
            cast.organiser.put(f"matches/{match['id']}/ruling/", ruling)


@pytest.mark.parametrize(("file_format", "language"), [("csv", "en"), ("xlsx", "lt")])
def test_exported_matches_import_as_the_same_matches(cast, file_format, language):
    play_every_ending(cast)
    data = download(
        cast.organiser, f"{cast.path}matches/?format={file_format}", **{"Accept-Language": language}
    )
    other = Cast("other")
    job = imported(other, data)
    assert (job["errors"], job["created"]) == ([], {"players": 5, "matches": 11})
    assert [warning["code"] for warning in job["warnings"]] == ["not_finished"] * 2
    standings = [
        [sorted(str({**row, "id": 0}) for row in table) for table in tables(club)[:2]]
        for club in (cast, other)
    ]
    assert without_ids(standings[0]) == without_ids(standings[1])
    assert imported(cast, data)["created"] == {"players": 0, "matches": 0}


def test_standings_and_ratings_have_the_figures_of_their_json(cast):
    play_every_ending(cast)
    publish_all()
    standings = cast.organiser.get(f"{cast.path}standings/?by=players")["results"]
    rows = rows_of(
        download(cast.organiser, f"{cast.path}standings/?by=players&format=csv", Accept="text/csv")
    )
    assert [(row["id"], int(row["points"])) for row in rows] == [
        (row["id"], row["points"]) for row in standings
    ]
    assert "'=1+1" in [row["name"] for row in rows]
    ratings = cast.organiser.get(f"{cast.path}ratings/?limit=2")["results"]
    sheet = load_workbook(
        io.BytesIO(download(cast.organiser, f"{cast.path}ratings/?format=xlsx&limit=2"))
    ).active
    assert [row[:2] for row in sheet.values] == [
        ("name", "rating"),
        *((it["name"], it["rating"]) for it in ratings),
    ]


def test_filters_apply_paging_does_not_and_queries_do_not_grow(cast, django_assert_max_num_queries):
    play_every_ending(cast)
    with django_assert_max_num_queries(4):
        data = download(cast.organiser, f"{cast.path}matches/?format=csv&status=finished&page_size=2")
    assert [row["date"] for row in rows_of(data)][::10] == ["2026-03-15 00:30:00", "2026-03-17 00:30:00"]


def test_a_refusal_stays_json(cast):
    assert cast.organiser.refused("GET", f"{cast.path}matches/?format=pdf") == (
        400,
        "invalid_choice",
        "format",
    )
    assert cast.anyone.refused("GET", f"{cast.path}standings/?format=xlsx")[0] == 401
