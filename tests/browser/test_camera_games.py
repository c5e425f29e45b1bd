"""Setting the camera up on the tablet, and watching the bundled films live."""

import json
from random import Random

from playwright.sync_api import expect
from screens import sheet, tap

from companion.games.registry import GAMES
from companion.store.decks import Decks
from datasets.scenes.art import Art
from datasets.scenes.picture_cards import card_back, picture_card
from datasets.scenes.still_life import StillLife
from vision.capture.photos import save_photo
from vision.geometry.boxes import Box

DEMOS = {name: spec.folder / "demo" for name, spec in GAMES.items()}
FILM_PATIENCE_MS = 240_000


def truth(game):
    return json.loads((DEMOS[game] / "truth.json").read_text())


def designs_photo(path, seeds, back=False):
    table = StillLife((1280, 720), 150)
    faces = [picture_card(Art(), Random(seed)) for seed in seeds] + [
        card_back(Art(), Random(2))
    ] * back
    for n, face in enumerate(faces):
        table.stage.card(face, Box(n % 4 * 1.6 - 2.4, n // 4 * 2 - 1, 1, 1.4, 0.05))
    save_photo(table.photo(), path)
    return str(path)


def test_a_deck_is_taught_on_the_tablet_and_the_next_game_uses_it(
    start_server, open_page, tmp_path
):
    server = start_server(
        "--source", designs_photo(tmp_path / "table.jpg", ["fox", "owl", "elk"], back=True)
    )
    page = open_page(server.url + "/teach")
    tap(page, "Add the cards on the table")
    expect(page.locator("#tally")).to_have_text("3 designs and the back")
    page.get_by_label("Add from a photo").set_input_files(
        designs_photo(tmp_path / "more.jpg", ["yak", "owl"])
    )
    expect(page.locator("#tally")).to_have_text("5 designs and the back")
    tap(page, "Keep this deck")
    expect(page.locator("#notes")).to_contain_text(
        "Pig in the Attic and Head Monster look too alike"
    )
    tap(page, "Remove card 6")
    page.get_by_label("Name of card 1").select_option("Pig in the Attic")
    page.get_by_label("Name of card 5").select_option("Another name…")
    page.get_by_label("Name of card 5").fill("<i>Yak</i>")
    tap(page, "Keep this deck")
    expect(page.get_by_role("heading", name="Ruckus is learnt")).to_be_visible()
    designs = ["pig-in-the-attic", "monkey-in-a-bottle", "elephant-tea", "<i>Yak</i>"]
    assert Decks(server.home).named("Ruckus").designs == designs

    assert server.new_game(game="ruckus", players=["Ann", "Bo"])["setup"]["designs"] == designs
    page.goto(server.url)
    tap(page, "Seats and deck")
    tap(sheet(page).get_by_role("group", name="Bo's seat"), "Left")
    tap(sheet(page), "Save")
    expect(page.get_by_role("region", name="The camera")).to_contain_text(
        "Ann at the bottom and Bo at the left"
    )

    # Three players are offered the seats that the referee would guess.
    server.new_game(game="ruckus", players=["Ann", "Bo", "Cy"])
    expect(page.locator(".score")).to_have_count(3)
    tap(page, "Seats and deck")
    expect(sheet(page).get_by_role("button", pressed=True)).to_have_text(["Bottom", "Left", "Top"])


def test_a_knocking_film_is_refereed_live_through_to_the_match_up(start_server, open_page):
    film = truth("rumble")
    markers, knock = film["markers"], film["knock"]
    beginners = ("--beginners", ",".join(film["beginners"])) if film.get("beginners") else ()
    server = start_server(
        *(
            "--source",
            str(DEMOS["rumble"] / "film.mp4"),
            "--game",
            "rumble",
            "--variation",
            "knocking",
        ),
        *("--markers", ",".join(markers), "--first", markers[film["first"]], *beginners),
        *("--knock", f"{knock['t']}:{markers[knock['player']]}"),
    )
    page = open_page(server.url)
    expect(page.get_by_role("region", name="The camera")).to_contain_text(
        "hidden while the hands are"
    )
    expect(page.locator(".gain")).to_have_text(
        [f"+{score}" for score in film["scores"]], timeout=FILM_PATIENCE_MS
    )
    expect(page.locator(".result .meld").first).to_be_visible()
    expect(page.get_by_role("region", name="The camera")).to_contain_text("The film has ended.")


def test_the_demo_starts_with_its_deck_and_leaves_the_data_folder_alone(start_server, open_page):
    server = start_server("ruckus", command="demo")
    assert len(server.state()["setup"]["designs"]) == 12
    page = open_page(server.url)
    expect(page.get_by_role("region", name="The camera")).to_contain_text("keeping the score")
    expect(page.get_by_role("button", name="Deal one more each")).to_be_visible()
    expect(page.get_by_text("Tap a pile")).to_be_hidden()
    assert not server.home.exists()


def test_a_boards_corners_are_dragged_into_place(start_server, open_page, tmp_path):
    save_photo(StillLife((1280, 720)).photo(), tmp_path / "bare.jpg")
    server = start_server(
        "--source", str(tmp_path / "bare.jpg"), "--game", "rumble", "--markers", "red,blue"
    )
    page = open_page(server.url)
    tap(page.get_by_role("region", name="The camera"), "Camera")
    picture = sheet(page).get_by_alt_text("The table")
    expect(picture).to_have_js_property("naturalWidth", 1280)
    frame = picture.bounding_box()
    page.get_by_label("Corner 1").hover()
    page.mouse.down()
    page.mouse.move(frame["x"] + frame["width"] * 0.1, frame["y"] + frame["height"] * 0.3)
    page.mouse.up()
    tap(sheet(page), "Use these corners")
    expect(page.locator("dialog")).to_have_count(0)
    corners = server.ask("/api/referee")["corners"]
    assert [[round(value, 2) for value in corner] for corner in corners[:2]] == [
        [0.1, 0.3],
        [0.8, 0.2],
    ]


def test_a_board_is_described_on_the_tablet(server, open_page):
    page = open_page(server.url + "/board")
    tap(page, "Nothing")
    tap(page, "Row 3, column 2:")
    tap(page, "Keep this board")
    expect(page.get_by_role("alert")).to_contain_text("needs 54 card spaces, and this has 53")
    tap(page, "Card space")
    tap(page, "Row 3, column 1:")
    page.get_by_label("Its name").fill("Gran's ../board")
    tap(page, "Keep this board")
    page.wait_for_url("**/new?*")
    assert [board["name"] for board in server.ask("/api/boards")["boards"]][2:] == [
        "Gran's ../board"
    ]
    assert [path.name for path in (server.home / "boards").iterdir()] == ["board-1.txt"]
