"""The board needs no calibration."""

import math
from dataclasses import replace

import pytest
from rumble_table import BLUE, RED, Table

from companion.engine.plays import Undo
from companion.games.rumble.referee import RumbleReferee
from companion.games.rumble.referee.referee import FIND_BOARD, NAME_SPACES
from companion.games.rumble.rules.board import draw_board
from companion.games.rumble.rules.deck import DECK
from companion.games.rumble.rules.plays import Layout, SpaceSeen
from datasets.rumble.gestures import one
from datasets.rumble.observer import RumbleFaults
from datasets.rumble.style import shipped_board

RAGGED = draw_board(
    "Ragged",
    [
        "roooooooob",
        "oooooooooo",
        "oooo*ooooo",
        "ooooooo...",
        "oooooooooo",
        "yoooooooo.",
        "....ooooog",
    ],
)


def renaming(names):
    """Cards with the given names are reported with other likelihoods, or not at all."""

    def altered(seen):
        things = (replace(t, names=names.get(t.name, t.names)) for t in seen.things)
        return replace(seen, things=tuple(thing for thing in things if thing.names))

    return altered


@pytest.mark.parametrize(
    "style",
    [
        {},
        {"printed": False, "tilt": 0.04},
        {"turned": math.pi},
        {"turned": 0.5, "printed": False},
        {"board": shipped_board("corners"), "turned": math.pi / 2},
        {"board": shipped_board("corners"), "turned": -math.pi / 2, "tilt": -0.03},
        {"board": RAGGED, "turned": math.pi},
    ],
)
def test_the_dealt_cards_are_the_grid_however_the_board_lies(style):
    table = Table(**style).watch()
    assert table.read == table.board
    assert table.quiet


def test_a_beginners_deal_leaves_gaps():
    table = Table(held=DECK[:10], beginners=("red", "blue"), printed=False).watch()
    assert table.read == table.board
    assert len(table.read) == 44


def test_a_deal_in_view_is_entered_once_it_is_finished():
    table = Table(dealt_in_view=True).watch()
    assert table.read == table.board
    assert table.prompts[0] == FIND_BOARD and table.prompts[-1] is None
    assert [event.kind for event in table.game.events] == ["deal"]


def test_with_no_marker_seen_on_its_start_the_first_move_orients_the_board():
    table = Table(turned=math.pi, faults=replace(RumbleFaults.flawless(), marker_camouflaged=1))
    table.turn(RED, 3, (0, 2))
    assert table.watch().moves == [(RED, 3, (0, 2))]
    assert table.read == table.board and table.quiet


def test_dragged_corners_find_a_board_that_the_cards_do_not():
    found = Table().watch().referee.corners
    glare = renaming({card: {} for card in DECK[:12]})
    assert Table().watch(glare).report["board"] is None
    table = Table()
    table.referee = RumbleReferee(found)
    table.wait(1)
    table.watch(glare)
    assert table.read == {
        at: "?" if card in DECK[:12] else card for at, card in table.board.items()
    }


@pytest.mark.parametrize("printed", [True, False])
def test_a_bump_to_the_board_or_the_camera_is_followed(printed):
    table = Table(printed=printed, seed=4)
    table.turn(RED, 3, (0, 2))
    before = []
    table.then(lambda: before.extend(table.referee.corners))
    table.t = table.hands.bump(table.t + 0.5)
    table.turn(BLUE, 2, (1, 10))
    table.turn(RED, 4, (4, 2))
    assert table.watch().moves == [(RED, 3, (0, 2)), (BLUE, 2, (1, 10)), (RED, 4, (4, 2))]
    assert table.quiet
    assert max(map(math.dist, before, table.referee.corners)) > 0.005


def test_a_misread_card_is_put_right_by_the_rest_of_the_deck():
    table = Table().watch(renaming({"3H": {"8H": 0.7, "3H": 0.2}, "KS": {"?": 1.0}}))
    assert table.read == table.board and table.quiet


@pytest.mark.parametrize("deal", [{}, {"held": DECK[:10], "beginners": ("red", "blue")}])
def test_wild_cards_may_be_of_any_design(deal):
    table = Table(faults=replace(RumbleFaults.flawless(), wilds_unknown=1), **deal).watch()
    assert table.read == table.board


def test_doubtful_spaces_are_left_for_a_tap():
    table = Table({(0, 2): "3H", (4, 4): "KS"})
    table.wait(1)
    table.tap(SpaceSeen((0, 2), "3H"))
    table.turn(RED, 3, (0, 2))
    table.watch(renaming({"3H": {"?": 1.0}, "KS": {"?": 1.0}}))
    assert [at for at, card in table.read.items() if card == "?"] == [(0, 2), (4, 4)]
    assert NAME_SPACES in table.prompts
    assert table.now.hands[RED] == ["3H"]


def test_cards_outside_the_grid_are_not_board_cards():
    held = DECK[:10]
    table = Table(held=held, beginners=("red", "blue"), face_up=True)
    for n, card in enumerate(held):
        table.hands.add_to_row(n % 2, 0, card, by_hand=False)
    assert table.watch().read == table.board


def test_a_covered_centre_is_a_bad_setup():
    table = Table({(2, 5): "3H"})
    table.wait(3)
    assert table.watch().fouls == [(BLUE, "bad-setup")]


def test_go_again_read_as_a_wild_accuses_nobody():
    table = Table()
    table.hands.rest(0, one("JOKER"), table.hands.space((2, 5)))
    table.wait(3)
    assert table.watch().read == table.board and table.quiet


def test_a_card_dealt_twice_is_only_asked_about():
    table = Table({(0, 0): "3H", (1, 1): "4H"})
    table.hands.cards[1, 1].cards = one("3H")
    table.wait(2)
    assert [each["about"] for each in table.watch().report["questions"]] == ["bad-setup"]
    assert not table.accused


def test_a_deal_entered_by_a_tap_has_its_cards_filled_in():
    table = Table(turned=math.pi)
    table.t, t = 0, table.t
    table.tap(Layout())
    table.t = t
    table.turn(RED, 1, (0, 0))
    assert table.watch().now.hands[RED] == [table.board.pop((0, 0))]
    assert table.now.cards == table.board


def test_a_deal_that_was_undone_is_not_entered_again():
    table = Table()
    table.tap(Undo(), supersedes=(1,))
    table.wait(3)
    assert table.watch().now is None
