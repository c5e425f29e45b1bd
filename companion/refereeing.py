"""Puts the camera's referee to work on the game that is on the table."""

import threading
from collections.abc import Callable
from dataclasses import replace

from companion.following import Following
from companion.keeper import Scorekeeper
from companion.referee.ruckus import RuckusReferee
from companion.rules.setup import RuckusSetup, Setup
from companion.store.placing import Placing, load_placing, save_placing
from vision.eye import Eye
from vision.observation import Observation
from vision.video import Frame

NO_GAME = "No game is being played."
NO_DECK = "Teach Railbird your Ruckus deck, once, and the camera will keep the score."
OTHER_DECK = "This game was started with other designs: start a new one to use the taught deck."
SWITCHED_OFF = "The camera is not refereeing."


class Refereeing:
    """`see` is for the camera's thread; the rest may be called from any."""

    def __init__(self, keeper: Scorekeeper) -> None:
        self._keeper = keeper
        self._lock = threading.Lock()
        self.placing = load_placing(keeper.home)
        self.taught = self.placing.taught(keeper.home)
        self.knock: tuple[float, int] | None = None  # for a recording that is played as if live
        self.seen: Observation | None = None
        self._following: tuple[int, Following] | None = None
        self._ended = False

    def place(self, placing: Placing) -> None:
        """Also after a deck has been taught, to take it up."""
        with self._lock:
            save_placing(self._keeper.home, placing)
            self.placing, self.taught = placing, placing.taught(self._keeper.home)
            self._following = None

    def start_afresh(self) -> None:
        """The referee picks the game up again from the log and the table."""
        with self._lock:
            self._following = None

    @property
    def hindrance(self) -> str | None:
        """Why the game is not being refereed."""
        if not (game := self._keeper.on_table):
            return NO_GAME
        if not self.placing.refereeing:
            return SWITCHED_OFF
        if not isinstance(setup := game[1], RuckusSetup):
            return None
        if not self.taught:
            return NO_DECK
        return None if set(self.taught.designs) <= set(setup.designs) else OTHER_DECK

    @property
    def following(self) -> Following | None:
        following, game = self._following, self._keeper.on_table
        current = following and game and following[0] == game[0] and not self.hindrance
        return following[1] if following and current else None

    def see(self, eye: Callable[[], Eye], frame: Frame, last: bool) -> None:
        """Referee a frame, if one is due. `last` says that a recording has ended."""
        with self._lock:
            if self.hindrance or not (game := self._keeper.on_table):
                self._following = None
                return
            number, setup = game
            following = self.following or self._begin(eye(), number, setup, frame)
            if following.watch.due(frame.time):
                seen = self.seen = following.watch.see(frame)
                self._keeper.enter(lambda game, _: following.entries(seen, game), number)
                self._keep_seats(following)
            if last and not self._ended:
                self._ended = True
                self._keeper.enter(lambda game, _: following.referee.finish(game), number)

    def _begin(self, eye: Eye, number: int, setup: Setup, frame: Frame) -> Following:
        placing, deck = self.placing, self.taught if isinstance(setup, RuckusSetup) else None
        if len(placing.seats or ()) != len(setup.players):
            placing = replace(placing, seats=None)
        following = Following(eye, deck, placing, self.knock)
        following.zero = self._keeper.now() - frame.time
        self._following, self._ended, self.knock = (number, following), False, None
        return following

    def _keep_seats(self, following: Following) -> None:
        """Seats found from a deal must outlast a restart in the middle of the round."""
        found = following.referee.seats if isinstance(following.referee, RuckusReferee) else None
        if found and tuple(found) != self.placing.seats:
            self.placing = replace(self.placing, seats=tuple(found))
            save_placing(self._keeper.home, self.placing)
