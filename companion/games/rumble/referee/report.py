"""A refereed game of Rummy Rumble as the JSON that `railbird watch` prints."""

from typing import Any

from companion.engine.game import Game
from companion.games.rumble.referee.round_log import dealt_cards, rumble_match
from companion.referee.report import latest_scores, open_questions, reported_events

RUMBLE_FACTS = {
    "deal": (),
    "move": ("roll", "roll_seen", "to", "card"),
    "pass": ("from", "card"),
    "knock": (),
    "show": ("cards",),
}


def rumble_report(game: Game) -> dict[str, Any]:
    """Every play and open question, with the board, hands and scores of the last game."""
    match = rumble_match(game)
    board, dealt = match.board, dealt_cards(game, match.round_number)
    rows = [
        [dealt.get((row, column)) for column in range(board.columns)] for row in range(board.rows)
    ]
    return {
        "board": rows if dealt else None,
        "events": reported_events(game, RUMBLE_FACTS),
        "questions": open_questions(game),
        "hands": [list(hand) for hand in match.round.hands] if match.round else None,
        **latest_scores(game),
    }
