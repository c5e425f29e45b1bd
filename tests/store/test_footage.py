"""Segments on disk: the cap, crashes and damage."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from filming import film
from phone import frames_of, stamp_of

from companion.store.clips import join
from companion.store.footage import Footage
from companion.store.segments import Take


def starts(footage, game):
    return [segment.start // 1000 for segment in footage.segments(game, 0, 10**9)]


def stamps(footage, start, end, earliest=0):
    clip = join(footage.read(1, start, end), start, end, earliest)
    return [round(stamp_of(picture), 1) for _, picture in frames_of(clip.video)]


def test_a_crash_costs_only_the_two_seconds_being_filmed(tmp_path):
    film(Footage(tmp_path), 1, 0, 7.9)
    assert Footage(tmp_path).span(1) == (0, 5901)


def test_a_clip_runs_across_segments_and_into_the_one_being_filmed(tmp_path):
    film(footage := Footage(tmp_path), 1, 0, 5)
    assert stamps(footage, 1700, 9000) == [n / 10 for n in range(15, 50)]
    film(footage, 1, 5, 6)
    assert stamps(footage, 4000, 5500) == [n / 10 for n in range(40, 56)]


def test_a_clip_never_starts_before_its_earliest_frame(tmp_path):
    film(footage := Footage(tmp_path), 1, 0, 5)
    assert stamps(footage, 1700, 3000, earliest=1700)[0] == 2


def test_the_oldest_goes_first_then_disputes_and_last_of_all_the_newest(tmp_path):
    footage = Footage(tmp_path)
    film(footage, 2, 0, 40, rate=1)  # an older game with a higher number
    film(footage, 1, 0, 60, rate=1)
    footage.cut()
    disputes = {1: [], 2: [11_000]}.get
    gone = []
    while footage.used:
        before = {(game, start) for game in (1, 2) for start in starts(footage, game)}
        footage.prune(footage.used - 1, disputes)
        gone += sorted(before - {(game, s) for game in (1, 2) for s in starts(footage, game)})
    order = {each: at for at, each in enumerate(gone)}
    assert order[2, 20] < order[2, 38] < order[1, 14] < order[2, 6] < order[2, 12] < order[1, 40]
    assert list((tmp_path / "footage").glob("*/*")) == []


@pytest.mark.parametrize("damage", [lambda data: data[:200], lambda data: data[:900] + data[::-1]])
def test_a_damaged_segment_is_set_aside_and_the_clip_goes_round_it(tmp_path, damage):
    film(footage := Footage(tmp_path), 1, 0, 6)
    footage.cut()
    middle = sorted((tmp_path / "footage/1").iterdir())[1]
    middle.write_bytes(damaged := damage(middle.read_bytes()))
    assert stamps(footage, 0, 6000) == [n / 10 for n in (*range(20), *range(40, 60))]
    assert middle.with_suffix(".damaged").read_bytes() == damaged
    assert starts(Footage(tmp_path), 1) == [0, 4]


def test_a_folder_that_cannot_be_written_stops_the_video_with_a_sentence(tmp_path):
    (tmp_path / "footage").write_text("in the way")
    film(footage := Footage(tmp_path), 1, 0, 3)
    assert footage.span(1) is None
    assert footage.trouble.endswith("Scoring goes on.")


@pytest.mark.parametrize("step", ["add", "finish"])
def test_a_view_is_answered_while_a_frame_is_being_encoded(tmp_path, monkeypatch, step):
    film(footage := Footage(tmp_path), 1, 0, 4)
    encoding, answered, encode = threading.Event(), threading.Event(), getattr(Take, step)

    def held_up(*given):
        encoding.set()
        assert answered.wait(60), "the view waited for the encoder"
        return encode(*given)

    monkeypatch.setattr(Take, step, held_up)
    with ThreadPoolExecutor(1) as recorder:
        filming = recorder.submit(film, footage, 1, 4, 4.1)
        assert encoding.wait(60)
        assert footage.span(1)[0] == 0 and footage.covers(1, 3000, 3100) and footage.size(1)
        assert footage.last_game == 1 and stamps(footage, 0, 100) == [0, 0.1]
        answered.set()
        filming.result()


def test_observations_count_against_the_cap_and_go_with_the_last_of_their_game(tmp_path):
    footage = Footage(tmp_path)
    for game in (1, 2):
        assert footage.add_to_journal(game, bytes(5000), new=True).result()
        film(footage, game, 0, 8, rate=1)
        assert footage.add_to_journal(game, bytes(5000), new=False).result()
    footage.cut()
    on_disk = sum(path.stat().st_size for path in tmp_path.glob("footage/*/*"))
    assert footage.used == Footage(tmp_path).used == footage.size(1) + footage.size(2) == on_disk
    while starts(footage, 1):
        assert list(tmp_path.glob("footage/1/*.gz")) or starts(footage, 1) == [6]
        footage.prune(footage.used - 1, lambda game: [])
    assert (footage.size(1), list(tmp_path.glob("footage/1/*"))) == (0, [])


@pytest.mark.parametrize("remove", [lambda f: f.delete(1), lambda f: f.prune(0, lambda game: [])])
def test_a_journal_that_was_removed_is_not_carried_on_without_its_start(tmp_path, remove):
    footage = Footage(tmp_path)
    assert footage.add_to_journal(1, b"start", new=True).result()
    remove(footage)
    assert not footage.add_to_journal(1, b"more", new=False).result()
    assert (footage.used, list(tmp_path.glob("footage/1/*"))) == (0, [])
