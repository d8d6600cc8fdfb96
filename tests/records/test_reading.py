import io
import unicodedata
from datetime import date
from random import Random

import pytest
from openpyxl import load_workbook
from openpyxl.utils.datetime import CALENDAR_MAC_1904

from records.reading.cells import read_count
from records.reading.problems import Unreadable
from tests.records.files import (
    HEADER,
    ROWS,
    TABLE,
    csv_file,
    meaning,
    places,
    read,
    text,
    xlsx_file,
)

CLEAN = [
    ("2026-03-14", ["Jonas Žukas", "Ona"], ["Rūta", "Šarūnas"], "a", "rams", ((3, 12), (0, 2))),
    ("2026-03-02", ["Jonas Žukas"], ["Rūta", "Šarūnas"], "b", "marks", ((12, 5), (0, 0))),
    ("2026-03-21", ["Ona", "Jonas Žukas"], ["Rūta", "Šarūnas"], "b", "reported", None),
]
LITHUANIAN = ["DATA", "A1", "A2", "B1", "B2", "Laimėtojas", "Raštai A", "rastai_b", "Avinai  A", "B avinai"]
TITLES = [["Klubo rezultatai, 2026"], [], ["Data", "2026-04-01"], ["", "", ""]]
DATED = [HEADER, *([date.fromisoformat(row[0]), *row[1:]] for row in ROWS)]
WAYS = {
    "clean": lambda: csv_file(),
    "semicolons": lambda: csv_file(separator=";"),
    "tabs": lambda: csv_file(separator="\t"),
    "spaces after separators": lambda: csv_file(separator=", "),
    "sep line": lambda: b"sep=;\r\n" + csv_file(separator=";"),
    "sep line with a bar": lambda: ("sep=|\n" + text(separator="|")).encode("utf-8-sig"),
    "utf-8 with a mark": lambda: text().encode("utf-8-sig"),
    "utf-16": lambda: text(separator="\t", end="\r\n").encode("utf-16"),
    "utf-16 without a mark": lambda: text().encode("utf-16-be"),
    "windows-1257": lambda: text(separator=";", end="\r\n").encode("cp1257"),
    "old mac line ends": lambda: csv_file(end="\r"),
    "no last line end": lambda: csv_file()[:-1],
    "quotes": lambda: csv_file([[f'"{cell}"' for cell in row] for row in TABLE])[:-1],
    "titles": lambda: csv_file(TITLES + TABLE, separator=";"),
    "a title that opens a quote": lambda: b'Rezultatai,"2026\n' + csv_file(separator=";"),
    "empty rows": lambda: csv_file([HEADER, [], ROWS[0], ["  "], *ROWS[1:], [""] * 10, ["-"] * 10]),
    "empty and extra columns": lambda: csv_file([["", *row[:3], "x", "", *row[3:], ""] for row in TABLE]),
    "a note of two lines": lambda: csv_file([[*row, '"a, b\nc"'] for row in TABLE]),
    "another order": lambda: csv_file([row[::-1] for row in TABLE]),
    "lithuanian": lambda: csv_file([LITHUANIAN, *ROWS]),
    "header again": lambda: csv_file([HEADER, ROWS[0], HEADER, *ROWS[1:]]),
    "totals row": lambda: csv_file([*TABLE, ["Iš viso", "", "", "", "", "", 15, 17, 0, 2]]),
    "months as headings": lambda: csv_file([HEADER, ["Kovas"], ROWS[0], ["2026 m. kovo mėn."], *ROWS[1:]]),
    "an end-of-file mark": lambda: csv_file() + b"\x1a",
    "winners by name": lambda: text().replace(",a,", ",ona,").replace(",b,", ",Šarūnas ir Rūta,").encode(),
    "decimal commas": lambda: text(separator=";").replace(";12;", ";12,0;").encode(),
    "decimal points": lambda: text().replace(",12,", ",12.0,").encode(),
    "decomposed": lambda: unicodedata.normalize("NFD", text()).encode(),
    "name in capitals first": lambda: text().replace("Jonas Žukas", " JONAS \u00a0ŽUKAS\u200b", 1).encode(),
    "dash for no partner": lambda: text().replace("Žukas,,", "Žukas,–,").encode(),
    "xlsx": lambda: xlsx_file(),
    "xlsx dates": lambda: xlsx_file(DATED),
    "xlsx from 1904": lambda: xlsx_file(DATED, epoch=CALENDAR_MAC_1904),
    "xlsx set in": lambda: xlsx_file([[], ["Rezultatai"], *(["", *row] for row in TABLE)]),
    "xlsx after other sheets": lambda: xlsx_file(before=[[["Pastabos"]], [], [["Vardas"], ["Ona"]]]),
}


