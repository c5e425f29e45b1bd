"""Puts the camera's referee to work on the game that is on the table."""

import threading
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from companion.engine.entries import Entry, Source
from companion.engine.game import Game
from companion.engine.plays import Gap
from companion.following import Following, open_tracker
from companion.games.ruckus.referee import RuckusReferee
from companion.games.ruckus.rules.setup import RuckusSetup
from companion.games.spec import TimedTap
from companion.live.keeper import OnTable, Scorekeeper
from companion.live.recorder import Recorder
from companion.replay.outlines import outlines
from companion.store.placing import Placing, load_placing, save_placing
from vision.capture.feed import Feed
from vision.capture.video import Frame
from vision.observation import Observation
from vision.recognizer import Recognizer

NO_GAME = "No game is being played."
NO_DECK = "Teach Railbird your Ruckus deck, once, and the camera will keep the score."
OTHER_DECK = "This game was started with other designs: start a new one to use the taught deck."
SWITCHED_OFF = "The camera is not refereeing."


class Refereeing:
    """`see`, `finish` and `lose` are for the camera's thread; the rest may be called from any."""

    def __init__(self, keeper: Scorekeeper, recorder: Recorder) -> None:
        self._keeper, self._recorder = keeper, recorder
        self._lock = threading.Lock()
        self.placing = load_placing(keeper.home)
        self.taught = self.placing.taught(keeper.home)
        self.taps: tuple[TimedTap, ...] = ()  # for a recording that is played as if live
        self.seen: Observation | None = None
        self._following: tuple[OnTable, Following] | None = None
        self._ended = False
        self._last_sight: tuple[int, float] | None = None  # a game, and its time
        self._gap: tuple[int, Entry] | None = None

    def place(self, placing: Placing) -> None:
        """Also after a deck has been taught, to take it up."""
        with self._lock:
            save_placing(self._keeper.home, placing)
            self.placing, self.taught = placing, placing.taught(self._keeper.home)
            self._following = None

    def start_afresh(self) -> None:
        """The referee picks the game up again from the log and the table."""
        with self._lock:
            self._following = self.seen = None

    @property
    def hindrance(self) -> str | None:
        """Why the game is not being refereed."""
        if not (game := self._keeper.on_table):
            return NO_GAME
        if not self.placing.refereeing:
            return SWITCHED_OFF
        if not isinstance(setup := game.setup, RuckusSetup):
            return None
        if not self.taught:
            return NO_DECK
        return None if set(self.taught.designs) <= set(setup.designs) else OTHER_DECK

    @property
    def following(self) -> Following | None:
        following, game = self._following, self._keeper.on_table
        if not following or not game or self.hindrance:
            return None
        sitting = following[0]
        return following[1] if (sitting.number, sitting.zero) == (game.number, game.zero) else None

    def see(
        self,
        recognizer: Callable[[], Recognizer],
        feed: Feed,
        frame: Frame,
        waiting: Iterable[Frame] = (),
    ) -> None:
        """Referee a frame, if one is due. Those that are `waiting` will be given next."""
        with self._lock:
            if self.hindrance or not (table := self._keeper.on_table):
                self._following = self.seen = self._last_sight = None
                return
            following = self.following or self._begin(recognizer(), table, feed)
            if not self._tracker.due(frame.time):
                return
            seen = self.seen = self._tracker.see(frame, waiting)
            t = max(0.0, frame.time + following.zero)
            piles = isinstance(following.referee, RuckusReferee)
            self._recorder.note(table.number, {"t": round(t, 3)} | outlines(seen, piles), seen)
            self._regain(table.number, t)
            self._keeper.enter(lambda game, _: following.entries(seen, game), table.number)
            self._tracker.look_again(following.referee.look_again)
            self._keep_seats(following)
            self._last_sight = table.number, t

    def finish(self) -> None:
        """A recording has ended."""
        with self._lock:
            if self._following and (following := self.following) and not self._ended:
                self._ended, number = True, self._following[0].number
                self._keeper.enter(lambda game, _: following.referee.finish(game), number)

    def lose(self) -> None:
        """The table cannot be seen. In the middle of a round that is logged, once."""
        sight, self._last_sight, table = self._last_sight, None, self._keeper.on_table
        if not (sight and table and table.mid_round):
            return

        def gap(game: Game, _: float) -> Iterator[Entry]:
            entry = Entry(game.next_id, round(sight[1], 2), Gap(), Source.CAMERA)
            yield entry
            self._gap = sight[0], entry

        self._keeper.enter(gap, sight[0])

    def _regain(self, number: int, t: float) -> None:
        gap, self._gap = self._gap, None
        if not gap or gap[0] != number:
            return
        lost = gap[1]

        def lasted(game: Game, _: float) -> Iterator[Entry]:
            if any(event.entry is lost for event in game.events):
                play = Gap(max(1, round(t - lost.t)))
                yield replace(lost, id=game.next_id, play=play, supersedes=(lost.id,))

        self._keeper.enter(lasted, number)

    def _begin(self, recognizer: Recognizer, table: OnTable, feed: Feed) -> Following:
        placing, deck = self.placing, self.taught if isinstance(table.setup, RuckusSetup) else None
        if len(placing.seats or ()) != len(table.setup.players):
            placing = replace(placing, seats=None)
        following = Following(deck, placing, self.taps)
        self._tracker = open_tracker(recognizer, deck)
        following.zero = feed.origin - table.zero
        self._following, self._ended, self.taps = (table, following), False, ()
        return following

    def _keep_seats(self, following: Following) -> None:
        """Seats found from a deal must outlast a restart in the middle of the round."""
        found = following.referee.seats if isinstance(following.referee, RuckusReferee) else None
        if found and tuple(found) != self.placing.seats:
            self.placing = replace(self.placing, seats=tuple(found))
            save_placing(self._keeper.home, self.placing)
