from contextlib import suppress
from datetime import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hearth.shared.errors import BadInputError
from hearth.shared.home import dates


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("10 minutes", "03-01 12:10"),
        ("1h30m", "03-01 13:30"),
        ("1.5 Hours", "03-01 13:30"),
        ("6", "03-01 18:00"),
        ("11:30", "03-01 23:30"),
        ("06:00", "03-02 06:00"),
        ("12", "03-02 12:00"),
        ("12am", "03-02 00:00"),
        ("6:30 pm", "03-01 18:30"),
        ("evening", "03-01 19:00"),
        ("tomorrow 7", "03-02 07:00"),
        ("tomorrow morning", "03-02 07:00"),
        ("monday 9am", "03-08 09:00"),
        ("monday 9pm", "03-01 21:00"),
        ("today 9am", "03-01 09:00"),
        ("2027-04-01 08:00", "04-01 08:00"),
    ],
)
def test_a_time_is_read(wall, text, expected):
    assert f"{datetime.fromtimestamp(dates.moment(text, wall.now)):%m-%d %H:%M}" == expected


@pytest.mark.parametrize("text", ["soon", "25:00", "13pm", "5 ms", "400 days", "2027-13-01", "-5m"])
def test_what_is_no_time_is_named(wall, text):
    with pytest.raises(BadInputError, match=text):
        dates.moment(text, wall.now)


@given(st.lists(st.sampled_from([*"0129:.-+ TZ", "am", "min", "2027", "today ", "٣"])).map("".join))
def test_no_text_crashes_the_reader(text):
    with suppress(BadInputError):
        assert abs(dates.moment(text, 1.8e9) - 1.8e9) <= dates.FURTHEST
    with suppress(BadInputError):
        assert next(dates.turns("weekday", text, 1.8e9)) > 1.8e9