@pytest.mark.parametrize("way", WAYS)
def test_every_way_to_save_a_file_means_the_same(way):
    assert meaning(WAYS[way]()) == CLEAN


def test_the_whole_lithuanian_alphabet_in_windows_1257():
    contents = read("name\nĄčęėįšųūž\nŁucja\n".encode("cp1257"))
    assert [name.text for name in contents.names.values()] == ["Ąčęėįšųūž", "Łucja"]
    assert places(contents.warnings) == [(3, "name", "doubtful_letters")]


def test_every_bad_cell_is_named_by_the_files_own_row_and_title():
    rows = [
        ["soon", "Ona", "ona", "", "Ieva", "c", "", "", "", ""],
        [],
        ["2026-03-14", "Ona", "Jonas", "#REF!", "x" * 101, "", "n/a", 3, 0, 0],
        ["2026-03-14", "Ona", "Jonas", "Ieva", "Rūta", "", 12, 3, 1, 2],
        ["2026-03-14", "Ona", "Jonas", "Ieva", "Rūta", "a", 12, 3, 0, 0],
        ["2026-03-14", "Ona", "Jonas", "Ieva", "Rūta", "", 12, "", 0, 0],
        ["2026-03-14", "Ona", "Jonas", "Ieva", "Rūta", "", 12, 3, "", 0],
        ["2026-03-14", "Ona", "Jonas", "Ieva", "Rūta", "", 12, 0, 3, 0, 0],
        ROWS[0],
    ]
    contents = read(b"sep=,\n" + csv_file([["Title"], LITHUANIAN, *rows]))
    assert places(contents.errors) == [
        (4, "DATA", "invalid_date"),
        (4, "A2", "ambiguous_partner"),
        (4, "B1", "required"),
        (4, "Laimėtojas", "invalid"),
        (6, "B1", "invalid_name"),
        (6, "B2", "too_long"),
        (6, "Raštai A", "invalid_number"),
        (7, "B avinai", "impossible_totals"),
        (8, "Laimėtojas", "contradicts_totals"),
        (9, "rastai_b", "required"),
        (10, "Avinai A", "required"),
        (11, None, "extra_cells"),
    ]
    assert [match.row for match in contents.matches] == [12]


def dated(*days):
    return csv_file([HEADER, *([day, *ROWS[0][1:]] for day in days)])


def test_day_and_month_that_could_be_swapped_throughout_are_asked():
    data = dated("03/03/2026", "01/02/2026", "2026-03-14")
    assert places(read(data).errors) == [(3, "date", "ambiguous_date_order")]
    assert meaning(data, date_order="dmy")[1][0] == "2026-02-01"
    assert meaning(data, date_order="mdy")[1][0] == "2026-01-02"


