"""A tap from a screen, checked and turned into an entry."""

from dataclasses import dataclass

from companion.engine.codec import LAST_ENTRY, read_play
from companion.engine.entries import Entry, Source
from companion.engine.errors import Refusal
from companion.engine.game import Event, Game
from companion.engine.plays import Remove, Ruling, Undo
from companion.engine.values import read_choice, read_text, read_whole
from companion.games.registry import secrecy_of

ACTIONS = ("play", "correct", "insert", "remove", "undo")
LONGEST_TOKEN = 64


class Stale(Refusal):
    """The tap was made on a screen that had not yet caught up."""

    def __init__(self) -> None:
        super().__init__("The game had just changed, so that tap did not count. Have a look first.")


@dataclass(frozen=True)
class Tap:
    """`token` is the same when a tap is sent again. `game` and `seen` are what was on screen."""

    token: str
    game: int | None
    seen: int
    body: dict[str, object]

    @staticmethod
    def read(body: object) -> "Tap":
        if not isinstance(body, dict):
            raise Refusal("A tap must be a JSON object.")
        game = body.get("game")
        return Tap(
            read_text(body.get("tap"), "A tap's token", LONGEST_TOKEN),
            None if game is None else read_whole(game, "The game's number", 1, LAST_ENTRY),
            read_whole(body.get("seen", 0), "The number of entries seen", 0, LAST_ENTRY),
            body,
        )

    def entry(self, game: Game, now: float) -> Entry:
        action = read_choice(self.body.get("action", "play"), "The action", ACTIONS)
        number = game.next_id
        if action == "undo":
            self._verify_fresh(game, None)
            last = game.last_done()
            return Entry(number, now, Undo(), supersedes=(last.id,) if last else ())
        if action == "play":
            play = read_play(self.body.get("play"), game.setup)
            self._verify_fresh(game, play.on if isinstance(play, Ruling) else None)
            return Entry(number, now, play)

        event = self._target(game)
        t, place, landed = event.entry.t, event.entry.place, event.entry.landed
        if action == "remove":
            return Entry(number, now, Remove(), supersedes=(event.entry.id,))
        play = read_play(self.body.get("play"), game.setup)
        if isinstance(play, Remove | Undo):
            raise Refusal(f'"{play.kind}" is an action, not a play.')
        if action == "insert":
            return Entry(number, t, play, before=event.id)
        return Entry(number, t, play, place=place, supersedes=(event.entry.id,), landed=landed)

    def _target(self, game: Game) -> Event:
        name = read_whole(self.body.get("event"), "The number of a play", 1, LAST_ENTRY)
        self._verify_fresh(game, name)
        if name in secrecy_of(game).hidden:  # changing it would show what it concealed
            raise Refusal("That play is concealed: open the record to change it.")
        return game.event(name)

    def _verify_fresh(self, game: Game, about: int | None) -> None:
        """A tap about one event is not made stale by the camera seeing other plays meanwhile."""
        missed = game.entries[self.seen :]
        if about is not None:
            missed = [entry for entry in missed if entry.source is Source.TAP]
            if not missed and game.event(about).entry.id > self.seen:
                raise Stale
        if missed or self.seen > len(game.entries):
            raise Stale
