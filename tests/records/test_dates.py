from datetime import UTC, date, time, timedelta, timezone

import pytest

from records.reading.dates import read_date, read_time
from records.reading.problems import Unreadable

DAY = date(2026, 3, 14)


@pytest.mark.parametrize(
    "text",
    [
        *("2026-03-14", "2026.03.14", "2026.03.14.", "2026 03 14", "2026/3/14", "20260314", " 2026-03-14 "),
        *("2026 m. kovo 14 d.", "2026 m. Kovo mėn. 14 d., šeštadienis", "2026\u00a0m. kovo 14", "2026–03–14"),
        *("14 Mar 2026", "March 14th, 2026", "Saturday, 14 March 2026", "14-Mar-26", "46095", "46095.0"),
        "２０２６-０３-１４",
    ],
)
def test_a_date_that_has_one_reading(text):
    assert read_date(text) == (DAY, DAY, None)


@pytest.mark.parametrize(
    ("text", "dmy", "mdy"),
    [
        ("14/03/2026", DAY, None),
        ("14.03.2026", DAY, None),
        ("3/14/26", None, DAY),
        ("01/02/2026", date(2026, 2, 1), date(2026, 1, 2)),
    ],
)
def test_a_date_that_ends_with_its_year_keeps_both_readings(text, dmy, mdy):
    assert read_date(text) == (dmy, mdy, None)


@pytest.mark.parametrize(
    ("text", "clock"),
    [
        ("2026-03-14 19:30", time(19, 30)),
        ("2026-03-14T19:30:05", time(19, 30, 5)),
        ("2026-03-14T19:30:05.25Z", time(19, 30, 5, 250_000, UTC)),
        ("2026-03-14 19:30:00+02:00", time(19, 30, tzinfo=timezone(timedelta(hours=2)))),
        ("14/03/2026 7:30 PM", time(19, 30)),
        ("14/03/2026, 12:05 am", time(0, 5)),
        ("2026 m. kovo 14 d. 19.30 val.", time(19, 30)),
        ("2026.03.14 19.30", time(19, 30)),
        ("46095,8125", time(19, 30)),
    ],
)
def test_a_date_with_a_time(text, clock):
    when = read_date(text)
    assert (when.dmy, when.clock) == (DAY, clock)


def test_every_lithuanian_month():
    months = (
        "sausio vasario kovo balandžio gegužės birželio liepos rugpjūčio rugsėjo spalio lapkričio gruodžio"
    )
    assert [read_date(f"2026 m. {month} 1 d.").dmy.month for month in months.split()] == list(range(1, 13))


@pytest.mark.parametrize(
    "text",
    ["", "2026", "12", "2026-02-30", "2026-14-03", "26.03.14", "kovo 14", "2026-03-14 25:00", "0000-01-01"],
)
def test_what_is_no_date_is_refused(text):
    with pytest.raises(Unreadable):
        read_date(text)


@pytest.mark.parametrize("text", ["19:30", "19.30", "19:30:00", "7:30 pm", "0.8125", "19.30 val."])
def test_a_time_in_its_own_column(text):
    assert read_time(text) == time(19, 30)
