import random
from calendar import monthrange
from datetime import date, timedelta

import numpy as np
import pyarrow as pa
import pytest

from topoi.corpus import PAGES, days
from topoi.errors import TopoiError
from topoi.steps import STEPS, suited
from topoi.table_sieve import TableSieve


def sieve_of(dates):
    rows = [dict(zip(("year", "month", "day"), each, strict=False), metadata=[]) for each in dates]
    table = pa.Table.from_pylist(rows, PAGES)
    return TableSieve(table), days(table).to_numpy().astype(float)


def some_day(rng):
    """Often the end of a month or a year, where ranges go wrong."""
    year, month = rng.randint(1899, 1901), rng.choice([1, 2, 3, 7, 12])
    last = monthrange(year, month)[1]
    return date(year, month, rng.choice([1, last, rng.randint(1, last)]))


def some_dates(rng):
    return [some_day(rng).timetuple()[: rng.choice([0, 1, 2, 3, 3, 3])] for _ in range(300)]


def ends(parts):
    year, month = parts[0], parts[1] if len(parts) > 1 else 12
    return date(*[*parts, 1, 1][:3]), date(year, month, [*parts[2:], monthrange(year, month)[1]][0])


def test_a_range_of_days_has_the_dates_that_lie_wholly_within_it():
    rng = random.Random(1)
    dates = some_dates(rng)
    sieve, _ = sieve_of(dates)
    for _ in range(300):
        first, last = sorted([some_day(rng), some_day(rng)])
        wanted = [bool(each) and first <= ends(each)[0] and ends(each)[1] <= last for each in dates]
        assert sieve.passing([f"day:{first}..{last}"]).tolist() == wanted
        assert (sieve.passing([f"day:{first}.."]) & sieve.passing([f"day:..{last}"])).tolist() == wanted


@pytest.mark.parametrize("unit", STEPS)
def test_the_filter_of_a_step_has_the_dates_of_its_bin(unit):
    sieve, numbers = sieve_of([*some_dates(random.Random(2)), (1900, 2, 29), (1900, 2, 28), (1904, 2, 29)])
    steps = STEPS[unit].of(numbers)
    for step in range(int(np.nanmin(steps)), int(np.nanmax(steps)) + 1):
        assert np.array_equal(sieve.passing([f"{unit}:{STEPS[unit].when(step)}"]), steps == step)
    assert np.array_equal(sieve.passing([f"{unit}:"]), np.isnan(steps))


def test_a_week_runs_from_monday_to_sunday():
    sieve, numbers = sieve_of([(1918, 10, day) for day in (13, 14, 20, 21)])
    assert sieve.passing(["week:1918-10-15"]).tolist() == [False, True, True, False]
    assert STEPS["week"].when(int(STEPS["week"].of(numbers)[2])) == "1918-10-14"
    assert sieve.fields.describe(["week:1918-10-15"]) == "1918-10-14 – 1918-10-20"
    assert sieve.passing(["week:..9999-12-31", "+week:1.."]).all()


@pytest.mark.parametrize("text", ["day:1918-13", "day:1918-02-30", "week:soon", "month:1919..1918", "day:0"])
def test_what_is_no_date_is_refused(text):
    with pytest.raises(TopoiError, match="date"):
        sieve_of([(1918,)])[0].passing([text])


def every(step, count):
    return [(date(1918, 1, 1) + timedelta(step * i)).timetuple()[:3] for i in range(count)]


@pytest.mark.parametrize(
    ("dates", "unit"),
    [
        (every(1, 60), "day"),
        (every(7, 10), "week"),
        (every(1, 365), "week"),
        (every(1, 1500), "month"),
        (every(31, 12), "month"),
        (every(366, 4), "year"),
        (every(1, 4000), "year"),
        (every(1, 1), "year"),
        ([(1200,), (1900,)], "decade"),
        (every(1, 60) + [(1918,)] * 20, "day"),
        (every(1, 60) + [(1918,)] * 80, "year"),
        (every(1, 1500) + [(1918,)] * 500, "year"),
        ([()], "year"),
    ],
)
def test_the_step_suits_the_span_and_the_dates(dates, unit):
    assert suited(sieve_of(dates)[1], np.ones(len(dates))) == unit


@pytest.mark.parametrize("unit", STEPS)
def test_steps_run_through_the_turn_of_the_era_without_a_year_0(unit):
    sieve, numbers = sieve_of([(-2, 3, 15), (-1,), (-1, 2, 29), (-1, 12, 31), (1, 1, 1), (1, 6), (2, 1, 1)])
    steps = STEPS[unit].of(numbers)
    assert steps[4] - steps[3] == 1
    for step in np.unique(steps[~np.isnan(steps)]).astype(int).tolist():
        assert np.array_equal(sieve.passing([f"{unit}:{STEPS[unit].when(step)}"]), steps == step)


def test_times_before_the_era_in_words():
    describe = sieve_of([(-44,)])[0].fields.describe
    assert describe(["year:-49..-44"]) == "49 BC–44 BC"
    assert describe(["year:-27..14"]) == "27 BC–AD 14"
    assert describe(["decade:-50"]) == "50 BC–41 BC"
    assert describe(["day:-44-03-15.."]) == "from 44-03-15 BC"
