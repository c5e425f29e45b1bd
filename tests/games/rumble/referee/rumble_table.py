"""A Rummy Rumble table that a test acts out gesture by gesture, for the referee to watch."""

from dataclasses import replace
from random import Random

from companion.engine.entries import Entry
from companion.engine.game import Game
from companion.games.rumble.referee import RumbleReferee, rumble_report
from companion.games.rumble.rules.deck import DECK
from companion.games.rumble.rules.plays import Knock
from datasets.rumble.bots import Script
from datasets.rumble.gestures import RumbleGestures, one
from datasets.rumble.observer import RumbleFaults, RumbleObserver
from datasets.rumble.style import RumbleStyle
from datasets.rumble.timeline import RumbleTimeline

RED, BLUE, GREEN = range(3)
THREE = {"markers": ("red", "blue", "green"), "seats": ("bottom", "left", "top"), "sizes": (7,) * 3}


class Table:
    """`cards` go on their spaces, `held` stay off the board, and the rest are shuffled."""

    def __init__(self, cards=None, held=(), faults=None, seed=1, **style):
        self.style, self.faults = RumbleStyle(**style), faults or RumbleFaults.flawless()
        self.timeline = RumbleTimeline(seed, self.style, Script({}, []))
        self.hands = RumbleGestures(self.timeline, Random(seed))
        self.board = dict(cards or {})
        deck = Random(seed).sample(DECK, len(DECK))
        for card in (*self.board.values(), *held):
            deck.remove(card)
        free = [at for at in self.style.board.dealing_order() if at not in self.board]
        self.board |= zip(free, deck, strict=False)
        self.t, self.cues = 0.0, []
        self.game, self.referee = Game(self.style.setup), RumbleReferee()
        self.prompts, self.accused = [], set()
        self.deal(self.board)

    def deal(self, board):
        self.t = self.hands.deal(self.t, board)
        for player, marker in enumerate(self.style.markers):
            self.hands.stand(player, self.t + 0.001, self.style.board.starts[marker][0])
        self.wait(3)

    def wait(self, seconds):
        self.t += seconds

    def roll(self, player, value, in_sight=True):
        self.t = self.hands.throw(player, self.t, value, in_sight) + 0.8

    def move(self, player, to, took=None):
        self.t = self.hands.move(player, self.t, to, took)[0] + 0.8

    def turn(self, player, roll, to, in_sight=True):
        self.roll(player, roll, in_sight)
        self.move(player, to, to if to in self.hands.cards else None)

    def hide_marker(self, player):
        """It stands there all the same, but is never reported."""
        self.timeline.camouflaged.add(self.hands.markers[player])
        self.timeline.camouflaged &= {self.hands.markers[player]}
        self.faults = replace(self.faults, marker_camouflaged=1)

    def put_back(self, player, at):
        card = one(self.board[at])
        self.t, self.hands.cards[at] = self.hands.place(player, self.t, card, self.hands.space(at))

    def give(self, giver, taker):
        self.t = self.hands.hand_over(giver, taker, self.t)[0] + 1

    def sweep(self):
        self.t = self.hands.sweep(self.t, heap_stays=False)

    def lay(self, player, *melds):
        self.t, laid = self.hands.lay_down(player, self.t, [meld.split() for meld in melds])
        self.wait(1.5)
        return laid

    def then(self, cue):
        """Call `cue` when the watching has come this far."""
        self.cues.append((self.t, cue))

    def tap(self, play, **details):
        def enter():
            self.game.add(
                Entry(self.game.next_id, t, play() if callable(play) else play, **details)
            )

        t = self.t
        self.then(enter)

    def knock(self, player):
        self.wait(1)
        self.tap(Knock(player))
        self.wait(1)

    def restart(self):
        self.then(lambda: setattr(self, "referee", RumbleReferee()))

    def watch(self, altered=lambda seen: seen, finish=True):
        """`altered` may change an observation, or drop it by returning None."""
        self.timeline.length = self.t + 2
        observer = RumbleObserver(self.timeline, self.faults)
        for seen in filter(None, map(altered, observer)):
            while self.cues and self.cues[0][0] <= seen.time:
                self.cues.pop(0)[1]()
            for entry in self.referee.judge(seen, self.game):
                self.game.add(entry)
            observer.look_again = self.referee.look_again
            self.prompts.append(self.referee.prompt)
            self.accused |= {event.foul for event in self.game.events if event.foul}
        for entry in self.referee.finish(self.game) if finish else ():
            self.game.add(entry)
        self.report = rumble_report(self.game)
        return self

    @property
    def now(self):
        return self.game.match.round

    @property
    def moves(self):
        moves = (event for event in self.report["events"] if event["kind"] == "move")
        return [(move["player"], move["roll"], tuple(move["to"])) for move in moves]

    @property
    def read(self):
        rows = enumerate(self.report["board"])
        return {(r, c): card for r, row in rows for c, card in enumerate(row) if card}

    @property
    def fouls(self):
        return [(event.player, event.foul) for event in self.game.events if event.foul]

    @property
    def quiet(self):
        """Nobody was accused, even for a moment, and nothing is being asked."""
        return not self.accused and not self.report["questions"]
