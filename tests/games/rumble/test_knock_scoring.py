import json
from pathlib import Path

import pytest

from companion.engine.errors import Refusal
from companion.games.rumble.rules.matchup import Scoring, score_matchup

CASES = Path(__file__).with_name("matchups.jsonl")
FIVE = "7H 8H 9H KS KD KC 5C"
NINE = "2S 3S 4S QS QD QC 9C"


def score(*hands, sizes=7, **switches):
    names = ["Ann", "Bo", "Cy", "Di", "Ed"][: len(hands)]
    return score_matchup([hand.split() for hand in hands], 0, sizes, names, Scoring(**switches))


def test_every_brute_forced_matchup():
    cases = [json.loads(line) for line in CASES.read_text().splitlines()]
    assert len(cases) == 206
    for case in cases:
        result = score_matchup(case["hands"], case["knocker"], case["size"])
        said = [result.outcome, list(result.deadwood), list(result.scores)]
        assert said == [case["outcome"], case["deadwood"], case["scores"]], case


def test_the_arithmetic_is_spelled_out():
    result = score(FIVE, NINE, "JS JD JC 6S 6D 6C AH 2H", "10S")
    assert result.headline == "Ann knocks and is undercut by Cy."
    assert result.working[2:] == (
        "Cy has A♥ and 2♥ extra: 1 + 2 = 3 points.",
        "Di has 10♠ extra: 10 points.",
        "Ann gets 9 - 5 = 4 from Bo.",
        "Cy undercuts Ann, 3 against 5, and gets 25.",
        "Di holds 1 card, short of 7, and takes no part.",
    )


@pytest.mark.parametrize(
    ("hands", "reason"),
    [
        (["7H 8H 9H", NINE], "it takes 7 cards, and Ann holds 3"),
        ([FIVE, "2S"], "nobody else holds enough cards"),
        ([FIVE + " 6D", NINE], "come to 11 points"),
    ],
)
def test_a_refused_knock_says_why(hands, reason):
    result = score(*hands)
    assert (result.outcome, result.scores) == ("refused", (0, 0))
    assert reason in result.headline


def test_three_melds_of_three_knock_with_nothing_and_the_working_says_why():
    result = score("7H 8H 9H KS KD KC AS AD AC", NINE)
    assert (result.outcome, result.scores) == ("knock", (9, 0))
    assert any("exactly 7 cards" in line for line in result.working)


def test_each_player_has_their_own_hand_size():
    assert score(FIVE, NINE, sizes=[7, 10]).outcome == "refused"
    assert score(FIVE, NINE, "JS JD JC 6S 6D 6C AH", sizes=[7, 7, 10]).scores == (4, 0, 0)


def test_a_tie_is_nothing_either_way_unless_it_undercuts():
    tied = "2S 3S 4S QS QD QC 5D"
    assert score(FIVE, tied).scores == (0, 0)
    assert score(FIVE, tied, tie_undercuts=True).scores == (0, 25)


def test_the_value_of_a_wild_is_a_switch():
    assert score(FIVE, "JOKER 2C").deadwood[1] == 12
    assert score(FIVE, "JOKER 2C", wild_points=25).deadwood[1] == 27


def test_ace_high_is_a_switch():
    hand = "JH QH KH AH 5S 5D 5C"
    assert score(hand, NINE).outcome == "knock"
    assert score(hand, NINE, ace_high=True).outcome == "complete"


def test_counting_only_the_best_cards_is_a_switch():
    result = score(FIVE + " JD", NINE, best_cards_only=True)
    assert result.scores == (4, 0)
    assert result.hands[0].melding.spare == ("JD",)


@pytest.mark.parametrize(
    ("hands", "sizes", "reason"),
    [
        ([FIVE, NINE], 8, "7 or 10 cards, not 8"),
        ([FIVE, NINE], [7, 7, 10], "3 hand sizes for 2 hands"),
        (["AS", "2S", "3S", "4S", "5S"], 7, "not 5"),
        ([FIVE, FIVE], 7, "Ann and Bo both have 7H"),
    ],
)
def test_an_impossible_table_gets_a_sentence_and_no_score(hands, sizes, reason):
    with pytest.raises(Refusal, match=reason):
        score(*hands, sizes=sizes)
