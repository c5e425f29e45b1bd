"""The match-up page's routes: the live picture, photos, and scoring hands."""

from dataclasses import asdict, fields
from functools import lru_cache
from typing import Any

from flask import Blueprint, render_template

from companion.engine.cards import parse_card
from companion.engine.errors import Refusal
from companion.engine.setup import MOST_PLAYERS, read_player
from companion.engine.values import read_fields, read_list, read_text, read_whole
from companion.games.rumble.rules.deck import DECK
from companion.games.rumble.rules.matchup import Scoring, score_matchup
from companion.games.rumble.rules.setup import RumbleSetup
from companion.games.rumble.seating import seatings
from companion.games.rumble.shapes import CameraNews, MatchupPicture, SeenCard
from companion.live.camera import Camera
from companion.live.keeper import Scorekeeper
from companion.pictures.advice import advice
from companion.view.public import Json
from companion.web.api import json_body
from companion.web.pictures import (
    concealed,
    data_url,
    shown,
    uploaded_photo,
)
from vision.observation import Observation, Thing


def _card(card: Thing) -> SeenCard:
    return {"card": card.name, "confidence": card.confidence, "outline": card.outline}


def _sighting(seen: Observation) -> MatchupPicture:
    return {
        "time": seen.time,
        "size": seen.size,
        "advice": advice(seen),
        "seatings": [
            [{"seat": hand.seat, "cards": list(map(_card, hand.cards))} for hand in hands]
            for hands in seatings(seen)
        ],
    }


def _score(body: object) -> Json:
    given = read_fields(body, "A match-up", ("players", "hands", "knocker", "rules"))
    players: list[Json] = []
    for each in read_list(given.get("players"), "The players", MOST_PLAYERS):
        players.append(read_player(each, players))
    hands = [
        [parse_card(read_text(card, "A card", 20)) for card in read_list(hand, "A hand", len(DECK))]
        for hand in read_list(given.get("hands"), "The hands", MOST_PLAYERS)
    ]
    for player, hand in zip(players, hands, strict=False):
        if not hand:
            raise Refusal(f"{player['name']} has no cards yet.")
    rules = read_fields(
        given.get("rules", {}), "The house rules", [f.name for f in fields(Scoring)]
    )
    switches: dict[str, Any] = {
        name: RumbleSetup.settings[name].read(value) for name, value in rules.items()
    }
    knocker = read_whole(given.get("knocker", 0), "The knocker", 0, MOST_PLAYERS - 1)
    sizes, names = [p["size"] for p in players], [p["name"] for p in players]
    return asdict(score_matchup(hands, knocker, sizes, names, Scoring(**switches)))


def matchup_routes(keeper: Scorekeeper, camera: Camera) -> Blueprint:
    routes = Blueprint("matchup", __name__)
    live_sighting = lru_cache(maxsize=1)(_sighting)

    @routes.get("/matchup")
    def page() -> str:
        return render_template("rumble/matchup.html")

    @routes.get("/api/camera")
    def live() -> CameraNews:
        if why := concealed(keeper):
            return {"trouble": why, "sighting": None}
        seen = camera.seen()
        return {"trouble": camera.trouble, "sighting": live_sighting(seen) if seen else None}

    @routes.post("/api/matchup/photo")
    def photo() -> MatchupPicture:
        with uploaded_photo() as picture:
            seen = camera.recognizer().observe(picture)
            return {**_sighting(seen), "picture": data_url(shown(picture))}

    @routes.post("/api/matchup")
    def score() -> Json:
        return _score(json_body())

    return routes
