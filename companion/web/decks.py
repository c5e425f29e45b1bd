"""The routes for picture decks: listing them, their pictures, and teaching one."""

import base64
import io
from dataclasses import replace

from flask import Blueprint, Response, abort, request

from companion.engine.designs import MOST_DESIGNS
from companion.engine.errors import Refusal
from companion.engine.values import plain, read_fields, read_list
from companion.games.registry import GAMES
from companion.live.camera import Camera
from companion.live.keeper import Scorekeeper
from companion.pictures import teaching
from companion.pictures.loading import seeing
from companion.store.decks import BACK, Decks, design_names
from companion.web.api import json_body
from companion.web.pictures import data_url, live_picture, uploaded_photo
from companion.web.shapes import CardPictures, DeckLearnt, DeckList
from vision.capture.photos import as_jpeg, decode_photo, shrunk
from vision.decks.enrolment import FACE_LENGTH
from vision.geometry.boxes import Array

MOST_DECK_BYTES = 10_000_000


def _face(url: object) -> Array:
    try:
        jpeg = base64.b64decode(str(url).partition(",")[2])
    except ValueError:
        raise Refusal("A design's picture must be a data URL.") from None
    with seeing():
        return shrunk(decode_photo(io.BytesIO(jpeg), "A design"), FACE_LENGTH)


def _offered(faces: list[tuple[Array, bool]]) -> CardPictures:
    if not faces:
        raise Refusal("No cards were found: lay them apart, each whole in the picture.")
    pictures = ((data_url(as_jpeg(face, teaching.KEPT_QUALITY)), back) for face, back in faces)
    return {"cards": [{"picture": url, "back": back} for url, back in pictures]}


def deck_routes(keeper: Scorekeeper, camera: Camera) -> Blueprint:
    routes, refereeing = Blueprint("decks", __name__), camera.refereeing

    @routes.get("/api/decks")
    def decks() -> DeckList:
        return {"decks": [{"name": d.name, "designs": d.designs} for d in Decks(keeper.home).all()]}

    @routes.get("/api/decks/picture")
    def picture() -> Response:
        taught = refereeing.taught
        if not taught or (jpeg := taught.pictures.get(request.args.get("design", ""))) is None:
            abort(404)
        return Response(
            jpeg, mimetype="image/jpeg", headers={"Cache-Control": "private, max-age=86400"}
        )

    @routes.post("/api/decks/cards")
    def cards() -> CardPictures:
        """The cards in an uploaded photo, or else under the camera."""
        if request.mimetype != "multipart/form-data":
            return _offered(
                teaching.faces_on_table(camera.recognizer(), live_picture(keeper, camera))
            )
        with uploaded_photo() as photo:
            return _offered(teaching.faces_on_table(camera.recognizer(), photo))

    @routes.post("/api/decks")
    def learn() -> DeckLearnt:
        request.max_content_length = MOST_DECK_BYTES
        given = read_fields(json_body(), "A deck", ("name", "designs", "despite_warnings"))
        listed = read_list(given.get("designs"), "The designs", MOST_DESIGNS + 1)
        designs = [read_fields(design, "A design", ("name", "picture")) for design in listed]
        names = design_names([design.get("name") for design in designs])
        printed = {design for spec in GAMES.values() for design in spec.printed_designs}
        names = [plain(n) if n != BACK and plain(n) in printed else n for n in names]
        faces = {
            name: _face(design.get("picture")) for name, design in zip(names, designs, strict=True)
        }
        if not given.get("despite_warnings") and (warnings := teaching.warnings_about(faces)):
            return {"deck": None, "warnings": warnings}
        taught = teaching.learn(keeper.home, given.get("name"), faces)
        refereeing.place(replace(refereeing.placing, deck=taught.name))
        return {"deck": taught.name, "warnings": []}

    return routes
