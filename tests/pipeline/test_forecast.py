"""The estimate of a build's time, on a simulated clock."""

import re

import numpy as np
import pytest

from topoi.model_settings import ModelSettings
from topoi.settings import Settings
from topoi_pipeline.forecast import Forecast, costs, spoken

SETTINGS = Settings(language="en", sources=["pages"])


def simulated(planned, seconds, **options):
    """Each line that is said, with the time left: as estimated, and as it was."""
    now, told = 0.0, []
    forecast = Forecast(lambda line: told.append((line, forecast.left(), now)), lambda: now, **options)
    forecast.begin("read")
    for step, length in seconds.items():
        forecast.begin(step)
        # Only the second step finds the corpus's size.
        forecast.costs = planned
        for fraction in np.linspace(0, 1, 101):
            now += length / 100 * bool(fraction)
            forecast.advance(fraction)
    return [(line, left, now - then) for line, left, then in told]


@pytest.mark.parametrize("pace", [0.5, 1, 4])
def test_it_holds_on_a_slower_or_quicker_machine_whose_steps_vary(pace):
    planned, random = costs(SETTINGS, 50_000_000, 200_000, 2, ()), np.random.default_rng(1)
    told = simulated(
        planned, {step: pace * cost * random.uniform(0.85, 1.15) for step, cost in planned.items()}
    )
    estimated = [(left, true) for _line, left, true in told if left is not None and true > 5]
    assert len(estimated) > 8 and all(0.6 < left / true < 1.6 for left, true in estimated)
    assert told[0][0] == "Step 1: read" and re.fullmatch(
        r"Step 3 of 10: count nouns; about \d+ minutes left", next(line for line, left, _ in told if left)
    )


def test_a_training_that_is_slower_than_foreseen_corrects_it():
    planned = costs(SETTINGS, 50_000_000, 200_000, 2, ())
    told = simulated(planned, {step: cost * (3 if "train" in step else 1) for step, cost in planned.items()})
    _first, *later = [left / true for line, left, true in told if "train nouns" in line]
    assert later and all(0.75 < ratio < 1.3 for ratio in later)


def test_results_from_the_cache_do_not_pass_for_speed():
    planned = costs(SETTINGS, 50_000_000, 200_000, 2, ())
    told = simulated(planned, planned | {"train nouns": 0.1}, at_most=True)
    line, left, true = next(each for each in told if "count entities" in each[0])
    assert "at most about" in line and left == pytest.approx(true)


def test_nothing_is_promised_before_a_model_that_runs_until_it_converges():
    settings = SETTINGS.model_copy(update={"models": {"nouns": ModelSettings(algorithm="nmf")}})
    planned = costs(settings, 1_000_000, 3000, 2, ())
    told = simulated(planned, dict.fromkeys(planned, 5))
    assert ["left" in line for line, *_ in told] == [False] * 4 + [True] * 2


def test_times_are_rounded():
    said = {
        3: "10 seconds",
        44: "40 seconds",
        55: "1 minute",
        400: "7 minutes",
        2000: "35 minutes",
        9000: "2.5 hours",
    }
    assert {seconds: spoken(seconds) for seconds in said} == said
