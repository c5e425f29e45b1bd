import random
from functools import cache
from itertools import combinations

import pytest

from companion.engine.cards import RANKS, SUITS, WILD, rank_of
from companion.games.rumble.rules.deck import DECK, points
from companion.games.rumble.rules.melds import best_melding, best_melding_of, complete_hand


def is_meld(cards, ace_high):
    """The rulebook's definition, with no cleverness."""
    plain = [card for card in cards if card != WILD]
    ranks = [rank_of(card) for card in plain]
    if len(cards) < 3:
        return False
    if len(set(ranks)) == 1 and len(cards) <= 4:
        return True
    readings = [ranks, [14 if rank == 1 else rank for rank in ranks]] if ace_high else [ranks]
    one_suit = len({card[-1] for card in plain}) == 1
    return one_suit and any(max(each) - min(each) < len(cards) for each in readings)


def meldable(hand, ace_high):
    """Every choice of places in the hand whose cards split wholly into melds."""
    places = range(len(hand))
    melds = [
        frozenset(group)
        for size in range(3, len(hand) + 1)
        for group in combinations(places, size)
        if is_meld([hand[place] for place in group], ace_high)
    ]

    @cache
    def grown(used):
        return {used}.union(*(grown(used | meld) for meld in melds if not used & meld))

    return grown(frozenset())


def crowded_hand(dice):
    """Cards from a few neighbouring ranks, around the ace too, so that melds compete."""
    low = dice.randrange(13)
    ranks = [RANKS[(low + step) % 13] for step in range(dice.randint(4, 7))]
    pool = [rank + suit for rank in ranks for suit in dice.sample(SUITS, dice.randint(2, 4))]
    return dice.sample(pool, min(len(pool), dice.randint(3, 9))) + [WILD] * dice.randrange(3)


def assert_sound(melding, hand, ace_high):
    laid = [card for meld in melding.melds for card in meld.cards]
    assert sorted([*laid, *melding.extra, *melding.spare]) == sorted(hand)
    for meld in melding.melds:
        assert is_meld(meld.cards, ace_high)
        assert is_meld(meld.means, ace_high)


def test_the_solver_agrees_with_brute_force():
    dice = random.Random(2)
    for _ in range(300):
        hand, high, wild = crowded_hand(dice), dice.random() < 0.5, dice.choice([0, 10, 25])
        size = dice.choice([7, 10])
        left = {
            used: sorted(points(card, wild) for at, card in enumerate(hand) if at not in used)
            for used in meldable(hand, high)
        }
        best = best_melding(hand, ace_high=high, wild_points=wild)
        assert best.points == min(map(sum, left.values())), hand
        few = best_melding_of(size, hand, ace_high=high, wild_points=wild)
        assert few.points == min(
            sum(costs[: size - len(used)]) for used, costs in left.items() if len(used) <= size
        ), hand
        complete = complete_hand(size, hand, ace_high=high)
        assert bool(complete) == any(len(used) == size for used in left), hand
        for melding in filter(None, (best, few, complete)):
            assert_sound(melding, hand, high)


def test_a_big_hand_built_from_melds_has_nothing_extra():
    dice = random.Random(3)
    for _ in range(40):
        hand = []
        while len(hand) < 30:
            rank, suit = dice.randrange(11), dice.choice(SUITS)
            run = [each + suit for each in RANKS[rank : rank + dice.randint(3, 4)]]
            meld = dice.choice([run, [RANKS[rank + 2] + each for each in dice.sample(SUITS, 3)]])
            hand += [] if set(meld) & set(hand) else meld
        for place in dice.sample(range(len(hand)), 2):
            hand[place] = WILD
        melding = best_melding(hand)
        assert melding.points == 0
        assert_sound(melding, hand, ace_high=False)


def test_even_the_whole_deck_gets_an_answer():
    assert_sound(melding := best_melding(DECK), DECK, ace_high=False)
    assert melding.extra == ()


@pytest.mark.parametrize(
    ("hand", "ace_high", "left"),
    [
        ("AS 2S 3S", False, 0),
        ("QS KS AS", False, 21),
        ("QS KS AS", True, 0),
        ("KS AS 2S", True, 13),
    ],
)
def test_an_ace_is_low_unless_switched_and_never_wraps(hand, ace_high, left):
    assert best_melding(hand.split(), ace_high=ace_high).points == left


def test_a_long_run_is_shown_whole_with_its_wild_in_place():
    (run,) = best_melding(["9H", "3H", "4H", WILD, "6H", "7H", "8H"]).melds
    assert run.cards == ("3H", "4H", WILD, "6H", "7H", "8H", "9H")
    assert run.means[2] == "5H"
