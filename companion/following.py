"""One game's watch and referee together. A recording and the live table both run this."""

from collections.abc import Iterator
from dataclasses import replace
from typing import cast

from companion.referee.ruckus import RuckusReferee
from companion.referee.rumble import RumbleReferee
from companion.rules.entries import Entry, Source, Step
from companion.rules.errors import Refusal
from companion.rules.game import Game
from companion.rules.plays import Knock
from companion.store.decks import TaughtDeck
from companion.store.placing import Placing
from companion.teaching import recognising
from vision.board_memory import BoardMemory
from vision.eye import Eye
from vision.observation import Edge, Observation
from vision.pile_memory import PileMemory
from vision.watch import Watch


class Following:
    """With a deck it follows Ruckus, and without one Rummy Rumble."""

    def __init__(
        self,
        eye: Eye,
        deck: TaughtDeck | None,
        placing: Placing,
        knock: tuple[float, int] | None = None,
    ) -> None:
        self.referee: RuckusReferee | RumbleReferee
        if deck:
            self.watch = Watch(eye, PileMemory(eye, recognising(deck)))
            self.referee = RuckusReferee(cast(tuple[Edge, ...] | None, placing.seats))
        else:
            self.watch = Watch(eye, BoardMemory(eye))
            self.referee = RumbleReferee(placing.corners)
        self.zero = 0.0  # the game's time when the source's clock stood at 0
        self._knock = knock

    def entries(self, seen: Observation, game: Game) -> Iterator[Entry]:
        if self._knock and seen.time >= self._knock[0]:
            yield knock_entry(game, self._knock[0] + self.zero, self._knock[1])
            self._knock = None
        yield from self.referee.judge(replace(seen, time=seen.time + self.zero), game)
        self.watch.look_again(self.referee.look_again)


def knock_entry(game: Game, time: float, player: int) -> Entry:
    """Stands for the tap, in a recording."""
    entry = Entry(game.next_id, time, Knock(player))
    try:
        game.match.judge(Step(entry.id, entry))
    except Refusal:  # nobody is there to be told, so it goes in as a question
        return replace(entry, source=Source.CAMERA)
    return entry
