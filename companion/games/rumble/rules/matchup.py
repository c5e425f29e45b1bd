"""The match-up that ends a game of Knocking Rummy Rumble, with its arithmetic in words."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from companion.engine.cards import spoken
from companion.engine.errors import Refusal
from companion.engine.setup import HAND_SIZES, MOST_PLAYERS
from companion.engine.words import counted, listed
from companion.games.rumble.rules.deck import check_hands, points
from companion.games.rumble.rules.melds import Melding, best_melding, best_melding_of, complete_hand

KNOCK_LIMIT = 10
COMPLETE_BONUS = 25
UNDERCUT_BONUS = 25


@dataclass(frozen=True)
class Scoring:
    """The house rules that change what a hand is worth."""

    ace_high: bool = False
    wild_points: int = 10
    best_cards_only: bool = False
    tie_undercuts: bool = False


PRINTED = Scoring()


class Outcome(StrEnum):
    KNOCK = "knock"
    UNDERCUT = "undercut"
    COMPLETE = "complete"
    REFUSED = "refused"


@dataclass(frozen=True)
class Hand:
    """A hand laid down. `complete` is the melding that makes it a complete hand, if one does."""

    name: str
    size: int
    held: int
    short: bool
    melding: Melding
    complete: Melding | None
    arithmetic: str

    @property
    def points(self) -> int:
        return self.melding.points


@dataclass(frozen=True)
class Matchup:
    """A judged match-up. When it is refused, `headline` gives the reason and nobody scores."""

    outcome: Outcome
    knocker: int
    hands: tuple[Hand, ...]
    deadwood: tuple[int, ...]
    scores: tuple[int, ...]
    headline: str
    working: tuple[str, ...]


def lay_down(name: str, cards: Sequence[str], size: int, scoring: Scoring = PRINTED) -> Hand:
    """Sort one hand into its best melds and add up its extra cards."""
    high, wild = scoring.ace_high, scoring.wild_points
    if scoring.best_cards_only and len(cards) > size:
        melding = best_melding_of(size, cards, ace_high=high, wild_points=wild)
    else:
        melding = best_melding(cards, ace_high=high, wild_points=wild)
    terms = " + ".join(str(points(card, wild)) for card in melding.extra)
    total = counted(melding.points, "point")
    arithmetic = f"{terms} = {total}" if len(melding.extra) > 1 else total
    complete = complete_hand(size, cards, ace_high=high)
    return Hand(name, size, len(cards), len(cards) < size, melding, complete, arithmetic)


def verify_counts(
    held: Sequence[int], sizes: Sequence[int], knocker: int, names: Sequence[str]
) -> str | None:
    """Why the hand counts alone, which everybody can see, rule a knock out."""
    if held[knocker] < sizes[knocker]:
        return (
            f"{names[knocker]} cannot knock yet: it takes {sizes[knocker]} cards, "
            f"and {names[knocker]} holds {held[knocker]}."
        )
    if not any(held[seat] >= sizes[seat] for seat in range(len(held)) if seat != knocker):
        return f"{names[knocker]} cannot knock yet: nobody else holds enough cards to match up."
    return None


def verify_points(hand: Hand) -> str | None:
    """Why the knocker's own cards rule a knock out."""
    if hand.points <= KNOCK_LIMIT:
        return None
    return (
        f"{hand.name} cannot knock: the extra cards come to {hand.points} points, "
        f"and the most allowed is {KNOCK_LIMIT}."
    )


def score_matchup(
    hands: Sequence[Sequence[str]],
    knocker: int = 0,
    sizes: int | Sequence[int] = HAND_SIZES[0],
    names: Sequence[str] | None = None,
    scoring: Scoring = PRINTED,
) -> Matchup:
    """Judge a knock. Hands that no deck can make raise `Refusal`; a knock too early is refused."""
    names = names or [f"Player {seat + 1}" for seat in range(len(hands))]
    sizes = [sizes] * len(hands) if isinstance(sizes, int) else sizes
    _check_table(len(hands), knocker, sizes, names)
    check_hands(hands, names)
    laid = tuple(lay_down(*each, scoring) for each in zip(names, hands, sizes, strict=True))
    scores = [0] * len(laid)
    working = [_extra_cards(hand) for hand in laid]
    if laid[knocker].complete:
        outcome = Outcome.COMPLETE
        headline = _score_complete(laid, knocker, scores, working)
    elif reason := (
        verify_counts([hand.held for hand in laid], sizes, knocker, names)
        or verify_points(laid[knocker])
    ):
        outcome, headline = Outcome.REFUSED, reason
        working.append("Nobody scores, and play goes on.")
    else:
        outcome, headline = _score_knock(laid, knocker, scoring, scores, working)
    deadwood = tuple(hand.points for hand in laid)
    return Matchup(outcome, knocker, laid, deadwood, tuple(scores), headline, tuple(working))


