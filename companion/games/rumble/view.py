"""The Rummy Rumble table, as screens are told it."""

from typing import Any

from companion.engine.secrecy import Secrecy
from companion.games.rumble.rules.board import ROLLS, Board
from companion.games.rumble.rules.match import Rumble

Json = dict[str, Any]


def board_view(board: Board) -> Json:
    return {
        "name": board.name,
        "spaces": sorted(board.spaces),
        "red": sorted(board.red),
        "go_again": board.go_again,
        "starts": board.starts,
    }


def table_view(match: Rumble, secrecy: Secrecy) -> Json:
    table: Json = {"board": board_view(match.board), "to_deal": sorted(match.unread_board())}
    if not (now := match.running):
        return table
    return table | {
        "cards": [{"at": at, "card": card} for at, card in sorted(now.cards.items())],
        "markers": now.markers.copy(),
        "turn": now.turn,
        "turns": now.turns,
        "again": now.again,
        "mover": now.mover,
        "askable": now.askable(),
        "knocker": now.knocker,
        "shown": sorted(now.shown),
        "refusal": now.refusal,
        "held": [len(hand) for hand in now.hands],
        "hands": [
            None if secrecy.concealed and seat not in now.shown else hand.copy()
            for seat, hand in enumerate(now.hands)
        ],
        "landings": [
            {roll: sorted(match.landings(now, seat, roll)) for roll in ROLLS}
            for seat in match.seats
        ],
    }
