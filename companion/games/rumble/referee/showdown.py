"""The end of a round: finds who has ended it, and enters the hands once they are known.

`quiet`, wherever it is taken, is the seconds since the board or a laid card last changed, and
`swept` says that the board has been cleared away.
"""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from companion.engine.cards import spoken
from companion.engine.entries import Entry
from companion.engine.fouls import MISREAD
from companion.engine.plays import Question
from companion.engine.values import UNKNOWN
from companion.engine.words import listed
from companion.games.rumble.referee.confidence import INFERRED
from companion.games.rumble.referee.hands import HAND_READING, HandReader
from companion.games.rumble.referee.laid_card_tracks import LaidCardTrack, LaidCardTracks
from companion.games.rumble.referee.naming import BOARD_NAMING
from companion.games.rumble.referee.provenance import HandsHypothesis
from companion.games.rumble.referee.round_log import RoundLog
from companion.games.rumble.referee.space_tracks import Shows
from companion.games.rumble.referee.tracks import RumbleTracks
from companion.games.rumble.rules.matchup import Outcome
from companion.games.rumble.rules.plays import Hands, Show
from companion.games.rumble.rules.round import ending
from companion.referee.confidence import PLAINLY_SEEN
from vision.observation import Point

LAY_DOWN = "Sweep the board and lay your hands down, or show them one at a time."
TAP_KNOCK = "If somebody has knocked, tap Knock."


@dataclass(frozen=True)
class ShowdownSettings:
    # How long the table must be quiet:
    read_s: float = 0.7  # to read it
    second_look_s: float = 3.0  # to give up on a better reading
    presume_s: float = 6.0  # to presume a knock, or a claim with a hand that will not do
    supply_s: float = 12.0  # to supply the cards that are out of view from the plays
    no_show_s: float = 30.0  # to do that when nothing at all has been laid down
    revisable_s: float = 60.0  # after the result
    unfair_rival: float = 0.5  # nats behind the best, within which a failing hand is a rival too
    swept: float = 0.5  # the share of the board's cards below which it has been swept


SHOWDOWN = ShowdownSettings()


@dataclass(frozen=True)
class _HandsToEnter:
    """The hands that the score needs, and what is in doubt about them."""

    hypothesis: HandsHypothesis
    players: list[int]  # whoever ended the round comes first
    doubtful: list[int]  # those whose score another hypothesis would change
    strays: list[tuple[int, str]]

    @property
    def in_doubt(self) -> bool:
        return bool(self.doubtful or self.strays)


