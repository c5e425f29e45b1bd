"""A refereed game of Rummy Rumble as the JSON that `railbird watch` prints."""

from typing import Any

from companion.engine.game import Event, Game
from companion.games.rumble.referee.record import dealt_cards, rules_of
from companion.referee.report import MORE_LIKELY_THAN_NOT

FACTS = {
    "deal": (),
    "move": ("roll", "roll_seen", "to", "card"),
    "pass": ("from", "card"),
    "knock": (),
    "show": ("cards",),
}


def _told(event: Event) -> dict[str, Any]:
    facts = {name: event.facts.get(name) for name in FACTS[event.kind]}
    facts |= {name: list(value) for name, value in facts.items() if isinstance(value, tuple)}
    return {
        "t": event.entry.t,
        "kind": event.kind,
        "player": event.player,
        **facts,
        "foul": event.foul,
    }


def rumble_report(game: Game) -> dict[str, Any]:
    """Every play and open question, with the board, hands and scores of the last game."""
    rules = rules_of(game)
    board, now, result = rules.board, rules.round, rules.latest()
    dealt = dealt_cards(game, rules.round_number)
    rows = [
        [dealt.get((row, column)) for column in range(board.columns)] for row in range(board.rows)
    ]
    return {
        "board": rows if dealt else None,
        "events": [
            _told(event)
            for event in game.events
            if event.kind in FACTS
            and (event.counts or event.foul)
            and event.entry.confidence >= MORE_LIKELY_THAN_NOT
        ],
        "questions": [
            {"t": event.entry.t, "player": event.player, "about": event.question, "text": event.why}
            for event in game.events
            if event.question
        ],
        "hands": [list(hand) for hand in now.hands] if now else None,
        "scores": list(result.scores) if result else [0 for _ in rules.seats],
        "sure": bool(result and result.over and result.sure),
    }
