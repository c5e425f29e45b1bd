"""Games in brief, and each player's records over all of them."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from companion.engine.game import Game
from companion.engine.setup import Player
from companion.engine.values import plain

SUMMARY_FORMAT = 1


def summarise(game: Game) -> dict[str, Any]:
    """Only what has been played out: nothing here is ever concealed."""
    setup, match = game.setup, game.match
    results, totals = match.results(), match.totals()
    ended = [result for result in results if result.over]
    # Without a goal a match has no end but the one that the players give it by stopping.
    at_rest = setup.goal is None and len(ended) == len(results) > 0
    steals = Counter(e.player for e in game.events if e.kind == "steal" and e.counts)
    return {
        "format": SUMMARY_FORMAT,
        "title": setup.title,
        "family": setup.variation if setup.variation in ("solitaire", "knocking") else setup.game,
        "rounds": len(ended),
        "disputes": sorted(e.entry.t for e in game.events if e.topic or e.corrected),
        "winners": match.leaders() if at_rest else match.winners(),
        "players": [
            {
                "name": player.name,
                "marker": player.marker,
                "size": player.size,
                "score": str(totals[seat]),
                "best": max((result.ranges[seat].least for result in ended), default=0),
                "ended": sum(result.ender == seat for result in ended),
                "turns": min((result.turns for result in ended if result.turns), default=None),
                "steals": steals[seat],
            }
            for seat, player in enumerate(setup.players)
        ],
    }


@dataclass
class Tallies:
    """One player's figures in one family of games."""

    matches: int = 0
    wins: int = 0
    rounds: int = 0
    ended: int = 0
    best: int = 0
    steals: int = 0


@dataclass
class Records:
    name: str
    marker: str
    families: dict[str, Tallies] = field(default_factory=dict)
    fewest_turns: dict[int, int] = field(default_factory=dict)  # in Solitaire, by hand size


def fewest_turns(summaries: Iterable[dict[str, Any]], player: Player) -> int | None:
    """A player's best ever game of Solitaire with their present hand size."""
    for own in player_records(each for each in summaries if each["family"] == "solitaire"):
        if plain(own.name) == plain(player.name):
            return own.fewest_turns.get(player.size)
    return None


def player_records(summaries: Iterable[dict[str, Any]]) -> list[Records]:
    """The same name, however it was capitalised, is the same player."""
    everybody: dict[str, Records] = {}
    for summary in summaries:
        for seat, player in enumerate(summary["players"] if summary["rounds"] else ()):
            own = everybody.setdefault(
                plain(player["name"]), Records(player["name"], player["marker"])
            )
            tallies = own.families.setdefault(summary["family"], Tallies())
            tallies.matches += bool(summary["winners"])
            tallies.wins += seat in summary["winners"]
            tallies.rounds += summary["rounds"]
            tallies.ended += player["ended"]
            tallies.steals += player["steals"]
            tallies.best = max(tallies.best, player["best"])
            if turns := player["turns"]:
                size = player["size"]
                own.fewest_turns[size] = min(turns, own.fewest_turns.get(size, turns))
    return sorted(everybody.values(), key=lambda own: plain(own.name))
