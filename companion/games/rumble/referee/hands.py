"""Reads the hands from the cards laid down, and says how much of each has been seen."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from companion.engine.cards import WILD
from companion.engine.values import UNKNOWN
from companion.games.rumble.referee.laid_card_tracks import (
    LAID_CARDS,
    LaidCardTrack,
    LaidCardTracks,
)
from companion.games.rumble.referee.naming import confirmed_name
from companion.games.rumble.referee.provenance import HandsHypothesis, Provenance, TypedHands
from companion.games.rumble.referee.round_log import RoundLog
from companion.games.rumble.referee.space_tracks import Shows
from companion.games.rumble.referee.tracks import RumbleTracks
from companion.games.rumble.rules.matchup import Hand, lay_down, verify_points


@dataclass(frozen=True)
class HandReadingSettings:
    fewest_cards: int = 3  # so many laid down are the start of a hand
    next_deal_cards: int = 6  # so many strange ones after the result are the next deal
    left_over_s: float = 0.7  # a card that lay there so long before a hand is from the board


HAND_READING = HandReadingSettings()

_lay_down = lru_cache(maxsize=512)(lay_down)


class HandReader:
    """Keeps the `hypotheses` of who holds what, likeliest first, and the `cards` behind them."""

    def __init__(self, tracks: RumbleTracks, log: RoundLog, laid: LaidCardTracks) -> None:
        self._tracks, self._log, self._laid = tracks, log, laid
        self.hypotheses: list[HandsHypothesis] = []
        self.cards: list[LaidCardTrack] = []
        self._basis: object = None  # all that the hypotheses were worked out from

    def read(self, cards: Sequence[LaidCardTrack], typed: TypedHands, ended: float) -> bool:
        """Update the hypotheses. `ended` is when the round was scored, or infinity.

        Returns False, and keeps the old ones, on finding that the next board is being dealt.
        """
        log, laid = self._log, self._laid
        plays = [event.entry.id for event in log.events("deal", "move", "pass", "space")]
        basis = [(card, card.name) for card in cards], plays, typed
        if basis == self._basis:
            return True
        self._basis, self.provenance = basis, Provenance(log)
        expected = (UNKNOWN, *self.provenance.cards)
        strange = sum(card.name not in expected and card.first > ended for card in laid.lying)
        if log.state.result and strange >= HAND_READING.next_deal_cards:
            return False
        laid.vote(cards, self.provenance.taker)
        shown = [card for card in (*laid.gone, *cards) if card.owner is not None]
        if log.state.result:  # cards that are being gathered up say nothing of whose they were
            early = {card.name for card in shown if card.first < ended}
            shown = [card for card in shown if card.first < ended or card.name not in early]
        # A wild that is shown twice must not count as two, so only an owner's latest are kept.
        wilds = [card for card in shown if card.name == WILD]
        latest = {card.owner: card.voted for card in sorted(wilds, key=lambda card: card.voted)}
        self.cards = [c for c in shown if c.name != WILD or c.voted == latest[c.owner]]
        self.hypotheses = self.provenance.hypotheses(self.cards, typed)
        return True

    def hand(self, hypothesis: HandsHypothesis, player: int) -> Hand:
        """A player's cards, melded and scored."""
        setup = self._log.setup
        return _lay_down(
            setup.names[player], hypothesis.hands[player], setup.sizes[player], setup.scoring
        )

    def unseen(self, hypothesis: HandsHypothesis, player: int) -> int:
        """How many of a hand's cards have not been laid down, legibly or otherwise."""
        seen = Counter(c.name for c in self.cards if c.name != WILD or c.owner == player)
        lying = [card for card in self.cards if card.owner == player and card in self._laid.lying]
        unread = len(lying) - self.provenance.named(lying, player).total()
        return max(0, (Counter(hypothesis.hands[player]) - seen).total() - unread)

    def may_end(self, hypothesis: HandsHypothesis, player: int) -> bool:
        """Whether a hand is complete, or is good enough for the knock that has been tapped."""
        hand, knocker = self.hand(hypothesis, player), self._log.state.knocker
        knocks = self._log.events("knock")
        knocked = bool(knocks) and knocker is not None and knocks[-1].player == knocker
        return bool(hand.complete) or (knocked and not hand.short and not verify_points(hand))

    def score_differs(self, hypotheses: Sequence[HandsHypothesis], player: int) -> bool:
        """Whether some hypotheses disagree on anything that the score takes from a hand."""
        ender, knocking = self._log.state.knocker in (None, player), self._log.setup.knocking
        hands = (self.hand(each, player) for each in hypotheses)
        return len({(h.points * knocking, h.short, ender and bool(h.complete)) for h in hands}) > 1

    def with_board_cards(self, hypothesis: HandsHypothesis) -> HandsHypothesis:
        """The hypothesis, with the cards in a hand that no move took from the board as strays."""
        spaces, on_board = self._tracks.spaces, self._log.state.cards
        missing = {name for at, name in on_board.items() if spaces[at].shows is Shows.NOTHING}
        hands, strays = list(hypothesis.hands), list(hypothesis.strays)
        for card in self.cards:
            if card.name not in missing - {UNKNOWN, WILD} or (player := card.owner) is None:
                continue
            own = [other for other in self.cards if other.name in hypothesis.hands[player]]
            if card.name not in hands[player] and self._laid_with(card, own, player):
                if {other.name for other in own} >= set(hypothesis.hands[player]):
                    hands[player] += (card.name,)  # the rest is all there, so it is no misreading
                strays.append((player, card.name))
        return replace(hypothesis, hands=tuple(hands), strays=tuple(strays))

    def _laid_with(self, card: LaidCardTrack, hand: Sequence[LaidCardTrack], player: int) -> bool:
        """Whether a card that is plainly read went down as a part of a player's hand."""
        began = min((other.first for other in hand), default=math.inf)
        if card.first < began - HAND_READING.left_over_s:
            return False
        melded = any(math.dist(card.place, other.place) < LAID_CARDS.one_meld for other in hand)
        their_arm = player in self._tracks.sitting_at(card.edge)
        brought = their_arm and card.hand_size > HAND_READING.fewest_cards
        return (melded or brought) and bool(confirmed_name(card.readings, card.lasted))
