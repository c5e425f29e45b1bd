"""Reads and writes the part of the log that belongs to one round: one deal, played to its score."""

import math
from collections.abc import Hashable, Iterator

from companion.engine.entries import Entry
from companion.engine.game import Event, Game
from companion.engine.plays import Play
from companion.games.rumble.rules.board import Space
from companion.games.rumble.rules.match import Rumble
from companion.games.rumble.rules.plays import Layout
from companion.games.rumble.rules.round import RumbleRound
from companion.referee.confidence import PLAINLY_SEEN
from companion.referee.reconciler import Proposal, Reconciler
from vision.observation import Point


def rumble_match(game: Game) -> Rumble:
    assert isinstance(game.match, Rumble)
    return game.match


def dealt_cards(game: Game, number: int) -> dict[Space, str]:
    """The board of round `number`, as it was dealt."""
    for event in game.events:
        if event.round == number and event.counts and isinstance(deal := event.entry.play, Layout):
            if not deal.rows:
                return rumble_match(game).unread_board()
            rows = enumerate(deal.rows)
            return {(r, c): card for r, row in rows for c, card in enumerate(row) if card}
    return {}


class RoundLog:
    """Round `number` of a game. Each play is written under a key, by which it can be revised."""

    def __init__(self, game: Game, number: int) -> None:
        self.game, self.number, self.setup = game, number, rumble_match(game).setup
        self.reconciler = Reconciler(game)
        self._keys: set[Hashable] = set()

    @property
    def dealt(self) -> bool:
        """Whether this round's deal is in the log."""
        return self.game.match.round_number == self.number

    @property
    def state(self) -> RumbleRound:
        """The latest round, as the rules have it now."""
        state = rumble_match(self.game).round
        assert state
        return state

    def events(self, *kinds: str) -> list[Event]:
        """The plays of some kinds that count in this round."""
        events = (event for event in self.game.events if event.round == self.number)
        return [event for event in events if event.counts and event.kind in kinds]

    def last_play(self) -> float:
        """The time of the latest move or pass."""
        return max((event.entry.t for event in self.events("move", "pass")), default=-math.inf)

    def revisable(self, key: Hashable) -> bool:
        """Whether a play has been written under a key, and no person has touched it."""
        return key in self._keys and not self.reconciler.closed(key)

    def write(
        self,
        key: Hashable,
        t: float,
        play: Play,
        confidence: float = PLAINLY_SEEN,
        place: Point | None = None,
    ) -> Iterator[Entry]:
        """Write a play, or revise the one with its key. `place` is in fractions of the picture."""
        self._keys.add(key)
        proposal = Proposal(key, t, t, play, confidence, place)
        yield from self.reconciler.write(proposal, self.game, self.number)

    def erase(self, key: Hashable) -> Iterator[Entry]:
        self._keys.discard(key)
        yield from self.reconciler.keep_only(self._keys, self.game)
