"""The one page of Ruckus's own, on which its deck is taught."""

from flask import Blueprint, render_template

from companion.engine.designs import design_title
from companion.games.ruckus.rules.setup import RULEBOOK_DESIGNS


def ruckus_routes() -> Blueprint:
    routes = Blueprint("ruckus", __name__)

    @routes.get("/teach")
    def teach() -> str:
        names = [design_title(design) for design in RULEBOOK_DESIGNS]
        return render_template("ruckus/teach.html", names=names)

    return routes
