"""`railbird matchup`: score a knock from typed or photographed hands."""

import json
import os
import re
from collections.abc import Callable
from dataclasses import asdict
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

import click

from companion.cli.options import detector_options, json_option
from companion.engine.cards import parse_cards, spoken
from companion.engine.errors import Refusal
from companion.engine.setup import MOST_PENALTY
from companion.engine.values import UNKNOWN
from companion.engine.words import counted
from companion.games.rumble.options import read_sizes
from companion.games.rumble.rules.matchup import Matchup, Scoring, score_matchup
from companion.games.rumble.seating import face_up
from companion.pictures.loading import open_recognizer, seeing

if TYPE_CHECKING:
    from vision.recognizer import Recognizer

_FILE_ENDING = re.compile(r"\.[a-z][a-z0-9]{2,3}$", re.IGNORECASE)


@click.command()
@click.argument("hands", nargs=-1, required=True)
@click.option(
    "--size",
    default="7",
    metavar="7|10|7,10,...",
    help="Cards in a full hand: for all, or for each.",
)
@click.option("--ace-high", is_flag=True, help="Let a run end queen, king, ace.")
@click.option(
    "--wild-points",
    type=click.IntRange(0, MOST_PENALTY),
    default=Scoring.wild_points,
    help="What an extra wild card costs.",
)
@click.option("--best-cards-only", is_flag=True, help="Count only each hand's best 7 or 10 cards.")
@click.option("--tie-undercuts", is_flag=True, help="Let a tie undercut the knocker.")
@json_option
@detector_options
def matchup(
    hands: tuple[str, ...],
    size: str,
    ace_high: bool,
    wild_points: int,
    best_cards_only: bool,
    tie_undercuts: bool,
    as_json: bool,
    runner: str,
    model: Path | None,
) -> None:
    """Score a Knocking Rummy Rumble match-up. The first hand knocks.

    Each hand is typed in quotes ("7H 8H 9H wild ...") or is a photo of that hand alone.
    """
    if len(hands) < 2:
        raise Refusal("A match-up needs at least two hands, each in its own quotes or photo.")
    sizes, recognizer = read_sizes(size), cache(lambda: open_recognizer(runner, model))
    scoring = Scoring(ace_high, wild_points, best_cards_only, tie_undercuts)
    result = score_matchup([_cards(hand, recognizer) for hand in hands], 0, sizes, scoring=scoring)
    click.echo(json.dumps(asdict(result)) if as_json else _in_words(result))


def _cards(hand: str, recognizer: Callable[[], "Recognizer"]) -> list[str]:
    # Unlike Path's, this check says no to text that is too long to be a file's name.
    if not os.path.exists(hand):  # noqa: PTH110
        try:
            return parse_cards(hand)
        except Refusal:
            if not _FILE_ENDING.search(hand):
                raise
    with seeing():
        from vision.capture.photos import open_photo

        picture = open_photo(Path(hand))
    cards = [card.name for card in face_up(recognizer().observe(picture))]
    if not cards:
        raise Refusal(f"No face-up cards were found in {hand}.")
    if unread := cards.count(UNKNOWN):
        raise Refusal(
            f"{counted(unread, 'card')} in {hand} could not be read: take it again with a corner "
            f"of every card showing, or type the hand (seen: {' '.join(cards)})."
        )
    return cards


def _in_words(result: Matchup) -> str:
    lines = [result.headline, ""]
    for hand, score in zip(result.hands, result.scores, strict=True):
        lines.append(f"{hand.name} scores {score}")
        rows: list[tuple[str, tuple[str, ...]]] = [
            (meld.kind, meld.cards) for meld in hand.melding.melds
        ]
        rows += [("extra", hand.melding.extra), ("spare", hand.melding.spare)]
        lines += [f"  {kind:<6}{' '.join(map(spoken, cards))}" for kind, cards in rows if cards]
    return "\n".join([*lines, "", *result.working])
