"""A third game, which shared code has never heard of. Each wink in the pot scores a point."""

from dataclasses import dataclass
from typing import ClassVar

from companion.engine.errors import Refusal
from companion.engine.fields import Field, Setting
from companion.engine.fouls import Flag, FoulWords
from companion.engine.match import Judged, Match, Result
from companion.engine.plays import Play
from companion.engine.setup import GOAL, Setup
from companion.engine.values import exactly, read_whole
from companion.engine.words import counted
from companion.games.spec import GameSpec


@dataclass(frozen=True)
class Pot(Play):
    kind = "pot"
    player: int
    winks: int = 1


@dataclass(frozen=True)
class TiddlywinksSetup(Setup):
    winks: int = 6  # each; the first to pot them all ends the frame

    game = "tiddlywinks"
    title = "Tiddlywinks"
    round_word = "frame"
    plays = (Pot,)
    play_fields: ClassVar = {"winks": Field(lambda value, _: read_whole(value, "The winks", 1, 9))}
    settings: ClassVar = {
        "goal": GOAL,
        "winks": Setting(lambda n: read_whole(n, "The winks", 1, 9)),
    }
    fouls: ClassVar = {"handful": FoulWords("potted a handful", "pot a handful", "One at a time.")}

    def new_match(self):
        return Tiddlywinks(self)


@dataclass
class TiddlywinksRound:
    dealer: int
    potted: list[int]


class Tiddlywinks(Match):
    def latest(self):
        if not self.round:
            return None
        scores = tuple(self.round.potted)
        working = tuple(f"{name} potted {n}." for name, n in zip(self.names, scores, strict=True))
        over = self.setup.winks in scores
        return Result(over, scores, tuple(map(exactly, scores)), True, "Potted out!", working)

    def judge(self, step):
        play, last = step.entry.play, self.latest()
        running = last and not last.over
        self.verify_playing()
        if play.winks + (last.scores[play.player] if running else 0) > self.setup.winks:
            raise Refusal("There are not so many winks left.")

        def pot():
            if not running:
                if last:
                    self.close_round(last)
                self.round = TiddlywinksRound(self.next_dealer, [0 for _ in self.seats])
            self.round.potted[play.player] += play.winks

        text = f"{self.names[play.player]} pots {counted(play.winks, 'wink')}."
        return Judged(text, pot, Flag("handful", seen=True) if play.winks > 1 else None)


class TiddlywinksSpec(GameSpec):
    setup = TiddlywinksSetup
    title = "Tiddlywinks"

    def table_view(self, game, secrecy):
        now = game.match.round
        return {"potted": now.potted.copy() if now else []}
