"""Files that were not made from the template."""

from datetime import time

import pytest

from records.reading.contents import read_contents
from records.reading.files import open_table
from tests.records.files import meaning, places, read, xlsx_file

MATCH = "2026-03-14,Ona,Jonas,Ieva,Lina"


def names(contents):
    return [name.text for name in contents.names.values()]


@pytest.mark.parametrize(
    "titles",
    [
        "Date,Winner 1,Winner 2,Loser 1,Loser 2",
        "Data,Laimėtojas 1,Laimėtojas 2,Pralaimėtojas 1,Pralaimėtojas 2",
        "date,winner,winner,loser,loser",
    ],
)
def test_winners_and_losers_are_read_as_they_are(titles):
    assert meaning(f"{titles}\n{MATCH}".encode()) == [
        ("2026-03-14", ["Ona", "Jonas"], ["Ieva", "Lina"], "a", "reported", None)
    ]


@pytest.mark.parametrize("score", ["12:5", "12-5", "12 – 5", "12:05:00", time(12, 5)])
def test_a_score_in_one_cell_is_read_once_it_is_said_what_it_counts(score):
    table = open_table(
        xlsx_file([["date", "a1", "a2", "b1", "b2", "score"], *[[*MATCH.split(","), score]] * 2])
    )
    assert places(read_contents(table).errors) == [(2, "score", "ambiguous_score")]
    endings = [read_contents(table, score=it).matches[0].ending for it in ("marks", "marks_given", "points")]
    assert [(it.outcome.winner, it.totals and tuple(it.totals[0])) for it in endings] == [
        ("b", (12, 5)),
        ("a", (5, 12)),
        ("a", None),
    ]


def test_a_list_without_titles_keeps_its_first_player():
    contents = read("Asta,Girnytė,taip\nRimas,Kalvis,ne\nLina,Mockienė,taip".encode())
    assert (names(contents), contents.errors) == (["Asta Girnytė", "Rimas Kalvis", "Lina Mockienė"], [])


def test_a_row_that_may_not_be_titles_is_shown_when_it_is_taken_for_them():
    contents = read(b"Ann,Smith\nBob,Brown\nCy,Young", kind="players")
    assert (names(contents), places(contents.warnings)) == (
        ["Bob Brown", "Cy Young"],
        [(1, None, "titles_row")],
    )


def test_unknown_titles_with_an_empty_first_are_still_the_titles():
    assert open_table(f",Kada,P1,P2,P3,P4,Kas\n1,{MATCH},a\n2,{MATCH},b".encode()).header.row == 1


def test_under_unknown_titles_it_is_asked_whether_these_are_results_or_players():
    data = "Kas,Iš kur\nOna Žukienė,Šiauliai\nJonas Mockus,Kaunas".encode()
    assert places(read(data).errors) == [(1, None, "ambiguous_kind")]
    assert names(read(data, kind="players")) == ["Ona Žukienė", "Jonas Mockus"]


def test_one_name_in_both_seats_is_one_question():
    table = open_table(b"date,a1,a2,b1,b2,winner\n" + b"2026-03-14,Ona,Ona,Ieva,Ieva,a\n" * 200)
    assert places(read_contents(table).errors) == [(2, "a2", "ambiguous_partner")]
    alone = read_contents(table, alone=True)
    assert ([(len(it.a), len(it.b)) for it in alone.matches], alone.errors) == ([(1, 1)] * 200, [])
    assert {it.code for it in read_contents(table, alone=False).errors} == {"seated_twice"}
