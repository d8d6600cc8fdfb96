"""Sample files, and ways to save them."""

import io
import zipfile

from django.core.files.uploadedfile import SimpleUploadedFile
from openpyxl import Workbook

from records.reading.contents import read_contents
from records.reading.files import open_table

HEADER = ["date", "a1", "a2", "b1", "b2", "winner", "marks_a", "marks_b", "rams_a", "rams_b"]
ROWS = [
    ["2026-03-14", "Jonas Žukas", "Ona", "Rūta", "Šarūnas", "a", 3, 12, 0, 2],
    ["2026-03-02", "Jonas Žukas", "", "Rūta", "Šarūnas", "b", 12, 5, 0, 0],
    ["2026-03-21", "Ona", "Jonas Žukas", "Rūta", "Šarūnas", "b", "", "", "", ""],
]
TABLE = [HEADER, *ROWS]
SHEET = "xl/worksheets/sheet1.xml"


def text(rows=TABLE, separator=",", end="\n"):
    return "".join(separator.join(map(str, row)) + end for row in rows)


def csv_file(rows=TABLE, **options):
    return text(rows, **options).encode()


def xlsx_file(rows=TABLE, *, before=(), epoch=None):
    """`before` holds the rows of other sheets, which come first."""
    book = Workbook()
    book.remove(book.active)
    if epoch:
        book.epoch = epoch
    for number, table in enumerate([*before, rows], 1):
        sheet = book.create_sheet(f"Lapas {number}")
        for row in table:
            sheet.append([None if value == "" else value for value in row])
    data = io.BytesIO()
    book.save(data)
    return data.getvalue()


def upload(data, name="results.csv"):
    return SimpleUploadedFile(name, data)


def with_part(workbook, path, content, compression=zipfile.ZIP_DEFLATED):
    data = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(workbook)) as old, zipfile.ZipFile(data, "w", compression) as new:
        for name in old.namelist():
            if name != path:
                new.writestr(name, old.read(name))
        new.writestr(path, content)
    return data.getvalue()


def part_of(workbook, path):
    with zipfile.ZipFile(io.BytesIO(workbook)) as archive:
        return archive.read(path)


def read(data, date_order=None, **options):
    return read_contents(open_table(data, **options), date_order=date_order)


def meaning(data, **options):
    contents = read(data, **options)
    assert contents.errors == []
    return [
        (
            str(contents.day_of(match)),
            [contents.names[key].text for key in match.a],
            [contents.names[key].text for key in match.b],
            match.ending.outcome.winner,
            match.ending.outcome.reason,
            match.ending.totals,
        )
        for match in contents.matches
    ]


def places(problems):
    return [(problem.row, problem.column, problem.code) for problem in problems]