def test_one_date_settles_the_order_for_the_file():
    assert meaning(dated("01/02/2026", "02/14/2026"))[0][0] == "2026-01-02"
    assert meaning(dated("01/02/2026", "14/02/2026"))[0][0] == "2026-02-01"
    mixed = dated("14/02/2026", "02/15/2026", "16/02/2026")
    assert places(read(mixed).errors) == [(3, "date", "mixed_date_order")]
    assert [error.row for error in read(mixed, "mdy").errors] == [2, 4]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["", 8, 5, 0, 0, "cut_short", ""], ("b", "marks")),
        (["", 8, 5, 0, 0, "marks", ""], ("b", "marks")),
        (["", 4, 4, 0, 0, "Lygiosios", ""], (None, "draw")),
        (["draw", "", "", "", "", "", ""], (None, "draw")),
        (["a", 12, 0, "", "", "katė", ""], "contradicts_totals"),
        (["b", 12, 0, "", "", "katė", ""], ("b", "cat")),
        (["", 6, 0, 0, 1, "cat", 6], ("b", "cat")),
        (["", 12, 3, "", 2, "", ""], ("a", "rams")),
        (["", 12, 3, "-", "-", "", ""], ("b", "marks")),
        (["a", 2, 3, 0, 0, "false bid", ""], ("a", "false_bid")),
        (["a", "", "", "", "", "forfeit", ""], ("a", "forfeit")),
        (["", "", "", "", "", "double_forfeit", ""], (None, "double_forfeit")),
        (["A pora", 12, 3, 0, 0, "awarded", ""], ("a", "awarded")),
        (["", 8, 5, 0, 0, "", ""], "impossible_totals"),
        (["", 12, 5, 0, 0, "cat", ""], "contradicts_totals"),
        (["a", "", "", "", "", "cat", ""], "required"),
        (["", "", "", "", "", "forfeit", ""], "required"),
        (["a", "", "", "", "", "rain", ""], "invalid"),
        (["a", "", "", "", "", "", 0], "invalid"),
    ],
)
def test_endings(cells, expected):
    contents = read(csv_file([[*HEADER, "reason", "target_marks"], [*ROWS[0][:5], *cells]]))
    outcomes = [(match.ending.outcome.winner, match.ending.outcome.reason) for match in contents.matches]
    assert outcomes + [error.code for error in contents.errors] == [expected]


@pytest.mark.parametrize("text", ["12", "12.0", "12,00", "1.2E+01", " １２ ", "11.9999999999999"])
def test_a_number_however_it_is_written(text):
    assert read_count(text) == 12


@pytest.mark.parametrize("text", ["12.5", "-1", "NaN", "inf", "1,000", "1e99", "about 12", "1_2"])
def test_what_is_no_count_is_refused(text):
    with pytest.raises(Unreadable):
        read_count(text)


def test_columns_that_are_unknown_or_doubled_are_asked_and_can_be_chosen():
    data = csv_file([["Kada", "a1", "Porininkas", *HEADER[3:], "winner"], *ROWS])
    assert places(read(data).errors) == [
        (1, "date", "missing_column"),
        (1, "a2", "missing_column"),
        (1, "winner", "ambiguous_column"),
    ]
    assert meaning(data, columns={"date": 1, "a2": 3, "winner": 6}) == CLEAN


@pytest.mark.parametrize(("a2", "b1"), [(3, 4), (4, 3)])
def test_unknown_columns_where_partners_would_stand_are_asked(a2, b1):
    table = [["date", "a1", "Partneris", "b1", "Jo partneris", *HEADER[5:]], *ROWS]
    data = csv_file([[*row[:2], row[a2 - 1], row[b1 - 1], *row[4:]] for row in table])
    assert places(read(data).errors) == [(1, "a2", "missing_column"), (1, "b2", "missing_column")]
    assert meaning(data, columns={"a2": a2, "b2": 5}) == CLEAN
    assert meaning(data, columns={"a2": 0, "b2": 0})[0][1:3] == (["Jonas Žukas"], ["Rūta"])


@pytest.mark.parametrize("joint", [" ir ", " AND ", "/", " / ", " & ", " + "])
def test_a_pair_in_one_cell(joint):
    rows = [[row[0], joint.join(filter(None, row[1:3])), joint.join(row[3:5]), *row[5:]] for row in ROWS]
    assert meaning(csv_file([["date", "a1", "b1", *HEADER[5:]], *rows])) == CLEAN


def test_a_winner_who_did_not_play_or_is_of_both_sides_is_refused():
    rows = [[*ROWS[2][:5], winner] for winner in ("Ieva", "Ona ir Rūta")]
    assert places(read(csv_file([HEADER, *rows])).errors) == [(n, "winner", "invalid") for n in (2, 3)]


def test_results_with_a_column_headed_player_are_not_taken_for_a_list_of_players():
    data = csv_file([["Kada", "Žaidėjas", "Partneris", "Varžovas 1", "Varžovas 2", "Kas"], ROWS[2][:6]])
    assert {error.code for error in read(data).errors} == {"missing_column"}
    assert meaning(data, columns={column: n for n, column in enumerate(HEADER[:6], 1)}) == CLEAN[2:]
    assert list(read(data, columns={"name": 2}).names) == ["ona"]


