"""The end of a game: reads the hands as they go down, and enters them once they are known."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

from companion.engine.cards import WILD, spoken
from companion.engine.entries import Entry
from companion.engine.fouls import MISREAD
from companion.engine.plays import Question
from companion.engine.values import UNKNOWN
from companion.engine.words import listed
from companion.games.rumble.referee.laid import ONE_MELD, Laid, LaidCards
from companion.games.rumble.referee.naming import ENOUGH_READINGS, insisted_on
from companion.games.rumble.referee.owners import Provenance, Sharing
from companion.games.rumble.referee.record import DOUBTFUL, SURE, Record
from companion.games.rumble.referee.senses import Senses
from companion.games.rumble.referee.spaces import Shows
from companion.games.rumble.rules.matchup import Hand, Outcome, lay_down, verify_points
from companion.games.rumble.rules.plays import Hands, Show
from companion.games.rumble.rules.round import ending
from vision.observation import Point

# How long the table must be still: to read it, to give up on a better reading, to supply a hand
# that is out of view, and to do that when nothing at all has been laid down.
STILL_S, SECOND_LOOK_S, SUPPLY_S, NO_SHOW_S = 0.7, 3.0, 12.0, 30.0
REVISABLE_S = 60.0  # after the result
UNFAIR = 0.5  # nats behind the best, within which even a hand that will not do is a rival
SWEPT = 0.5  # the share of the board's cards that must go
A_HAND, NEXT_DEAL = 3, 6  # cards laid down
LAY_DOWN = "Sweep the board and lay your hands down, or show them one at a time."
TAP_KNOCK = "If somebody has knocked, tap Knock."

_lay_down = lru_cache(maxsize=512)(lay_down)


class Ending:
    def __init__(self, senses: Senses, record: Record) -> None:
        self._senses, self._record, self._setup = senses, record, record.setup
        self.laid = LaidCards(senses)
        self.prompt: str | None = None
        self.wanted: list[Point] = []
        self._sharings: list[Sharing] = []
        self._cards: list[Laid] = []
        self._basis: object = None  # what the sharings were worked out from
        self._plays = self._on_board = 0
        self._stirred = -math.inf
        self._attempt = 0  # a refused knock or claim is followed by another
        self._refused = False
        self._ended = math.inf
        self._closed = False

    @property
    def under_way(self) -> bool:
        """Whether the cards are being cleared away or laid down."""
        return self.prompt is not None or self._record.round.knocker is not None

    def review(self, last: bool) -> Iterator[Entry]:
        now, t = self._record.round, self._senses.view.time
        self.wanted = []
        if not now.result:
            self._ended, self._closed = math.inf, False
        elif self._closed or t > self._ended + REVISABLE_S or not self._mine():
            self.prompt = None
            return
        swept = self._note_changes()
        cards = self.laid.in_hands(set(now.cards.values()))
        quiet = math.inf if last else t - max(self._stirred, self.laid.changed)
        named = sum(card.name not in (UNKNOWN, *now.cards.values()) for card in cards)
        showing = named >= A_HAND and not self._setup.face_up and not self._setup.solitaire
        full = any(
            len(hand) + 1 >= size for hand, size in zip(now.hands, self._setup.sizes, strict=True)
        )
        if now.knocker is None and (self._refused or not (swept or named >= A_HAND) or not full):
            self.prompt = None
            return
        if quiet >= STILL_S:
            self._read(cards)
            if self._sharings and not self._closed:
                yield from self._decide(quiet, swept)
        self.prompt = self._prompt(swept or showing)

    def _mine(self) -> bool:
        return any(self._record.open((self._attempt, player)) for player in self._setup.seats)

    def _note_changes(self) -> bool:
        """Returns whether the board has been swept."""
        record, spots = self._record, self._senses.spaces.spots
        plays = len(record.events("move", "pass", "knock"))
        on_board = sum(spots[at].shows is not Shows.NOTHING for at in record.round.cards)
        if plays != self._plays:
            self.laid.gone.clear()
            self._attempt += self._refused
            self._refused = False
        if plays != self._plays or abs(on_board - self._on_board) > 1:
            self._plays, self._on_board, self._stirred = plays, on_board, self._senses.view.time
        return on_board < SWEPT * len(record.round.cards)

    def _entered(self) -> dict[int, tuple[str, ...]]:
        """The hands that people have entered."""
        shown = self._record.round.shown
        return {p: hand for p, hand in shown.items() if not self._record.open((self._attempt, p))}

    def _read(self, cards: Sequence[Laid]) -> None:
        record, now = self._record, self._record.round
        plays = [e.entry.id for e in record.events("deal", "move", "pass", "space")]
        basis = [(card, card.name) for card in cards], plays, self._entered()
        if basis == self._basis:
            return
        self._basis, self._known = basis, Provenance(record)
        strange = [
            card for card in self.laid.lying if card.name not in (UNKNOWN, *self._known.cards)
        ]
        if now.result and sum(card.first > self._ended for card in strange) >= NEXT_DEAL:
            self._closed = True
            return
        self.laid.vote(cards, self._known.taker)
        shown = [card for card in (*self.laid.gone, *cards) if card.owner is not None]
        if now.result:  # cards that are being gathered up say nothing of whose they were
            early = {card.name for card in shown if card.first < self._ended}
            shown = [card for card in shown if card.first < self._ended or card.name not in early]
        wilds = [card for card in shown if card.name == WILD]
        latest = {card.owner: card.voted for card in sorted(wilds, key=lambda card: card.voted)}
        self._cards = [c for c in shown if c.name != WILD or c.voted == latest[c.owner]]
        self._sharings = self._known.sharings(self._cards, self._entered())

    def _hand(self, sharing: Sharing, player: int) -> Hand:
        setup = self._setup
        return _lay_down(
            setup.names[player], sharing.hands[player], setup.sizes[player], setup.scoring
        )

    def _unseen(self, sharing: Sharing, player: int) -> int:
        """How many of a hand's cards have not been laid down, legibly or otherwise."""
        seen = Counter(c.name for c in self._cards if c.name != WILD or c.owner == player)
        lying = [card for card in self._cards if card.owner == player and card in self.laid.lying]
        unread = len(lying) - self._known.named(lying, player).total()
        return max(0, (Counter(sharing.hands[player]) - seen).total() - unread)

    def _down(self, sharing: Sharing, player: int) -> bool:
        return player in self._entered() or not self._unseen(sharing, player)

    def _may_end(self, sharing: Sharing, player: int) -> bool:
        hand, knocked = self._hand(sharing, player), bool(self._knock())
        return bool(hand.complete) or (knocked and not hand.short and not verify_points(hand))

    def _knock(self) -> bool:
        knocks, now = self._record.events("knock"), self._record.round
        return bool(knocks) and now.knocker is not None and knocks[-1].player == now.knocker

    def _claimant(self, quiet: float, swept: bool) -> int | None:
        """Who has laid down a hand to win with. The last to move is the likeliest."""
        now, best, seats = self._record.round, self._sharings[0], self._setup.seats
        order = sorted(seats, key=lambda player: player != now.mover)
        for player in order:
            shown = len(best.hands[player]) - self._unseen(best, player)
            complete = [bool(self._hand(sharing, player).complete) for sharing in self._sharings]
            enough = shown >= self._setup.sizes[player] or (swept and quiet >= SUPPLY_S)
            plain = all(complete) and player not in best.overfull
            # Cards that are always face up are no claim, so they must leave no doubt.
            claimed = not self._setup.face_up and any(complete) and quiet >= SECOND_LOOK_S
            if enough and (plain or claimed):
                return player
        if self._setup.knocking or self._setup.face_up or self._setup.solitaire:
            return None
        down = [p for p in order if self._down(best, p) and not self._hand(best, p).short]
        return down[0] if len(down) == 1 and quiet >= 2 * SECOND_LOOK_S else None

    def _decide(self, quiet: float, swept: bool) -> Iterator[Entry]:
        ender = self._record.round.knocker
        short = [p for p in self._setup.seats if self._unseen(self._sharings[0], p)]
        self.wanted = [
            card.place
            for card in self.laid.lying
            if card.votes
            and len(card.readings) < ENOUGH_READINGS
            and (card.name not in self._known.cards or card.owner in short)
        ]
        if ender is None and self._tried() is None:
            ender = self._claimant(quiet, swept)
        if ender is None:
            yield from self._presume_knock(quiet)
            return
        # People seldom knock or claim with a hand that will not do.
        fair = [sharing for sharing in self._sharings if self._may_end(sharing, ender)]
        if not fair:
            yield from self._refuse(ender, quiet)
            return
        best = self._with_foreign(fair[0])
        players = [ender, *(p for p in self._setup.seats if p != ender and self._setup.knocking)]
        rivals = [*fair, *(each for each in self._sharings if each.cost < best.cost + UNFAIR)]
        doubtful = [p for p in players if len({self._worth(each, p) for each in rivals}) > 1]
        if self._setup.knocking:
            doubtful += [p for p in players if p in best.overfull and p not in doubtful]
        if any(event.question for event in self._record.events("move", "pass")):
            # A card out of sight is supplied from plays, and one of those is in doubt.
            doubtful += [p for p in players if not self._down(best, p) and p not in doubtful]
        strays = [(player, card) for player, card in best.strays if player in players]
        if doubtful or strays:
            self.wanted += [
                card.place for card in self.laid.lying if len(card.readings) < ENOUGH_READINGS
            ]
        supply = quiet >= (SUPPLY_S if self._cards or swept else NO_SHOW_S)
        if not (self._record.round.result or supply):
            waiting = [p for p in players if not self._down(best, p)]
            if not self._setup.knocking:
                waiting = []
            if waiting or ((doubtful or strays) and quiet < SECOND_LOOK_S):
                if ender not in (*waiting, *doubtful) and self._setup.knocking and not strays:
                    yield from self._show(best, ender, SURE)
                return
        for player in players:
            yield from self._show(best, player, DOUBTFUL if player in doubtful else SURE)
        t = self._senses.view.time
        self._ended = min(self._ended, t)
        yield from self._ask(doubtful, strays)
        self._closed = not doubtful and not strays and all(self._down(best, p) for p in players)

    def _tried(self) -> int | None:
        """Who has just had a knock refused on the hand counts, which a missed pass may explain."""
        last = self._record.game.events[-1]
        return last.player if last.kind == "knock" and not last.counts else None

    def _presume_knock(self, quiet: float) -> Iterator[Entry]:
        """Every hand is down, but the knock was never tapped, or was refused on a wrong count."""
        record, setup, best = self._record, self._setup, self._with_foreign(self._sharings[0])
        tried = self._tried() is not None
        knocker = self._tried() if tried else record.round.mover
        down = all(self._down(best, player) for player in setup.seats)
        supplied = tried and quiet >= SUPPLY_S and len(self._cards) >= sum(setup.sizes) / 2
        if not setup.knocking or setup.face_up or knocker is None or not (down or supplied):
            return
        valid = ending(setup, knocker, best.hands, 0).outcome != Outcome.REFUSED
        if valid and quiet >= 2 * SECOND_LOOK_S:
            t, doubt = self._senses.view.time, self._sharings[1:] or best.strays or best.overfull
            yield from record.write("hands", t, Hands(knocker, best.hands), DOUBTFUL)
            if doubt or not (tried and down):
                text = f"Did {setup.names[knocker]} knock? Are the hands right?"
                yield from record.write("knock", t, Question(MISREAD, knocker, text=text), DOUBTFUL)

    def _worth(self, sharing: Sharing, player: int) -> object:
        """All that the score takes from a hand."""
        hand = self._hand(sharing, player)
        ender = self._record.round.knocker in (None, player)
        return hand.points * self._setup.knocking, hand.short, ender and bool(hand.complete)

    def _with_foreign(self, sharing: Sharing) -> Sharing:
        """A card that was never taken from the board, and now lies in a hand, is part of it."""
        lying, spots = self._record.round.cards, self._senses.spaces.spots
        missing = {name for at, name in lying.items() if spots[at].shows is Shows.NOTHING}
        hands, strays = list(sharing.hands), list(sharing.strays)
        for card in self._cards:
            if card.name not in missing - {UNKNOWN, WILD} or (player := card.owner) is None:
                continue
            own = [other for other in self._cards if other.name in sharing.hands[player]]
            melded = any(math.dist(card.place, other.place) < ONE_MELD for other in own)
            brought = player in self._senses.sitting_at(card.edge) and card.company > A_HAND
            # What lay there before the hand did is left over from the board.
            if card.first < min((other.first for other in own), default=math.inf) - STILL_S:
                continue
            extra = {other.name for other in own} >= set(sharing.hands[player])
            if (
                (melded or brought)
                and insisted_on(card.readings, card.last - card.first)
                and card.name not in hands[player]
            ):
                hands[player] += (card.name,) * extra
                strays.append((player, card.name))
        return replace(sharing, hands=tuple(hands), strays=tuple(strays))

    def _show(self, sharing: Sharing, player: int, confidence: float) -> Iterator[Entry]:
        if player in self._entered():
            return
        key, view = (self._attempt, player), self._senses.view
        places = [card.place for card in self._cards if card.owner == player]
        place = view.table.fractions(places[0]) if places else None
        earlier = [
            e for e in self._record.events("show") if e.id == self._record.reconciler.name(key)
        ]
        t = earlier[0].entry.t if earlier else view.time
        yield from self._record.write(
            key, t, Show(player, sharing.hands[player]), confidence, place
        )

    def _refuse(self, ender: int, quiet: float) -> Iterator[Entry]:
        """Only a hand that lies there in full is refused; the rules then say why."""
        best = self._with_foreign(self._sharings[0])
        self.wanted += [card.place for card in self.laid.lying if card.owner == ender]
        named = self._known.named(self._cards, ender)
        if self._record.round.result or quiet < SECOND_LOOK_S or Counter(best.hands[ender]) - named:
            return
        yield from self._show(best, ender, SURE)
        self._refused = self._record.round.knocker is None

    def _ask(self, doubtful: Sequence[int], strays: Sequence[tuple[int, str]]) -> Iterator[Entry]:
        """The hands are down by now, so a question may name their cards."""
        names, key = self._setup.names, (self._attempt, "question")
        if not doubtful and not strays:
            yield from self._record.erase(key)
            return
        sentences = [
            f"{names[player]} laid down {spoken(card)}, but was not seen to come by it."
            for player, card in strays
        ]
        if doubtful:
            whose = listed(f"{names[player]}'s" for player in doubtful)
            sentences.append(f"The camera is not sure of {whose} cards.")
        text = " ".join([*sentences, "Are the hands right?"])
        question = Question(MISREAD, strays[0][0] if strays else doubtful[0], text=text)
        yield from self._record.write(key, self._ended, question, DOUBTFUL)

    def _prompt(self, claimed: bool) -> str | None:
        now = self._record.round
        if now.result or self._refused:
            return None
        if now.knocker is None:
            asking = f"{LAY_DOWN} {TAP_KNOCK}" if self._setup.knocking else LAY_DOWN
            return asking if claimed else None
        nearly = self._sharings and 0 < self._unseen(self._sharings[0], now.knocker) < A_HAND
        if not self._sharings or not (now.knocker in now.shown or nearly):
            return LAY_DOWN
        waiting = [p for p in self._setup.seats if not self._down(self._sharings[0], p)]
        names = listed(self._setup.names[player] for player in waiting) if waiting else None
        return f"{names}: lay your cards down so that every corner shows." if names else None
