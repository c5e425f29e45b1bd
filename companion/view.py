"""The public view of a game. Every route and the stream are fed from here alone."""

from dataclasses import asdict
from functools import lru_cache
from typing import Any

from companion.engine.codec import write_play
from companion.engine.errors import Refusal
from companion.engine.game import MOST_ENTRIES, Event, Game
from companion.engine.plays import Ruling
from companion.engine.record import write_record
from companion.engine.setup import write_setup
from companion.games.ruckus.rules.match import Ruckus, design_title
from companion.games.rumble.rules.board import ROLLS, Board
from companion.games.rumble.rules.match import Rumble
from companion.replay.windows import Filmed
from companion.secrecy import Secrecy
from companion.store.footage import Footage

Json = dict[str, Any]

VIEW_FORMAT = 1
RECENT_EVENTS = 40
NO_GAME: Json = {"format": VIEW_FORMAT, "game": None, "seen": 0, "players": [], "events": []}

_PUBLIC_FACTS = ("roll", "roll_seen", "from", "on")
_written = lru_cache(maxsize=MOST_ENTRIES)(write_play)


def public_view(number: int, game: Game, footage: Footage, recent: bool = False) -> Json:
    """With `recent`, only the latest events and those that wait for an answer."""
    match, secrecy = game.match, Secrecy(game)
    filmed = Filmed(number, game, footage, secrecy)
    scores, totals = match.scores(), match.totals()
    rulings = rulings_on(game)
    older = len(game.events) - RECENT_EVENTS if recent else 0
    return {
        "format": VIEW_FORMAT,
        "game": number,
        "seen": len(game.entries),
        "title": game.setup.title,
        "variation": game.setup.variation,
        "setup": write_setup(game.setup),
        "players": [
            asdict(player) | {"score": scores[seat], "range": totals[seat]}
            for seat, player in enumerate(game.setup.players)
        ],
        "winners": match.winners(),
        "next_dealer": match.next_dealer,
        "rounds": [asdict(result) | {"knocker": result.ender} for result in match.results()],
        "table": _piles(match) if isinstance(match, Ruckus) else _board(match, secrecy),
        "concealed": secrecy.concealed,
        "opened": secrecy.opened,
        "undo": _undo(game, secrecy),
        "events": [
            public_event(event, filmed, rulings)
            for at, event in enumerate(game.events)
            if at >= older or event.answers
        ],
    }


def public_record(game: Game) -> str:
    if Secrecy(game).concealed:
        raise Refusal("The hands are still concealed: finish this game, or open the record, first.")
    return write_record(game)


def board_view(board: Board) -> Json:
    return {
        "name": board.name,
        "spaces": sorted(board.spaces),
        "red": sorted(board.red),
        "go_again": board.go_again,
        "starts": board.starts,
    }


def _text(event: Event, secrecy: Secrecy) -> str:
    return event.brief or event.text if event.id in secrecy.hidden else event.text


def rulings_on(game: Game) -> dict[int, int]:
    return {e.entry.play.on: e.id for e in game.events if isinstance(e.entry.play, Ruling)}


def public_event(event: Event, filmed: Filmed, rulings: dict[int, int]) -> Json:
    secrecy = filmed.secrecy
    hidden = event.id in secrecy.hidden
    facts = {
        name: fact for name, fact in event.facts.items() if not hidden or name in _PUBLIC_FACTS
    }
    return facts | {
        "id": event.id,
        "t": round(event.entry.t, 2),
        "round": event.round,
        "kind": event.kind,
        "player": event.player,
        "text": _text(event, secrecy),
        "foul": event.foul,
        "question": event.question,
        "why": event.why,
        "verdict": event.verdict,
        "answers": event.answers,
        "counts": event.counts,
        "source": event.entry.source,
        "corrected": event.corrected,
        "play": None if hidden else _written(event.entry.play),
        "ruling": rulings.get(event.id) if event.verdict else None,
        "replay": filmed.around(event) and f"/api/games/{filmed.number}/events/{event.id}.mp4",
    }


def _undo(game: Game, secrecy: Secrecy) -> str | None:
    """What the Undo button would take back."""
    last = game.last_done()
    if not last:
        return None
    event = next((event for event in reversed(game.events) if event.entry is last), None)
    return _text(event, secrecy) if event else "A play was removed."


def _piles(match: Ruckus) -> Json:
    table: Json = {"designs": {design: design_title(design) for design in match.setup.designs}}
    if not (now := match.round):
        return table
    piles, hands = now.to_count() if now.over else ([], [])
    return table | {
        "dealer": now.dealer,
        "stock": now.stock,
        "entered": bool(now.entered),
        "piles": [
            {"id": p.name, "player": p.owner, "design": p.design, "size": now.tally.span(p.size)}
            for p in now.piles.values()
        ],
        "in_piles": [now.tally.span(now.in_piles(seat)) for seat in match.seats],
        "held": [now.held(seat) for seat in match.seats],
        "to_count": {"piles": piles, "hands": hands},
    }


def _board(match: Rumble, secrecy: Secrecy) -> Json:
    table: Json = {"board": board_view(match.board), "to_deal": sorted(match.unread_board())}
    if not (now := match.running):
        return table
    return table | {
        "cards": [{"at": at, "card": card} for at, card in sorted(now.cards.items())],
        "markers": now.markers.copy(),
        "turn": now.turn,
        "turns": now.turns,
        "again": now.again,
        "mover": now.mover,
        "askable": now.askable(),
        "knocker": now.knocker,
        "shown": sorted(now.shown),
        "refusal": now.refusal,
        "held": [len(hand) for hand in now.hands],
        "hands": [
            None if secrecy.concealed and seat not in now.shown else hand.copy()
            for seat, hand in enumerate(now.hands)
        ],
        "landings": [
            {roll: sorted(match.landings(now, seat, roll)) for roll in ROLLS}
            for seat in match.seats
        ],
    }
