"""Footage for tests: every frame shows its own game time."""

import cv2
from phone import stamped

from companion.engine.entries import Entry, Source


def film(footage, game, start, end, rate=10, height=180):
    for n in range(round(start * rate), round(end * rate)):
        planes = cv2.cvtColor(stamped(n / rate, height), cv2.COLOR_BGR2YUV_I420)
        footage.record(game, round(1000 * n / rate), planes, [])


def seen(keeper, t, play, **more):
    """The camera enters a play at a game time; returns its number."""
    keeper.enter(lambda game, _: [Entry(game.next_id, t, play, Source.CAMERA, **more)])
    return keeper.state()["seen"]
