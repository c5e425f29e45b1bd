"""A game together with its referee. A recording, the live table and a journal all run this."""

from dataclasses import dataclass, replace

from companion.engine.entries import Entry, Source, Step
from companion.engine.errors import Refusal
from companion.engine.game import Game
from companion.engine.plays import Play
from companion.referee.protocol import Referee
from vision.observation import Observation


@dataclass(frozen=True)
class FilmEnd:
    """No more observations will come, so the referee should say whatever it was waiting on."""


Input = Observation | Entry | FilmEnd  # an entry is somebody else's, such as a tap


@dataclass(frozen=True)
class RefereedGame:
    """The same inputs, in the same order, always give the same game."""

    game: Game
    referee: Referee

    def take(self, given: Input) -> None:
        """Add to the game whatever follows from one input. Times are on the game's clock."""
        match given:
            case Entry():
                entries = iter([given])
            case FilmEnd():
                entries = self.referee.finish(self.game)
            case Observation():
                entries = self.referee.judge(given, self.game)
        for entry in entries:
            self.game.add(entry)


def tap_entry(game: Game, time: float, play: Play) -> Entry:
    """The entry for a tap that was given on the command line, at `time` seconds."""
    entry = Entry(game.next_id, time, play)
    try:
        game.match.judge(Step(entry.id, entry))
    except Refusal:  # nobody is there to be told, so it goes in as a question
        return replace(entry, source=Source.CAMERA)
    return entry
