"""The routes for refereeing by camera: its status and settings, and teaching a deck."""

import base64
import io
import json
import zlib
from dataclasses import asdict, replace

from flask import Blueprint, Response, abort, render_template, request, url_for

from companion.engine.designs import MOST_DESIGNS, design_title
from companion.engine.errors import Refusal
from companion.engine.values import plain, read_fields, read_list
from companion.games.ruckus.rules.setup import RULEBOOK_DESIGNS
from companion.live.camera import Camera
from companion.live.keeper import Scorekeeper
from companion.pictures import teaching
from companion.pictures.loading import seeing
from companion.replay.outlines import outlines
from companion.store.decks import BACK, Decks, TaughtDeck, design_names
from companion.store.placing import read_placing
from companion.view.public import Json
from companion.web.api import json_body
from companion.web.pictures import concealed, data_url, live_picture, uploaded_photo
from vision.capture.photos import as_jpeg, decode_photo, shrunk
from vision.decks.enrolment import FACE_LENGTH
from vision.geometry.boxes import Array

MOST_DECK_BYTES = 10_000_000


def _addresses(taught: TaughtDeck) -> dict[str, str]:
    """Each changes with its picture, so that a browser can keep them."""
    return {
        design: url_for(".picture", design=design, v=zlib.crc32(jpeg))
        for design, jpeg in taught.pictures.items()
    }


def _face(url: object) -> Array:
    try:
        jpeg = base64.b64decode(str(url).partition(",")[2])
    except ValueError:
        raise Refusal("A design's picture must be a data URL.") from None
    with seeing():
        return shrunk(decode_photo(io.BytesIO(jpeg), "A design"), FACE_LENGTH)


def _offered(faces: list[tuple[Array, bool]]) -> Json:
    if not faces:
        raise Refusal("No cards were found: lay them apart, each whole in the picture.")
    pictures = ((data_url(as_jpeg(face, teaching.KEPT_QUALITY)), back) for face, back in faces)
    return {"cards": [{"picture": url, "back": back} for url, back in pictures]}


def referee_routes(keeper: Scorekeeper, camera: Camera) -> Blueprint:
    routes, refereeing = Blueprint("referee", __name__), camera.refereeing

    @routes.get("/api/referee")
    def status() -> Json:
        referee, taught = refereeing.status, refereeing.taught
        seen, piles = referee.seen, referee.piles
        return asdict(refereeing.placing) | {
            "game": keeper.on_table and keeper.on_table.number,
            "deck": taught and taught.name,
            "pictures": _addresses(taught) if taught else {},
            "trouble": camera.trouble,
            "camera": camera.picture() is not None,
            "live": camera.picture() is not None and not concealed(keeper),
            "ended": bool((feed := camera.feed) and feed.ended),
            "doing": camera.doing,
            "hindrance": refereeing.hindrance,
            "prompt": referee.prompt,
            "size": seen and seen.size,
            "marks": outlines(seen, piles)["marks"] if seen and piles else [],
            "board": referee.board,
        }

    @routes.post("/api/referee")
    def place() -> Json:
        now = json.loads(json.dumps(asdict(refereeing.placing)))
        given = read_fields(json_body(), "The table", list(now))
        placing = read_placing(now | given)
        if placing.deck and "deck" in given:
            placing = replace(placing, deck=Decks(keeper.home).named(placing.deck).name)
        refereeing.place(placing)
        return status()

    @routes.get("/teach")
    def teach() -> str:
        names = [design_title(design) for design in RULEBOOK_DESIGNS]
        return render_template("teach.html", names=names)

    @routes.get("/api/decks")
    def decks() -> Json:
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
    def cards() -> Json:
        """The cards in an uploaded photo, or else under the camera."""
        if request.mimetype != "multipart/form-data":
            return _offered(
                teaching.faces_on_table(camera.recognizer(), live_picture(keeper, camera))
            )
        with uploaded_photo() as photo:
            return _offered(teaching.faces_on_table(camera.recognizer(), photo))

    @routes.post("/api/decks")
    def learn() -> Json:
        request.max_content_length = MOST_DECK_BYTES
        given = read_fields(json_body(), "A deck", ("name", "designs", "despite_warnings"))
        listed = read_list(given.get("designs"), "The designs", MOST_DESIGNS + 1)
        designs = [read_fields(design, "A design", ("name", "picture")) for design in listed]
        names = design_names([design.get("name") for design in designs])
        names = [plain(n) if n != BACK and plain(n) in RULEBOOK_DESIGNS else n for n in names]
        faces = {
            name: _face(design.get("picture")) for name, design in zip(names, designs, strict=True)
        }
        if not given.get("despite_warnings") and (warnings := teaching.warnings_about(faces)):
            return {"deck": None, "warnings": warnings}
        taught = teaching.learn(keeper.home, given.get("name"), faces)
        refereeing.place(replace(refereeing.placing, deck=taught.name))
        return {"deck": taught.name, "warnings": []}

    return routes