def test_a_merged_date_holds_for_its_own_rows_only():
    book = load_workbook(io.BytesIO(xlsx_file([HEADER, ROWS[0], *[["", *ROWS[1][1:]]] * 3])))
    book.active.merge_cells("A2:A4")
    book.save(data := io.BytesIO())
    contents = read(data.getvalue())
    assert [str(contents.day_of(match)) for match in contents.matches] == ["2026-03-14"] * 3
    assert places(contents.errors) == [(5, "date", "required")]


def test_dates_that_a_spreadsheet_may_have_swapped_are_pointed_out():
    def warnings(*days):
        return places(read(xlsx_file([HEADER, *([day, *ROWS[0][1:]] for day in days)])).warnings)

    assert warnings(date(2026, 7, 3), "14/03/2026", date(2026, 4, 4)) == [(2, "date", "doubtful_date")]
    assert warnings(date(2026, 7, 3), "14/03/2026", date(2026, 4, 13)) == []
    assert warnings(date(2026, 7, 3), "14/03/2026", "07/03/2026") == []
    assert warnings(date(2026, 7, 3)) == []


def test_a_whole_hour_in_lithuanian():
    (match,) = read(dated("2026 m. kovo 14 d. 19 val.")).matches
    assert (str(match.when.dmy), str(match.when.clock)) == ("2026-03-14", "19:00:00")


def test_a_file_without_a_header_keeps_its_first_match():
    columns = {column: number for number, column in enumerate(HEADER, 1)}
    assert meaning(csv_file(ROWS), columns=columns) == CLEAN


def test_two_sheets_of_results_are_asked():
    data = xlsx_file(before=[TABLE[:2]])
    assert places(read(data).errors) == [(None, None, "ambiguous_sheet")]
    assert meaning(data, sheet="Lapas 2") == CLEAN


@pytest.mark.parametrize(
    "data",
    [
        "name\nOna Žukienė\nJonas, jaunesnysis\n",
        "Ona Žukienė\r\nJonas, jaunesnysis\r\n",
        'Žaidėjai\n\nNr.;Vardas;Pavardė;Data\n1;Ona;Žukienė;2020\n2;"Jonas,";jaunesnysis;\n',
        "Vardas\nOna Žukienė\nJonas, jaunesnysis\nIš viso: 2\n",
        "Nariai 2026\nŽaidėjas\nOna Žukienė\nJonas, jaunesnysis\nONA ŽUKIENĖ\n",
    ],
)
def test_a_list_of_players(data):
    contents = read(data.encode())
    assert [name.text for name in contents.names.values()] == ["Ona Žukienė", "Jonas, jaunesnysis"]
    assert (contents.matches, contents.errors) == ([], [])


@pytest.mark.parametrize("rows", [[1], [1, 3]])
def test_stray_quotes_never_swallow_rows(rows):
    table = [[*row, '"late' if number in rows else "note"] for number, row in enumerate(TABLE)]
    with pytest.raises(Unreadable) as refusal:
        read(csv_file(table))
    assert places([refusal.value.problem]) == [(2, None, "open_quote")]


def test_a_formula_that_was_never_computed_is_no_empty_cell():
    data = xlsx_file([HEADER, [*ROWS[0][:2], "=Z9", *ROWS[0][3:]]])
    assert places(read(data).errors) == [(2, "a2", "invalid_name")]


def test_a_file_in_two_encodings_is_not_taken_in_silence():
    contents = read(csv_file() + text(ROWS).encode("cp1257"))
    assert {problem.code for problem in contents.errors + contents.warnings} & {
        "doubtful_letters",
        "invalid_name",
    }


def test_short_lithuanian_files_are_read_in_every_encoding():
    chance = Random(1257)
    names = "Rūta Žygis Šarūnas Ąžuolas Eglė Česlovas Ona Jonas Gražina Kęstutis Į.Ųsas Ūla".split()  # noqa: SIM905
    for _ in range(100):
        some = chance.sample(names, chance.randint(1, 4))
        for encoding in ("cp1257", "utf-8", "utf-16", "utf-16-le"):
            contents = read("\r\n".join(["Vardas", *some]).encode(encoding))
            assert [name.text for name in contents.names.values()] == some, encoding
