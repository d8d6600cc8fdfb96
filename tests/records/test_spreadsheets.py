import csv
import io
from datetime import datetime

import pytest
from openpyxl import load_workbook

from records.spreadsheets import write_csv, write_table, write_xlsx
from tests.records.files import read

AWKWARD = ["=1+1", "+370", "-Ona", "@Ona", "'=1+1", "'Ona'", 'Ona "Katė"; Žukienė', "_x0041_", "007", "<b>&"]
AWKWARD += ["Ona,=1+1,", "Ona;'@x", 'Ona, "-1', "Ona|+1"]
MOMENT = datetime.fromisoformat("2026-03-14 19:30")


def test_csv_is_written_for_a_lithuanian_excel():
    data = write_csv(["name", "n"], [["Žukas", -1.5], ["=1+1", -2], [MOMENT, None], [True, 3.0]])
    expected = "\ufeffname;n\r\nŽukas;-1,5\r\n'=1+1;-2\r\n2026-03-14 19:30:00;\r\nTRUE;3\r\n"
    assert data == expected.encode()


def test_xlsx_keeps_each_value_its_type():
    sheet = load_workbook(io.BytesIO(write_xlsx(["a", "b", "c"], [["=1+1", -1.5, MOMENT]]))).active
    assert [(cell.value, cell.data_type) for cell in sheet[2]] == [("=1+1", "s"), (-1.5, "n"), (MOMENT, "d")]


@pytest.mark.parametrize("file_format", ["csv", "xlsx"])
def test_names_come_back_unchanged(file_format):
    contents = read(write_table(file_format, ["name", "n"], [[name, 1] for name in AWKWARD]))
    assert [name.text for name in contents.names.values()] == AWKWARD


@pytest.mark.parametrize("separator", ",;\t|")
def test_no_cell_becomes_a_formula_under_any_usual_separator(separator):
    rows = [[name, name] for name in [*AWKWARD, "Ona\t=1", "Ona\n=1", 'Ona,"=1"']]
    written = write_csv(["a", "b"], rows).decode("utf-8-sig")
    cells = [cell for row in csv.reader(io.StringIO(written), delimiter=separator) for cell in row]
    assert [cell for cell in cells if cell.strip().startswith(tuple("=+-@"))] == []
