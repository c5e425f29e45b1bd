"""One game's part of the log: what it says, and the referee's pen for it."""

from collections.abc import Hashable, Iterator

from companion.engine.entries import Entry
from companion.engine.game import Event, Game
from companion.engine.plays import Play
from companion.games.rumble.rules.board import Space
from companion.games.rumble.rules.match import Rumble
from companion.games.rumble.rules.plays import Layout
from companion.games.rumble.rules.round import RumbleRound
from companion.referee.reconciler import Line, Reconciler
from vision.observation import Point

# A foul in a play that is not SURE is only asked about; a GUESS is left out of the report.
SURE, DOUBTFUL, GUESS = 0.98, 0.7, 0.3


def rules_of(game: Game) -> Rumble:
    assert isinstance(game.match, Rumble)
    return game.match


def dealt_cards(game: Game, number: int) -> dict[Space, str]:
    """The board of one game of the match, as it was dealt."""
    for event in game.events:
        if event.round == number and event.counts and isinstance(deal := event.entry.play, Layout):
            if not deal.rows:
                return rules_of(game).unread_board()
            rows = enumerate(deal.rows)
            return {(r, c): card for r, row in rows for c, card in enumerate(row) if card}
    return {}


class Record:
    def __init__(self, game: Game, number: int) -> None:
        self.game, self.number, self.setup = game, number, rules_of(game).setup
        self.reconciler = Reconciler(game)
        self._keys: set[Hashable] = set()

    @property
    def dealt(self) -> bool:
        return self.game.match.round_number == self.number

    @property
    def round(self) -> RumbleRound:
        now = rules_of(self.game).round
        assert now
        return now

    def events(self, *kinds: str) -> list[Event]:
        """The plays of some kinds that count in this game."""
        events = (event for event in self.game.events if event.round == self.number)
        return [event for event in events if event.counts and event.kind in kinds]

    def open(self, key: Hashable) -> bool:
        """Whether a line has been written, and no person has touched it."""
        return key in self._keys and not self.reconciler.closed(key)

    def write(
        self,
        key: Hashable,
        t: float,
        play: Play,
        confidence: float = SURE,
        place: Point | None = None,
    ) -> Iterator[Entry]:
        """Write a line, or revise the one with the same key."""
        self._keys.add(key)
        line = Line(key, t, t, play, confidence, place)
        yield from self.reconciler.write(line, self.game, self.number)

    def erase(self, key: Hashable) -> Iterator[Entry]:
        self._keys.discard(key)
        yield from self.reconciler.keep_only(self._keys, self.game)
