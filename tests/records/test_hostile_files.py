"""Whatever is uploaded is read or refused with a reason, in bounded memory."""

import random
import tracemalloc
import zipfile
from contextlib import suppress
from datetime import date, datetime, timedelta

import pytest

from records.reading import files as tables
from records.reading.dates import MONTH_NAMES, read_date, read_time
from records.reading.problems import Unreadable
from tests.records.files import (
    HEADER,
    ROWS,
    SHEET,
    csv_file,
    meaning,
    part_of,
    read,
    text,
    with_part,
    xlsx_file,
)


def sheet_of(content):
    """Noise beside the sheet keeps the whole within the ratio that betrays a plain bomb."""
    padded = with_part(xlsx_file(), "xl/media/noise", random.Random(1).randbytes(len(content) // 50))
    return with_part(padded, SHEET, content)


REFUSED = {
    "nothing": (lambda: b"", "empty"),
    "blank lines": (lambda: b"\r\n \r\n", "empty"),
    "png": (lambda: b"\x89PNG\r\n\x1a\n" + bytes(100), "not_a_table"),
    "jpeg": (lambda: b"\xff\xd8\xff\xe0" + bytes(100), "not_a_table"),
    "noise": (lambda: random.Random(1).randbytes(5000), "unknown_encoding"),
    "web page": (lambda: b"<!DOCTYPE html><table>", "not_a_table"),
    "one endless line": (lambda: b"," * 10_000_000, "not_a_table"),
    "xls": (lambda: b"\xd0\xcf\x11\xe0" + bytes(100), "old_workbook"),
    "cyrillic": (lambda: "name\nАлександр\n".encode("cp1251"), "unknown_encoding"),
    "cut short": (lambda: xlsx_file()[:-200], "damaged_workbook"),
    "bomb": (lambda: with_part(xlsx_file(), SHEET, bytes(20 << 20)), "workbook_too_large"),
    "bzip2": (lambda: with_part(xlsx_file(), "x", b"", zipfile.ZIP_BZIP2), "damaged_workbook"),
    "entities": (lambda: sheet_of(b'<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>'), "damaged_workbook"),
    "deep": (lambda: sheet_of(b"<a>" * 3_000_000), "workbook_too_large"),
    "endless tag": (lambda: sheet_of(b'<a b="' + b"c" * 10_000_000), "workbook_too_large"),
    "many tags": (
        lambda: sheet_of(b"<a>" + b"".join(b"<a%d/>" % n for n in range(99_999))),
        "workbook_too_large",
    ),
    "endless cell": (lambda: sheet_of(b"<row><c><v>" + b" " * 10_000_000 + b"</v></c></row>"), "empty"),
}


@pytest.mark.parametrize("kind", REFUSED)
def test_a_file_is_refused_in_little_memory(kind):
    make, code = REFUSED[kind]
    data = make()
    tracemalloc.start()
    try:
        with pytest.raises(Unreadable) as refusal:
            tables.open_table(data)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert refusal.value.problem.code == code
    assert peak < (6 << 20) + (0 if data.startswith(b"PK") else 3 * len(data))


@pytest.mark.parametrize("save", [csv_file, xlsx_file])
def test_the_row_limit_is_exact_and_does_not_bind_the_command(save, monkeypatch):
    monkeypatch.setattr(tables, "MAX_UPLOAD_ROWS", 600)
    assert tables.open_table(save([["Title"], HEADER, [], *ROWS * 200])).size == 600
    over = save([HEADER, *ROWS * 200, ROWS[0]])
    with pytest.raises(Unreadable, match="at most 200,000 rows"):
        tables.open_table(over)
    assert len(meaning(over, limited=False)) == 601


def mutated(chance, data):
    data = bytearray(data)
    for _ in range(chance.randint(1, 4)):
        start = chance.randrange(len(data))
        other = chance.randrange(len(data))
        pieces = (b"", chance.randbytes(1), data[other : other + 9], b'"', b"\0", b"\r", b"-1", b"9" * 30)
        data[start : start + chance.randint(0, 3)] = chance.choice(pieces)
    return bytes(data)


def test_fuzzed_spreadsheets_are_read_or_refused():
    chance = random.Random(20260314)
    workbook = xlsx_file()
    parts = [SHEET, SHEET, "xl/workbook.xml", "xl/_rels/workbook.xml.rels", "_rels/.rels"]
    files = [
        mutated(chance, text().encode(code)) for code in ("utf-8", "utf-16", "cp1257") for _ in range(150)
    ]
    files += [mutated(chance, workbook) for _ in range(200)]
    files += [
        with_part(workbook, path, mutated(chance, part_of(workbook, path)), zipfile.ZIP_STORED)
        for path in parts * 50
    ]
    taken = 0
    for data in files:
        with suppress(Unreadable):
            contents = read(data)
            assert all(isinstance(error.template % error.values, str) for error in contents.errors)
            taken += not contents.errors
    assert 50 < taken < len(files) - 50


def test_fuzzed_dates_are_read_or_refused():
    chance = random.Random(20260314)
    pieces = [*"0123456789-./: ,Tz+²٣", "2026", "03", "14", "kovo", "mar", "m.", "d.", "pm", "19:30", "46095"]
    for _ in range(10_000):
        cell = "".join(chance.choices(pieces, k=chance.randint(1, 9)))
        with suppress(Unreadable):
            assert all(day is None or 1900 <= day.year <= 2199 for day in read_date(cell)[:2])
        with suppress(Unreadable):
            read_time(cell)


def test_any_day_comes_back_from_every_way_to_write_it():
    chance = random.Random(20260314)
    for _ in range(300):
        day = date(1970, 1, 1) + timedelta(chance.randrange(30_000))
        moment = datetime.combine(day, datetime.min.time()) + timedelta(minutes=chance.randrange(1440))
        month = chance.choice(MONTH_NAMES[day.month - 1].split())
        for pattern in ("%Y-%m-%d", "%Y.%m.%d", "%Y %m %d", "%d/%m/%Y", "%d.%m.%Y", f"%Y m. {month} %d d."):
            assert read_date(day.strftime(pattern)).dmy == day
            when = read_date(moment.strftime(pattern + chance.choice((" %H:%M", " %H.%M", " %I:%M:%S %p"))))
            assert (when.dmy, when.clock) == (day, moment.time())
        assert read_date(str((day - date(1899, 12, 30)).days)).dmy == day
