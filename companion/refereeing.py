"""Puts the camera's Ruckus referee to work on the game that is on the table."""

import threading
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import cast

from companion.keeper import Scorekeeper
from companion.referee.ruckus import RuckusReferee
from companion.rules.entries import Entry
from companion.rules.game import Game
from companion.rules.setup import RuckusSetup
from companion.store.placing import Placing, load_placing, save_placing
from companion.teaching import recognising
from vision.designs import Deck
from vision.eye import Eye
from vision.observation import Edge, Observation
from vision.pile_memory import PileMemory
from vision.video import Frame
from vision.watch import Watch

NO_DECK = "Teach Railbird your Ruckus deck, once, and the camera will keep the score."
OTHER_DECK = "This game was started with other designs: start a new one to use the taught deck."
SWITCHED_OFF = "The camera is not refereeing."


class Following:
    """One game's watch and referee. `watch` and the live table both run this."""

    def __init__(self, eye: Eye, deck: Deck, seats: Sequence[str] | None) -> None:
        self.watch = Watch(eye, PileMemory(eye, deck))
        self.referee = RuckusReferee(cast(Sequence[Edge] | None, seats))
        self.zero = 0.0  # the game's time when the source's clock stood at 0

    def entries(self, seen: Observation, game: Game) -> Iterator[Entry]:
        yield from self.referee.judge(replace(seen, time=seen.time + self.zero), game)
        self.watch.look_again(self.referee.look_again)


class Refereeing:
    """`see` is for the camera's thread; the rest may be called from any."""

    def __init__(self, keeper: Scorekeeper) -> None:
        self._keeper = keeper
        self._lock = threading.Lock()
        self.placing = load_placing(keeper.home)
        self.taught = self.placing.taught(keeper.home)
        self._following: tuple[int, Following] | None = None
        self._ended = False

    def place(self, placing: Placing) -> None:
        """Also after a deck has been taught, to take it up."""
        with self._lock:
            save_placing(self._keeper.home, placing)
            self.placing, self.taught = placing, placing.taught(self._keeper.home)
            self._following = None

    def _ruckus(self) -> tuple[int, RuckusSetup] | None:
        number, setup = self._keeper.on_table or (0, None)
        return (number, setup) if isinstance(setup, RuckusSetup) else None

    @property
    def hindrance(self) -> str | None:
        """Why a game of Ruckus is not being refereed."""
        if not self.taught:
            return NO_DECK
        if not self.placing.refereeing:
            return SWITCHED_OFF
        game = self._ruckus()
        return OTHER_DECK if game and not set(self.taught.designs) <= set(game[1].designs) else None

    @property
    def active(self) -> bool:
        return self._ruckus() is not None and not self.hindrance

    @property
    def referee(self) -> RuckusReferee | None:
        following = self._following
        return following[1].referee if following and self.active else None

    def see(self, eye: Callable[[], Eye], frame: Frame, last: bool) -> Observation | None:
        """Referee a frame, if one is due. `last` says that a recording has ended."""
        with self._lock:
            if not (game := self._ruckus()) or not self.taught:
                return None
            number, setup = game
            if not self._following or self._following[0] != number:
                seats = self.placing.seats
                fitting = seats if seats and len(seats) == len(setup.players) else None
                self._following = number, Following(eye(), recognising(self.taught), fitting)
                self._following[1].zero, self._ended = self._keeper.now() - frame.time, False
            following, seen = self._following[1], None
            if following.watch.due(frame.time):
                now = seen = following.watch.see(frame)
                self._keeper.enter(lambda game, _: following.entries(now, game), number)
                self._keep_seats(following.referee.seats)
            if last and not self._ended:
                self._ended = True
                self._keeper.enter(lambda game, _: following.referee.finish(game), number)
            return seen

    def _keep_seats(self, found: Sequence[str] | None) -> None:
        """Seats found from a deal must outlast a restart in the middle of the round."""
        if found and tuple(found) != self.placing.seats:
            self.placing = replace(self.placing, seats=tuple(found))
            save_placing(self._keeper.home, self.placing)