def _check_table(players: int, knocker: int, sizes: Sequence[int], names: Sequence[str]) -> None:
    if not 1 <= players <= MOST_PLAYERS:
        raise Refusal(f"A match-up takes from 1 to {MOST_PLAYERS} hands, not {players}.")
    for noun, given in (("hand size", sizes), ("name", names)):
        if len(given) != players:
            raise Refusal(
                f"Give one {noun} for each hand: "
                f"there are {counted(len(given), noun)} for {counted(players, 'hand')}."
            )
    if wrong := [size for size in sizes if size not in HAND_SIZES]:
        raise Refusal(f"A winning hand has 7 or 10 cards, not {wrong[0]}.")
    if knocker not in range(players):
        raise Refusal("The knocker must be one of the players whose hands are shown.")


def _extra_cards(hand: Hand) -> str:
    if not hand.melding.extra:
        return f"{hand.name} has no extra cards: 0 points."
    return f"{hand.name} has {listed(map(spoken, hand.melding.extra))} extra: {hand.arithmetic}."


def _score_complete(
    laid: Sequence[Hand], winner: int, scores: list[int], working: list[str]
) -> str:
    own = laid[winner]
    rivals = [hand for seat, hand in enumerate(laid) if seat != winner]
    scores[winner] = COMPLETE_BONUS + sum(hand.points for hand in rivals)
    terms = "".join(f" + {hand.points} from {hand.name}" for hand in rivals)
    working.append(
        f"{own.name} has exactly {own.size} cards in runs and sets, which cannot be undercut."
    )
    working.append(
        f"{own.name} scores {COMPLETE_BONUS} for the complete hand{terms} = {scores[winner]}."
    )
    return f"{own.name} completes a {own.size}-card hand and scores {scores[winner]}."


def _score_knock(
    laid: Sequence[Hand], knocker: int, scoring: Scoring, scores: list[int], working: list[str]
) -> tuple[Outcome, str]:
    own = laid[knocker]
    if not own.melding.extra:
        working.append(
            f"{own.name}'s melds are not a complete hand, because no choice of them "
            f"makes exactly {own.size} cards. This is a knock with 0 points."
        )
    gains: list[int] = []
    undercutters: list[str] = []
    for seat, rival in enumerate(laid):
        if seat == knocker:
            continue
        if rival.short:
            working.append(
                f"{rival.name} holds {counted(rival.held, 'card')}, short of {rival.size}, "
                "and takes no part."
            )
        elif rival.points > own.points:
            gains.append(rival.points - own.points)
            working.append(
                f"{own.name} gets {rival.points} - {own.points} = {gains[-1]} from {rival.name}."
            )
        elif rival.points < own.points or scoring.tie_undercuts:
            scores[seat] = UNDERCUT_BONUS
            undercutters.append(rival.name)
            working.append(
                f"{rival.name} undercuts {own.name}, {rival.points} against {own.points}, "
                f"and gets {UNDERCUT_BONUS}."
            )
        else:
            working.append(
                f"{rival.name} ties with {own.name} on {own.points}: nothing either way."
            )
    scores[knocker] = sum(gains)
    if len(gains) > 1:
        working.append(f"{own.name} scores {' + '.join(map(str, gains))} = {sum(gains)}.")
    if undercutters:
        return Outcome.UNDERCUT, f"{own.name} knocks and is undercut by {listed(undercutters)}."
    return Outcome.KNOCK, f"{own.name} knocks and scores {sum(gains)}."
