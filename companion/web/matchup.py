"""The match-up page's routes: the live picture, photos, and scoring hands."""

import base64
from dataclasses import asdict, fields
from functools import lru_cache
from typing import Any

from flask import Blueprint, Response, abort, render_template, request

from companion.camera import Camera
from companion.keeper import Scorekeeper
from companion.referee.advice import advice
from companion.referee.seating import seatings
from companion.rules.cards import DECK, parse_card
from companion.rules.errors import Refusal, quoted
from companion.rules.matchup import MOST_PLAYERS, Scoring, score_matchup
from companion.rules.setup import read_player, read_setting
from companion.rules.values import read_fields, read_list, read_text, read_whole
from companion.view import Json
from vision.observation import Observation, Thing

MOST_PHOTO_BYTES = 60_000_000
CONCEALED = "The camera could see into a hand, so it is not shown until somebody knocks."


def _card(card: Thing) -> Json:
    return {"card": card.name, "confidence": card.confidence, "outline": card.outline}


def _sighting(seen: Observation) -> Json:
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
    players = [read_player(p) for p in read_list(given.get("players"), "The players", MOST_PLAYERS)]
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
    switches: dict[str, Any] = {name: read_setting(name, value) for name, value in rules.items()}
    knocker = read_whole(given.get("knocker", 0), "The knocker", 0, MOST_PLAYERS - 1)
    sizes, names = [p["size"] for p in players], [p["name"] for p in players]
    return asdict(score_matchup(hands, knocker, sizes, names, Scoring(**switches)))


def matchup_routes(keeper: Scorekeeper, camera: Camera) -> Blueprint:
    routes = Blueprint("matchup", __name__)
    live_sighting = lru_cache(maxsize=1)(_sighting)

    def concealed() -> bool:
        state = keeper.state()
        return bool(state.get("concealed")) and state["table"].get("knocker") is None

    @routes.get("/matchup")
    def page() -> str:
        return render_template("matchup.html")

    @routes.get("/api/camera")
    def live() -> Json:
        if concealed():
            return {"trouble": CONCEALED, "sighting": None}
        seen = camera.seen()
        return {"trouble": camera.trouble, "sighting": seen and live_sighting(seen)}

    @routes.get("/api/camera/picture")
    def picture() -> Response:
        if concealed():
            abort(403, CONCEALED)
        if not (jpeg := camera.jpeg()):
            abort(503, camera.trouble or "The camera is starting.")
        return Response(jpeg, mimetype="image/jpeg")

    @routes.post("/api/matchup/photo")
    def photo() -> Json:
        request.max_content_length = MOST_PHOTO_BYTES
        if not (file := request.files.get("photo")):
            raise Refusal("No photo came with that request.")
        seen, jpeg = camera.read_photo(file.stream, quoted(file.filename))
        shown = f"data:image/jpeg;base64,{base64.b64encode(jpeg).decode()}"
        return _sighting(seen) | {"picture": shown}

    @routes.post("/api/matchup")
    def score() -> Json:
        try:
            return _score(request.get_json())
        except RecursionError:
            abort(400)

    return routes
