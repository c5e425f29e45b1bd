"""A refereed game of Ruckus as the JSON that `railbird watch` prints."""

from typing import Any

from companion.engine.game import Game
from companion.referee.report import latest_scores, open_questions, reported_events

RUCKUS_FACTS = dict.fromkeys(("deal", "set", "build", "steal", "out"), ("from", "design", "size"))


def ruckus_report(game: Game) -> dict[str, Any]:
    """Every play and open question, and the scores of the last round with their ranges."""
    result = game.match.latest()
    ranges = result.ranges if result else [(0, 0) for _ in game.setup.seats]
    return {
        "events": reported_events(game, RUCKUS_FACTS),
        "questions": open_questions(game),
        **latest_scores(game),
        "ranges": [list(span) for span in ranges],
    }
