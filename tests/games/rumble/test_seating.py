"""Cards laid down for a match-up are sorted into the right hands."""

import pytest

from companion.games.rumble.seating import seatings
from datasets.scenes.still_life import StillLife
from vision.observation import Observation, Thing

ONE, TWO = ["7H 8H 9H", "2C 2D 2S", "3S"], ["KS QS JS", "4D 4C", "9C", "AD"]
THREE, FOUR = ["5C 6C 7C 8C", "10D 10S 10H"], ["AS AH AC", "5D 6D 7D", "KH"]


class Sketch(StillLife):
    """Notes where the cards go, and draws nothing."""

    def __init__(self, *hands):
        super().__init__(card_length=150)
        self.things = []
        self.stage.card = self._note
        for hand in hands:
            self.hand(*hand)

    def _note(self, face, place, height):
        outline = tuple(map(tuple, (place.corners * self.stage.view[0, 0] + (960, 540)).tolist()))
        self.things.append(Thing("card", outline, {face.name: 1.0}, outline))

    def sorted(self, players=None):
        choices = seatings(Observation(0, (1920, 1080), 150, tuple(self.things)))
        hands = next((hands for hands in choices if players in (None, len(hands))), [])
        return [(hand.seat, {card.name for card in hand.cards}) for hand in hands]


def cards(melds):
    return set(" ".join(melds).split())


@pytest.mark.parametrize("players", [None, 4])
def test_four_hands_go_clockwise_from_the_bottom(players):
    hands = [(ONE, "bottom"), (TWO, "left"), (THREE, "top"), (FOUR, "right")]
    assert Sketch(*reversed(hands)).sorted(players=players) == [
        (seat, cards(m)) for m, seat in hands
    ]


def test_a_meld_beside_a_neighbours_goes_by_the_way_that_it_faces():
    table = Sketch((ONE, "bottom", 4.7), (TWO, "right", -1.6))
    assert [hand for _, hand in table.sorted()] == [cards(ONE), cards(TWO)]


def test_two_players_on_one_side_with_no_wider_gap_between_them_go_by_the_count():
    table = Sketch((ONE + FOUR, "bottom"))
    assert [hand for _, hand in table.sorted(players=2)] == [cards(FOUR), cards(ONE)]


def test_one_hand_in_many_parts_is_one_hand():
    assert Sketch((" ".join(ONE).split(), "bottom")).sorted() == [("bottom", cards(ONE))]


def test_an_empty_table_has_no_hands():
    assert Sketch().sorted(players=3) == []