class Showdown:
    def __init__(self, tracks: RumbleTracks, log: RoundLog) -> None:
        self._tracks, self._log, self._setup = tracks, log, log.setup
        self.laid = LaidCardTracks(tracks)
        self._hands = HandReader(tracks, log, self.laid)
        self.prompt: str | None = None
        self.to_reread: list[Point] = []
        self._plays = self._on_board = 0
        self._board_changed = -math.inf
        self._attempt = 0  # a refused knock or claim is followed by another, under new keys
        self._refused = False
        self._ended = math.inf  # when the hands were entered
        self._closed = False  # they will not be revised

    @property
    def under_way(self) -> bool:
        """Whether the cards are being cleared away or laid down."""
        return self.prompt is not None or self._log.state.knocker is not None

    def review(self, last: bool) -> Iterator[Entry]:
        """Enter or revise the hands, and set the prompt. `last` says that the recording is over."""
        state, t = self._log.state, self._tracks.frame.time
        self.to_reread = []
        if not state.result:
            self._ended, self._closed = math.inf, False
        elif self._closed or t > self._ended + SHOWDOWN.revisable_s or not self._revisable():
            self.prompt = None
            return
        swept = self._note_changes()
        cards = self.laid.in_hands(set(state.cards.values()))
        named = sum(card.name not in (UNKNOWN, *state.cards.values()) for card in cards)
        showing = named >= HAND_READING.fewest_cards
        claimed = (swept or showing) and not self._refused and self._a_hand_may_be_full()
        if state.knocker is None and not claimed:
            self.prompt = None
            return
        quiet = math.inf if last else t - max(self._board_changed, self.laid.changed)
        if quiet >= SHOWDOWN.read_s:
            self._closed |= not self._hands.read(cards, self._typed(), self._ended)
            if self._hands.hypotheses and not self._closed:
                yield from self._decide(quiet, swept)
        self.prompt = self._prompt(swept or (showing and not self._always_shown))

    @property
    def _always_shown(self) -> bool:
        return self._setup.face_up or self._setup.solitaire

    def _a_hand_may_be_full(self) -> bool:
        """Whether anybody holds enough cards to end the round, allowing for one missed pass."""
        hands = zip(self._log.state.hands, self._setup.sizes, strict=True)
        return any(len(hand) + 1 >= size for hand, size in hands)

    def _revisable(self) -> bool:
        return any(self._log.revisable((self._attempt, player)) for player in self._setup.seats)

    def _note_changes(self) -> bool:
        """Note new plays and changes to the board. Returns whether the board has been swept."""
        log, spaces = self._log, self._tracks.spaces
        plays = len(log.events("move", "pass", "knock"))
        on_board = sum(spaces[at].shows is not Shows.NOTHING for at in log.state.cards)
        if plays != self._plays:
            self.laid.gone.clear()
            self._attempt += self._refused
            self._refused = False
        if plays != self._plays or abs(on_board - self._on_board) > 1:
            self._plays, self._on_board = plays, on_board
            self._board_changed = self._tracks.frame.time
        return on_board < SHOWDOWN.swept * len(log.state.cards)

    def _typed(self) -> dict[int, tuple[str, ...]]:
        """The hands that people have entered."""
        shown = self._log.state.shown
        return {p: hand for p, hand in shown.items() if not self._log.revisable((self._attempt, p))}

    def _down(self, hypothesis: HandsHypothesis, player: int) -> bool:
        """Whether all of a hand has been laid down or typed in."""
        return player in self._typed() or not self._hands.unseen(hypothesis, player)

    def _decide(self, quiet: float, swept: bool) -> Iterator[Entry]:
        """Find who has ended the round, and accept or refuse their hand."""
        hands, ender = self._hands, self._log.state.knocker
        self._reread_suspects()
        if ender is None and self._refused_knocker() is None:
            ender = self._claimant(quiet, swept)
        if ender is None:
            yield from self._presume_knock(quiet)
        # People seldom knock or claim with a hand that will not do.
        elif fair := [each for each in hands.hypotheses if hands.may_end(each, ender)]:
            yield from self._accept(self._to_enter(ender, fair), quiet, swept)
        else:
            yield from self._refuse(ender, quiet)

    def _little_read(self) -> list[LaidCardTrack]:
        return [
            card for card in self.laid.lying if len(card.readings) < BOARD_NAMING.enough_readings
        ]

    def _reread_suspects(self) -> None:
        """Ask again for cards whose names cannot be right, or whose hands are missing a card."""
        hands = self._hands
        short = [p for p in self._setup.seats if hands.unseen(hands.hypotheses[0], p)]
        self.to_reread = [
            card.place
            for card in self._little_read()
            if card.votes and (card.name not in hands.provenance.cards or card.owner in short)
        ]

    def _claimant(self, quiet: float, swept: bool) -> int | None:
        """Who has laid down a hand to win with. The last to move is the likeliest."""
        hands, best = self._hands, self._hands.hypotheses[0]
        order = sorted(self._setup.seats, key=lambda player: player != self._log.state.mover)
        for player in order:
            if self._shows_a_win(player, quiet, swept):
                return player
        if self._setup.knocking or self._always_shown:
            return None
        down = [p for p in order if self._down(best, p) and not hands.hand(best, p).short]
        return down[0] if len(down) == 1 and quiet >= SHOWDOWN.presume_s else None

    def _shows_a_win(self, player: int, quiet: float, swept: bool) -> bool:
        hands, best = self._hands, self._hands.hypotheses[0]
        shown = len(best.hands[player]) - hands.unseen(best, player)
        enough = shown >= self._setup.sizes[player] or (swept and quiet >= SHOWDOWN.supply_s)
        complete = [bool(hands.hand(each, player).complete) for each in hands.hypotheses]
        plain = all(complete) and player not in best.overfull
        # Cards that are always face up are no claim, so they must leave no doubt.
        claimed = not self._setup.face_up and any(complete) and quiet >= SHOWDOWN.second_look_s
        return enough and (plain or claimed)

    def _to_enter(self, ender: int, fair: Sequence[HandsHypothesis]) -> _HandsToEnter:
        """The best of the `fair` hypotheses, in which the ender's hand will do, and its doubts."""
        hands, knocking = self._hands, self._setup.knocking
        best = hands.with_board_cards(fair[0])
        players = [ender, *(p for p in self._setup.seats if p != ender and knocking)]
        close = (each for each in hands.hypotheses if each.cost < best.cost + SHOWDOWN.unfair_rival)
        rivals = [*fair, *close]
        doubtful = [p for p in players if hands.score_differs(rivals, p)]
        if knocking:
            doubtful += [p for p in players if p in best.overfull and p not in doubtful]
        if any(event.question for event in self._log.events("move", "pass")):
            # A card out of sight is supplied from plays, and one of those is in doubt.
            doubtful += [p for p in players if not self._down(best, p) and p not in doubtful]
        strays = [(player, card) for player, card in best.strays if player in players]
        return _HandsToEnter(best, players, doubtful, strays)

    def _accept(self, found: _HandsToEnter, quiet: float, swept: bool) -> Iterator[Entry]:
        """Enter the hands, unless more cards or better readings are still to be waited for."""
        best, ender, knocking = found.hypothesis, found.players[0], self._setup.knocking
        if found.in_doubt:
            self.to_reread += [card.place for card in self._little_read()]
        patience = SHOWDOWN.supply_s if self._hands.cards or swept else SHOWDOWN.no_show_s
        awaited = [p for p in found.players if knocking and not self._down(best, p)]
        rereading = found.in_doubt and quiet < SHOWDOWN.second_look_s
        if self._log.state.result or quiet >= patience or not (awaited or rereading):
            yield from self._enter_all(found)
        elif knocking and ender not in (*awaited, *found.doubtful) and not found.strays:
            yield from self._show(best, ender, PLAINLY_SEEN)

    def _enter_all(self, found: _HandsToEnter) -> Iterator[Entry]:
        best = found.hypothesis
        for player in found.players:
            confidence = INFERRED if player in found.doubtful else PLAINLY_SEEN
            yield from self._show(best, player, confidence)
        self._ended = min(self._ended, self._tracks.frame.time)
        key = self._attempt, "question"
        if found.in_doubt:
            yield from self._log.write(key, self._ended, self._question(found), INFERRED)
        else:
            yield from self._log.erase(key)
        self._closed = not found.in_doubt and all(self._down(best, p) for p in found.players)

    def _question(self, found: _HandsToEnter) -> Question:
        """The hands are down by now, so the question may name their cards."""
        names = self._setup.names
        sentences = [
            f"{names[player]} laid down {spoken(card)}, but was not seen to come by it."
            for player, card in found.strays
        ]
        if found.doubtful:
            whose = listed(f"{names[player]}'s" for player in found.doubtful)
            sentences.append(f"The camera is not sure of {whose} cards.")
        about = found.strays[0][0] if found.strays else found.doubtful[0]
        return Question(MISREAD, about, text=" ".join([*sentences, "Are the hands right?"]))

    def _refused_knocker(self) -> int | None:
        """Who has just had a knock refused on the hand counts, which a missed pass may explain."""
        last = self._log.game.events[-1]
        return last.player if last.kind == "knock" and not last.counts else None

    def _presume_knock(self, quiet: float) -> Iterator[Entry]:
        """Score hands that are all down, though the knock was not tapped or was wrongly refused."""
        log, setup, hands = self._log, self._setup, self._hands
        best = hands.with_board_cards(hands.hypotheses[0])
        tapped = self._refused_knocker() is not None
        knocker = self._refused_knocker() if tapped else log.state.mover
        down = all(self._down(best, player) for player in setup.seats)
        half_down = len(hands.cards) >= sum(setup.sizes) / 2
        supplied = tapped and quiet >= SHOWDOWN.supply_s and half_down
        if not setup.knocking or setup.face_up or knocker is None or not (down or supplied):
            return
        valid = ending(setup, knocker, best.hands, 0).outcome != Outcome.REFUSED
        if valid and quiet >= SHOWDOWN.presume_s:
            t, doubt = self._tracks.frame.time, hands.hypotheses[1:] or best.strays or best.overfull
            yield from log.write("hands", t, Hands(knocker, best.hands), INFERRED)
            if doubt or not (tapped and down):
                text = f"Did {setup.names[knocker]} knock? Are the hands right?"
                yield from log.write("knock", t, Question(MISREAD, knocker, text=text), INFERRED)

    def _show(self, hypothesis: HandsHypothesis, player: int, confidence: float) -> Iterator[Entry]:
        """Enter or revise one hand, unless a person has typed it in."""
        if player in self._typed():
            return
        log, frame, key = self._log, self._tracks.frame, (self._attempt, player)
        places = [card.place for card in self._hands.cards if card.owner == player]
        place = frame.table.fractions(places[0]) if places else None
        earlier = [e for e in log.events("show") if e.id == log.reconciler.event_id(key)]
        t = earlier[0].entry.t if earlier else frame.time
        yield from log.write(key, t, Show(player, hypothesis.hands[player]), confidence, place)

    def _refuse(self, ender: int, quiet: float) -> Iterator[Entry]:
        """Enter a hand that will not do, once all of it has been read. The rules then refuse it."""
        hands = self._hands
        best = hands.with_board_cards(hands.hypotheses[0])
        self.to_reread += [card.place for card in self.laid.lying if card.owner == ender]
        unread = Counter(best.hands[ender]) - hands.provenance.named(hands.cards, ender)
        if self._log.state.result or quiet < SHOWDOWN.second_look_s or unread:
            return
        yield from self._show(best, ender, PLAINLY_SEEN)
        self._refused = self._log.state.knocker is None

    def _prompt(self, claimed: bool) -> str | None:
        state, hands = self._log.state, self._hands
        if state.result or self._refused:
            return None
        if state.knocker is None:
            asking = f"{LAY_DOWN} {TAP_KNOCK}" if self._setup.knocking else LAY_DOWN
            return asking if claimed else None
        if not hands.hypotheses:
            return LAY_DOWN
        best = hands.hypotheses[0]
        nearly_down = 0 < hands.unseen(best, state.knocker) < HAND_READING.fewest_cards
        if state.knocker not in state.shown and not nearly_down:
            return LAY_DOWN
        names = [self._setup.names[p] for p in self._setup.seats if not self._down(best, p)]
        return (
            f"{listed(names)}: lay your cards down so that every corner shows." if names else None
        )
