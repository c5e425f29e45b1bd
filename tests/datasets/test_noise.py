"""`--noise N` makes the observation benchmarks' misreadings N times as likely."""

from dataclasses import asdict, replace
from itertools import islice

import pytest
from click.testing import CliRunner

from datasets.ruckus import benchmark as ruckus_benchmark
from datasets.ruckus import bots
from datasets.ruckus.observer import RuckusFaults, RuckusObserver
from datasets.ruckus.style import RuckusStyle
from datasets.rumble import acting
from datasets.rumble import benchmark as rumble_benchmark
from datasets.rumble.observer import RumbleFaults, RumbleObserver
from datasets.rumble.style import RumbleStyle

SHORT_GAMES = [(ruckus_benchmark, "8"), (rumble_benchmark, "3")]


@pytest.mark.parametrize("faults", [RuckusFaults(), RumbleFaults()])
def test_every_chance_is_multiplied_up_to_certainty_and_jitter_is_not(faults):
    tripled = {name: min(1, 3 * chance) for name, chance in asdict(faults).items()}
    assert asdict(faults.times(3)) == tripled | {"jitter": faults.jitter}
    assert faults.times(3).head_unnoticed == 1
    assert faults.times(1) == faults
    assert faults.times(0) == replace(faults.flawless(), jitter=faults.jitter)


def test_more_piles_are_miscounted_for_as_long_as_they_lie():
    timeline = bots.play(0, RuckusStyle())
    lasting = replace(RuckusFaults.flawless(), always_doubled=RuckusFaults.always_doubled)

    def cards_seen(noise):
        return [len(seen.things) for seen in RuckusObserver(timeline, lasting.times(noise))]

    assert sum(cards_seen(200)) > 1.1 * sum(cards_seen(1))


def test_more_cards_show_a_die_for_as_long_as_they_lie():
    timeline = acting.play(3, RumbleStyle())
    lasting = replace(RumbleFaults.flawless(), phantom_die=RumbleFaults.phantom_die)

    def dice_seen(noise):
        observer = RumbleObserver(timeline, lasting.times(noise))
        return [len(seen.all("die")) for seen in islice(observer, 5, 12)]

    assert min(dice_seen(20)) > max(dice_seen(1)) + 5


@pytest.mark.parametrize(("benchmark", "seed"), SHORT_GAMES)
def test_noise_1_is_the_usual_game_and_more_is_refereed_worse(benchmark, seed):
    def said(*options):
        done = CliRunner().invoke(benchmark.main, ["--games", "1", "--seed", seed, *options])
        assert done.exit_code == 0, done.exception
        return done.output

    def plays_right(output):
        return int(output.splitlines()[-1].removeprefix("plays ").split("/")[0])

    usual = said("--verbose")
    assert said("--verbose", "--noise", "1") == usual
    assert plays_right(said("--noise", "20")) < plays_right(usual)


@pytest.mark.parametrize("benchmark", [ruckus_benchmark, rumble_benchmark])
@pytest.mark.parametrize("noise", ["-1", "nan", "inf", "loud"])
def test_a_noise_that_is_no_multiplier_gets_a_sentence(benchmark, noise):
    done = CliRunner().invoke(benchmark.main, ["--noise", noise])
    assert done.exit_code == 2
    assert done.output.splitlines()[-1].startswith("Error: Invalid value for '--noise': ")
