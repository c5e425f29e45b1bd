"""The confidence of entries that were not plainly seen, and of the plays that rest on them."""

from companion.engine.entries import Entry
from companion.engine.game import Event, Game
from companion.games.rumble.rules.plays import Move, Pass
from companion.referee.confidence import ASK_ONLY, ConfidenceCap
from companion.referee.reconciler import MOMENT_S

INFERRED = 0.7  # a foul in such a play is only asked about
GUESSED = 0.3  # such a play is also left out of the report


def rumble_confidence_cap() -> ConfidenceCap:
    return ConfidenceCap((Move, Pass), _rests_on_guess)


def _rests_on_guess(entry: Entry, events: list[Event], resumed: float | None, game: Game) -> bool:
    players = len(game.setup.players)
    if resumed is not None:
        # Until each marker has moved again, its place and the turn are only supposed.
        movers = {e.player for e in events if e.kind == "move" and resumed < e.entry.t < entry.t}
        if len(movers) < players:
            return True
    earlier = [event for event in events if event.entry.t < entry.t - MOMENT_S]
    play = entry.play
    assert isinstance(play, Move | Pass)
    involved = {play.player, play.giver} if isinstance(play, Pass) else {play.player}
    return _question_is_open(earlier, players) or not involved.isdisjoint(_unplaced(earlier))


def _question_is_open(events: list[Event], players: int) -> bool:
    """Whether the last move is being asked about, or a doubtful one in each player's last two."""
    recent = [event for event in events if event.kind == "move"][-2 * players :]
    doubted = any(event.question and event.entry.confidence < ASK_ONLY for event in recent)
    return doubted or any(event.question for event in recent[-1:])


def _unplaced(events: list[Event]) -> set[int | None]:
    """The players whose markers stand where a doubtful move left them."""
    unplaced: set[int | None] = set()
    for event in events:
        if event.kind == "move" and event.entry.confidence < ASK_ONLY and not event.verdict:
            unplaced.add(event.player)
        elif event.kind == "move" or (event.kind == "pass" and not event.topic):
            unplaced.discard(event.player)  # a fair ask shows where the asker stood
    return unplaced
