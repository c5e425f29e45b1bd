"""The routes that the pages' scripts use."""

import threading
from collections.abc import Iterator

from flask import Blueprint, Response, abort, request

from companion.engine.setup import read_board
from companion.engine.values import read_choice
from companion.games.rumble.rules.board import MARKERS, ROLLS, read_space
from companion.games.rumble.rules.cards import parse_cards
from companion.live.keeper import Scorekeeper
from companion.store.boards import Boards
from companion.taps import Tap
from companion.view import Json, board_view

MOST_SCREENS = 24
HEARTBEAT_SECONDS = 3.0
GAME = "<int(max=999999999):number>"


def json_body() -> object:
    try:
        return request.get_json()
    except RecursionError:
        abort(400)


def _tap() -> Tap:
    return Tap.read(json_body())


def api_routes(keeper: Scorekeeper) -> Blueprint:
    api = Blueprint("api", __name__, url_prefix="/api")
    screens = threading.BoundedSemaphore(MOST_SCREENS)

    @api.get("/state")
    def state() -> Json:
        return keeper.state(recent="recent" in request.args)

    @api.get("/stream")
    def stream() -> Response:
        if not screens.acquire(blocking=False):
            abort(503, f"Railbird can keep {MOST_SCREENS} screens up to date: close one.")

        def messages() -> Iterator[str]:
            for news in keeper.news.follow(HEARTBEAT_SECONDS):
                yield f"event: state\ndata: {news}\n\n" if news else "event: beat\ndata:\n\n"

        response = Response(messages(), mimetype="text/event-stream")
        response.call_on_close(screens.release)
        return response

    @api.post("/taps")
    def tap() -> Json:
        return keeper.tap(_tap())

    @api.post("/games")
    def start() -> Json:
        return keeper.start(_tap())

    @api.get(f"/games/{GAME}")
    def game(number: int) -> Json:
        return keeper.past_game(number)

    @api.post(f"/games/{GAME}/resume")
    def resume(number: int) -> Json:
        return keeper.resume(_tap(), number)

    @api.get(f"/games/{GAME}/record")
    def record(number: int) -> Response:
        saved_as = {"Content-Disposition": f"attachment; filename=railbird-game-{number}.txt"}
        return Response(keeper.record(number), mimetype="text/plain", headers=saved_as)

    @api.get("/cards")
    def cards() -> Json:
        return {"cards": parse_cards(request.args.get("text", ""))}

    @api.get("/boards")
    def boards() -> Json:
        found = Boards(keeper.home)
        return {"boards": [board_view(board) for board in found.all], "problems": found.problems}

    @api.post("/boards")
    def describe_board() -> Json:
        board = read_board(json_body())
        Boards(keeper.home).save(board)
        return board_view(board)

    @api.get("/landings")
    def landings() -> Json:
        board = Boards(keeper.home).named(request.args.get("board"))
        marker = read_choice(request.args.get("marker", MARKERS[0]), "A marker", MARKERS)
        at = read_space(request.args["at"], board) if "at" in request.args else None
        return {str(roll): sorted(board.landings(marker, at, roll)) for roll in ROLLS}

    return api
