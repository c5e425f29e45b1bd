"""The moves that the referee has entered, kept with their evidence so that they can be revised."""

from collections.abc import Iterator

from companion.engine.entries import Entry
from companion.games.rumble.referee.confidence import INFERRED
from companion.games.rumble.referee.moves import MOVES, MoveHypothesis
from companion.games.rumble.referee.round_log import RoundLog
from companion.games.rumble.referee.tracks import RumbleTracks
from companion.games.rumble.rules.board import Space
from companion.games.rumble.rules.plays import MarkerSeen, Turn
from companion.referee.confidence import PLAINLY_SEEN
from companion.referee.reconciler import MOMENT_S


class MoveLog:
    """Writes moves, and marks the tracks that they explain. Each move is its own key in the log."""

    def __init__(self, tracks: RumbleTracks, log: RoundLog) -> None:
        self._tracks, self._log = tracks, log
        self.moves: list[MoveHypothesis] = []
        self.emptied_at: dict[Space, float] = {}  # when each card that they took was seen to go

    def last_of(self, player: int) -> MoveHypothesis | None:
        """A player's latest move, if the marker stands at its end and it can still be revised."""
        own = next((move for move in reversed(self.moves) if move.player == player), None)
        stands = own and own.to == self._log.state.markers[player]
        return own if stands and self._log.revisable(own) else None

    def latest(self) -> MoveHypothesis | None:
        """The last play of all, if it is a move that can still be revised."""
        plays = self._log.events("move", "pass", "turn", "marker", "knock")
        move = self.moves[-1] if self.moves and plays else None
        last = move and self._log.reconciler.event_id(move) == plays[-1].id
        return move if last and self._log.revisable(move) else None

    def asked_about(self, move: MoveHypothesis) -> bool:
        """Whether the players have an open question about a move."""
        own = self._log.reconciler.event_id(move)
        return any(event.id == own and event.question for event in self._log.events("move"))

    def add(self, move: MoveHypothesis) -> Iterator[Entry]:
        """Enter a move after every other play."""
        tracks = self._tracks
        move.t = max(move.t, self._log.last_play() + 2 * MOMENT_S)
        self.moves.append(move)
        if move.throw:
            move.throw.used = True
        if move.marker:
            move.marker.explained = True
            tracks.learn_seat(move.player, tracks.grid.places[move.to], move.marker.first)
        for marker in tracks.markers.arrivals(self._log.state.markers):
            marker.explained |= marker.first < move.t - MOVES.late_die_s
        yield from self.write(move)

    def write(self, move: MoveHypothesis) -> Iterator[Entry]:
        """Bring a move's entry up to date."""
        if move.took:
            self.emptied_at[move.took] = self._tracks.spaces[move.took].since
        place = self._tracks.fractions(move.to)
        yield from self._log.write(move, move.t, move.play, move.confidence, place)

    def give_turn(self, move: MoveHypothesis, confidence: float = PLAINLY_SEEN) -> Iterator[Entry]:
        """Ahead of a move, enter that it was its player's turn."""
        yield from self._log.write((move, "turn"), move.t, Turn(move.player), confidence)

    def place_at_origin(self, move: MoveHypothesis) -> Iterator[Entry]:
        """Ahead of a move, enter that its marker stood at its origin."""
        seen = MarkerSeen(move.player, move.origin)
        yield from self._log.write((move, "from"), move.t, seen, INFERRED)

    def retract(self, move: MoveHypothesis) -> Iterator[Entry]:
        """Remove a move, and whatever was entered to lead up to it."""
        self.moves.remove(move)
        if move.throw:
            move.throw.used = False
        for key in ((move, "turn"), (move, "from"), move):
            yield from self._log.erase(key)

    def free_undone_throw(self) -> None:
        """After a tap: if the last move no longer counts, its throw may be used again."""
        counted = {event.id for event in self._log.events("move")}
        for move in self.moves[-1:]:
            if move.throw and self._log.reconciler.event_id(move) not in counted:
                move.throw.used = False
