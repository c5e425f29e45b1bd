"""Who gets in. The other devices and sites here are only headers on in-process requests."""

import pytest

from companion.web.guard import household_key

TABLET = {"environ_base": {"REMOTE_ADDR": "192.168.1.20"}, "base_url": "http://192.168.1.5:8420"}


def statuses(screen, routes, **how):
    return {screen.open(path, method=method, **how).status_code for method, path in routes}


def test_another_device_gets_nothing_from_any_route_without_the_key(screen, routes):
    screen.start("ruckus")
    assert statuses(screen, routes, **TABLET) == {401}
    assert statuses(screen, routes, query_string={"key": "wrong ♥"}, **TABLET) == {401}
    assert statuses(screen, routes, headers={"X-Forwarded-For": "127.0.0.1"}, **TABLET) == {401}


def test_the_key_in_the_qr_code_lets_a_device_in_and_leaves_the_address_bar(screen, key):
    joined = screen.get(f"/history?key={key.upper()}&skip=30", **TABLET)
    assert joined.location == "/history?skip=30"
    assert {"HttpOnly", "SameSite=Lax"} <= set(joined.headers["Set-Cookie"].split("; "))
    assert screen.get("/api/state", **TABLET).status_code == 200


def test_a_script_may_send_the_key_as_a_header(screen, key):
    assert screen.get("/api/state", headers={"X-Railbird-Key": key}, **TABLET).status_code == 200


def test_a_device_without_the_key_is_told_how_to_join_but_not_the_key(screen, key):
    page = screen.get("/join", **TABLET).text
    assert "scan the QR code" in page
    assert key not in page


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "other.example"},
        {"Host": "localhost.other.example"},
        {"Origin": "http://other.example"},
        {"Origin": "http://localhost:9"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "script"},
    ],
)
def test_other_web_sites_can_read_and_change_nothing_even_from_this_machine(
    screen, routes, headers
):
    assert statuses(screen, routes, headers=headers) == {403}


def test_a_link_from_elsewhere_opens_the_page_but_it_cannot_be_framed(screen):
    page = screen.get("/", headers={"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"})
    assert page.status_code == 200
    assert "frame-ancestors 'none'" in page.headers["Content-Security-Policy"]


def test_the_key_is_kept_so_that_a_tablet_stays_joined_and_deleting_it_makes_a_new_one(tmp_path):
    key = household_key(tmp_path)
    assert household_key(tmp_path) == key
    (tmp_path / "key.txt").unlink()
    assert household_key(tmp_path) != key
