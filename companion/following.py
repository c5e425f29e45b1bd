"""One game's watch and referee together. A recording and the live table both run this."""

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, cast

from companion.engine.entries import Entry, Source, Step
from companion.engine.errors import Refusal
from companion.engine.game import Game
from companion.engine.plays import Play
from companion.games.ruckus.referee import RuckusReferee
from companion.games.rumble.referee import RumbleReferee
from companion.games.spec import TimedTap
from companion.store.decks import TaughtDeck
from companion.store.placing import Placing
from vision.observation import Edge, Observation

if TYPE_CHECKING:
    from vision.recognizer import Recognizer
    from vision.tracking.tracker import Tracker


def open_tracker(recognizer: "Recognizer", deck: TaughtDeck | None) -> "Tracker":
    from companion.pictures.teaching import recognising
    from vision.tracking.board_tracks import BoardTracks
    from vision.tracking.pile_tracks import PileTracks
    from vision.tracking.tracker import Tracker

    tracks = PileTracks(recognizer, recognising(deck)) if deck else BoardTracks(recognizer)
    return Tracker(recognizer, tracks)


class Following:
    """With a deck it follows Ruckus, and without one Rummy Rumble."""

    def __init__(
        self, deck: TaughtDeck | None, placing: Placing, taps: tuple[TimedTap, ...] = ()
    ) -> None:
        self.referee: RuckusReferee | RumbleReferee
        if deck:
            self.referee = RuckusReferee(cast(tuple[Edge, ...] | None, placing.seats))
        else:
            self.referee = RumbleReferee(placing.corners)
        self.zero = 0.0  # the game's time when the source's clock stood at 0
        self._taps = list(taps)

    def entries(self, seen: Observation, game: Game) -> Iterator[Entry]:
        while self._taps and seen.time >= self._taps[0].t:
            t, play = self._taps.pop(0)
            yield tap_entry(game, t + self.zero, play)
        yield from self.referee.judge(replace(seen, time=seen.time + self.zero), game)


def tap_entry(game: Game, time: float, play: Play) -> Entry:
    """Stands for the tap, in a recording."""
    entry = Entry(game.next_id, time, play)
    try:
        game.match.judge(Step(entry.id, entry))
    except Refusal:  # nobody is there to be told, so it goes in as a question
        return replace(entry, source=Source.CAMERA)
    return entry
