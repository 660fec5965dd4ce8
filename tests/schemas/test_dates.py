from datetime import UTC, date, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from qfsum.schemas.dates import fitting_orders, parse_date

DAY, MORNING = datetime(2026, 3, 25, tzinfo=UTC), datetime(2026, 3, 25, 9, 30, tzinfo=UTC)


@pytest.mark.parametrize(
    "value",
    [
        *["2026-03-25", " 2026-3-25 ", "2026/03/25", "2026.03.25", "20260325", 20260325, 20260325.0, date(2026, 3, 25)],
        *["25/03/2026", "3/25/2026", "3/25/26", "25.03.2026", "25.3.26", "25. 3. 2026", "25-03-2026", "25-Mar-26"],
        *["25 March 2026", "March 25, 2026", "Mar. 25th, 2026", "Wednesday, 25 March 2026", "25MAR2026"],
        *[1774396800, "1774396800", 1774396800000, 1774396800000.0, 1774396800000000000],
    ],
)
def test_spellings_of_a_day(value):
    assert parse_date(value) == DAY


@pytest.mark.parametrize(
    "value",
    [
        *["2026-03-25T09:30:00Z", "2026-03-25 10:30+01:00", "2026-03-25 09:30:00 UTC", "202603250930"],
        *["Wed, 25 Mar 2026 09:30:00 GMT", "3/25/2026 9:30 AM", "March 25, 2026 5:30 am EDT", "25.03.2026 09:30"],
        "Wed Mar 25 2026 10:30:00 GMT+0100 (Central European Standard Time)",
    ],
)
def test_spellings_of_a_time(value):
    assert parse_date(value) == MORNING


@pytest.mark.parametrize("value", [None, "", " ", "NA", "null", "NaT", float("nan")])
def test_spellings_of_no_date(value):
    assert parse_date(value) is None


@pytest.mark.parametrize(
    "value", ["03/02/2026", "26-03-25", "March 25", "9:30", 46106, "31/31/2026", "soon", "2026-03-25 9:30 IST", True]
)
def test_what_is_unclear_is_refused(value):
    with pytest.raises(ValueError, match="2026-03-02"):
        parse_date(value)


def test_other_dates_of_the_column_settle_the_order():
    assert parse_date("03/02/2026", fitting_orders(["03/02/2026", "25/03/2026"])).month == 2
    assert parse_date("03/02/2026", fitting_orders(["03/02/2026", "03/25/2026"])).month == 3
    with pytest.raises(ValueError, match="--date-order"):
        parse_date("03/02/2026", fitting_orders(["25/03/2026", "03/25/2026"]))


@given(st.dates(date(1975, 1, 1), date(2060, 1, 1)), st.sampled_from(["dmy", "mdy", "ymd"]), st.sampled_from("/.-"))
def test_a_stated_order_reads_any_day(day, order, separator):
    assert parse_date(day.strftime(separator.join(f"%{part}" for part in order)), {order}).date() == day


@given(st.text("0123456789/.-: TZ+MarchPM", max_size=24))
def test_any_text_gives_a_time_or_a_value_error(text):
    try:
        parsed = parse_date(text)
    except ValueError:
        return
    assert parsed is None or parsed.tzinfo == UTC
