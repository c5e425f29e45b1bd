"""The process is killed, the disk fills, and files are damaged."""

import json
import multiprocessing
import os
import shutil
import socket
import subprocess
import sys
import threading
import time
from contextlib import closing, suppress
from http.client import HTTPConnection, HTTPException
from pathlib import Path
from random import Random

import pytest
from filming import film
from phone import frames_of, until

from companion.cli import railbird
from companion.live.keeper import Scorekeeper
from companion.live.taps import Tap
from companion.store.footage import LEAST_FREE_BYTES
from companion.store.log import LOG_NAME

RUCKUS = {"game": "ruckus", "players": ["Ann", "Bo"]}
A_ROUND = {"kind": "totals", "piles": [0, 0], "left": [1, 1]}


def serve(home, port):
    os.environ["RAILBIRD_HOME"] = str(home)
    railbird(["serve", "--host", "127.0.0.1", "--port", str(port), "--source", "none"])


def ask(port, path, body=None):
    with closing(HTTPConnection("127.0.0.1", port, timeout=60)) as connection:
        headers = {"Content-Type": "application/json"}
        connection.request("POST" if body else "GET", path, body and json.dumps(body), headers)
        return json.load(connection.getresponse())


def state_once_up(port):
    with suppress(OSError):
        return ask(port, "/api/state")
    return None


def keep_tapping(port, state, shown):
    with suppress(OSError, HTTPException, ValueError):  # until the server dies under it
        while True:
            tap = {"tap": os.urandom(8).hex(), "game": state["game"], "seen": state["seen"]}
            path, what = ("taps", {"play": A_ROUND}) if state["game"] else ("games", {})
            state = ask(port, f"/api/{path}", tap | {"setup": RUCKUS} | what)
            shown |= {event["id"]: event for event in state["events"]}


def keep_watching(port, shown):
    with suppress(OSError, HTTPException, ValueError):
        connection = HTTPConnection("127.0.0.1", port, timeout=60)
        connection.request("GET", "/api/stream")
        for line in connection.getresponse():
            if line.startswith(b"data: {"):
                shown |= {event["id"]: event for event in json.loads(line[6:])["events"]}


def test_kill_9_at_fifty_random_moments_loses_nothing_that_was_shown(tmp_path):
    # Forked from a process that has the libraries loaded, so that fifty starts are quick.
    starter = multiprocessing.get_context("spawn" if os.name == "nt" else "forkserver")
    starter.set_forkserver_preload(["companion.cli.serve", "companion.web.app", "pytest"])
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    rng, shown = Random(9), {}
    for number in range(51):
        server = starter.Process(target=serve, args=(tmp_path, port), daemon=True)
        server.start()
        screens = []
        if number % 5:  # the others die while they are starting
            state = until(lambda: state_once_up(port))
            assert shown.items() <= {event["id"]: event for event in state["events"]}.items()
            screens.append(threading.Thread(target=keep_tapping, args=(port, state, shown)))
            screens.append(threading.Thread(target=keep_watching, args=(port, shown)))
        for screen in screens:
            screen.start()
        time.sleep(rng.uniform(0, 0.15))
        server.kill()
        server.join()
        for screen in screens:
            screen.join()
    with closing(Scorekeeper(tmp_path)) as keeper:
        kept = json.loads(json.dumps(keeper.state()["events"]))
        assert keeper.notice is None
    assert shown and shown.items() <= {event["id"]: event for event in kept}.items()


def own_disk(home, size):
    """A command that gives the command after it a small disk of its own."""
    mount = f'mount -t tmpfs -o size={size} disk "$0" && exec "$@"'
    return ["unshare", "--map-root-user", "--mount", "sh", "-c", mount, str(home)]


def test_a_full_disk_stops_the_video_and_never_the_scoring(start_server, phone, tmp_path):
    (home := tmp_path / "home").mkdir()
    small = own_disk(home, LEAST_FREE_BYTES + 20_000_000)
    if sys.platform != "linux" or subprocess.call([*small, "true"]):
        pytest.skip("a disk of its own needs Linux with user namespaces")
    server = start_server("--source", phone.url, under=small)
    server.new_game(**RUCKUS)
    until(lambda: server.ask("/api/games/1/footage")["bytes"])
    replay = server.play("deal")["events"][0]["replay"]

    rubbish = Path(f"/proc/{server.process.pid}/root{home}/rubbish")
    with pytest.raises(OSError, match="No space"), rubbish.open("wb", buffering=0) as file:
        while True:
            file.write(bytes(1 << 20))
    assert "Scoring goes on" in until(lambda: server.ask("/api/status")["notices"])[0]
    for _ in range(60):
        server.play("totals", piles=[1, 0], left=[0, 1])
    assert server.state()["players"][0]["score"] == 60
    with server.open(replay) as clip:
        assert frames_of(clip.read())

    rubbish.unlink()
    until(lambda: server.ask("/api/status")["recording"])


def three_games(home):
    with closing(Scorekeeper(home)) as keeper:
        for number in (1, 2, 3):
            keeper.start(Tap(f"game {number}", number - 1 or None, 0, {"setup": RUCKUS}))
            for seen in range(40):
                keeper.tap(Tap(f"{number} {seen}", number, seen, {"play": A_ROUND}))
        film(keeper.footage, 3, 0, 3)
    return (home / LOG_NAME).read_bytes()


def overwritten_at(data, words):
    page = data.rindex(words) // 4096 * 4096
    return data[:page] + b"\xff" * 4096 + data[page + 4096 :]


@pytest.mark.parametrize(
    ("damage", "first_game"),
    [
        (lambda data: b"a shopping list" * 500, None),
        (lambda data: data[: len(data) // 2 + 99], None),
        (lambda data: overwritten_at(data, b"tap"), 40),
        (lambda data: b'{"kind": "tot@ls"'.join(data.rsplit(b'{"kind": "totals"', 1)), 40),
    ],
)
def test_a_damaged_log_is_set_aside_whole_and_what_can_be_read_is_rescued(
    tmp_path, damage, first_game
):
    damaged = damage(three_games(tmp_path))
    for count in (1, 2):
        (tmp_path / LOG_NAME).write_bytes(damaged)
        with closing(Scorekeeper(tmp_path)) as keeper:
            assert f"set aside as damaged-{count}-{LOG_NAME}" in keeper.notice
            assert not first_game or keeper.past_game(1)["seen"] == first_game
            state = keeper.start(Tap("new", keeper.state()["game"], 0, {"setup": RUCKUS}))
            assert state["game"] == 4  # and so does not inherit the third game's footage
    assert [path.read_bytes() for path in tmp_path.glob("damaged-*")] == [damaged] * 2


def test_the_tablet_is_told_of_a_damaged_log(start_server, open_page, tmp_path):
    (tmp_path / "home").mkdir()
    shutil.copyfile(__file__, tmp_path / "home" / LOG_NAME)
    page = open_page(start_server().url)
    page.get_by_text("The saved games were damaged").wait_for()
