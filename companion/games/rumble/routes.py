"""Rummy Rumble's own pages and routes: boards, learning to move, and the match-up."""

from flask import Blueprint, render_template, request

from companion.engine.cards import parse_cards
from companion.engine.setup import MARKERS
from companion.engine.values import read_choice
from companion.games.rumble.boards import Boards
from companion.games.rumble.matchup.routes import matchup_routes
from companion.games.rumble.rules.board import ROLLS, Space, read_board, read_space
from companion.games.rumble.shapes import BoardList, BoardView, TypedCards
from companion.games.rumble.view import board_view
from companion.live.camera import Camera
from companion.live.keeper import Scorekeeper
from companion.web.api import json_body


def rumble_routes(keeper: Scorekeeper, camera: Camera) -> Blueprint:
    routes = Blueprint("rumble", __name__)
    routes.register_blueprint(matchup_routes(keeper, camera))

    @routes.get("/learn")
    def learn() -> str:
        return render_template("rumble/learn.html")

    @routes.get("/board")
    def board() -> str:
        rows = Boards(keeper.home).named(None).picture
        return render_template("rumble/board.html", rows=rows)

    @routes.get("/api/cards")
    def cards() -> TypedCards:
        return {"cards": parse_cards(request.args.get("text", ""))}

    @routes.get("/api/boards")
    def boards() -> BoardList:
        found = Boards(keeper.home)
        return {"boards": [board_view(board) for board in found.all], "problems": found.problems}

    @routes.post("/api/boards")
    def describe_board() -> BoardView:
        board = read_board(json_body())
        Boards(keeper.home).save(board)
        return board_view(board)

    @routes.get("/api/landings")
    def landings() -> dict[str, list[Space]]:
        board = Boards(keeper.home).named(request.args.get("board"))
        marker = read_choice(request.args.get("marker", MARKERS[0]), "A marker", MARKERS)
        at = read_space(request.args["at"], board) if "at" in request.args else None
        return {str(roll): sorted(board.landings(marker, at, roll)) for roll in ROLLS}

    return routes
