"""A refereed game as the JSON that `railbird watch` prints."""

from typing import Any

from companion.engine.game import Game

RUCKUS_PLAYS = ("deal", "set", "build", "steal", "out")
MORE_LIKELY_THAN_NOT = 0.5  # less likely plays are in the log only to keep a score's range honest


def ruckus_report(game: Game) -> dict[str, Any]:
    """Every play and open question, and the scores of the last round."""
    events = [
        {"t": event.entry.t, "kind": event.kind, "player": event.player}
        | {fact: event.facts.get(fact) for fact in ("from", "design", "size")}
        | {"foul": event.foul}
        for event in game.events
        if event.kind in RUCKUS_PLAYS
        and (event.counts or event.foul)
        and event.entry.confidence >= MORE_LIKELY_THAN_NOT
    ]
    questions = [
        {"t": event.entry.t, "player": event.player, "about": event.question, "text": event.why}
        for event in game.events
        if event.question
    ]
    nothing = [0] * len(game.setup.players)
    result = game.match.latest()
    return {
        "events": events,
        "questions": questions,
        "scores": list(result.scores) if result else nothing,
        "sure": bool(result and result.over and result.sure),
        "ranges": [list(span) for span in result.ranges] if result else [[0, 0] for _ in nothing],
    }
