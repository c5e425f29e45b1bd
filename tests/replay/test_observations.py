"""`railbird watch` on saved observations. The fixture is the start of the bundled Rumble film."""

import gzip
import json
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from companion.cli import railbird
from companion.games.rumble.referee import RumbleReferee

ROOT = Path(__file__).parents[2]
FIXTURE = ROOT / "tests/store/observations-1/film.jsonl.gz"
PACKED = FIXTURE.read_bytes()
PLAIN = gzip.decompress(PACKED)
HEADER, *LOOKS, END = PLAIN.splitlines(keepends=True)
OPTIONS = ["--game", "rumble", "--markers", "blue,green", "--beginners", "blue,green", "--json"]
MOVES = [(0, "3H"), (1, "3D"), (0, "5H")]


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("RAILBIRD_HOME", str(tmp_path / "home"))
    monkeypatch.chdir(tmp_path)


def watch(*words):
    return CliRunner().invoke(railbird, ["watch", *map(str, words), *OPTIONS])


def moves(printed):
    events = json.loads(printed)["events"]
    return [(event["player"], event["card"]) for event in events if event["kind"] == "move"][:3]


def refusal(done):
    assert (done.exit_code, done.stdout, len(done.stderr.splitlines())) == (1, "", 1)
    return done.stderr


def altered(**values):
    return HEADER + json.dumps(json.loads(LOOKS[20]) | values).encode() + b"\n" + END


def altered_card(**values):
    return altered(things=[json.loads(LOOKS[20])["things"][0] | values])


def test_format_1_is_refereed_without_a_model_or_a_decoder():
    script = (
        "import sys; sys.modules.update(onnxruntime=None, av=None)\n"
        "from companion.cli import main; main()"
    )
    command = [sys.executable, "-c", script, "watch", FIXTURE, *OPTIONS]
    assert moves(subprocess.check_output(command, cwd=ROOT)) == MOVES


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("bare.jsonl", b"".join(LOOKS)),
        ("notepad.jsonl", b"\xef\xbb\xbf" + PLAIN.replace(b"\n", b"\r\n\r\n").rstrip()),
        ("misnamed.mp4", PACKED),
    ],
    ids=["bare", "notepad", "misnamed"],
)
def test_other_forms_give_the_same_output(name, content):
    Path(name).write_bytes(content)
    assert watch(name).stdout == watch(FIXTURE).stdout != ""


BAD = {
    "empty": (b"", "no observations"),
    "only a header": (HEADER + END, "no observations"),
    "cut in a line": (HEADER + LOOKS[0][:50], "cut short at line 2"),
    "cut between lines": (HEADER + LOOKS[0], "cut short"),
    "cut gzip": (PACKED[:400], "cut short"),
    "flipped gzip": (PACKED[:20] + bytes(20) + PACKED[40:], "damaged"),
    "garbled": (HEADER + LOOKS[0] + b"\x00\xff{\n" + END, "damaged at line 3"),
    "newer file": (HEADER.replace(b"1", b"2") + b"?\n", "newer Railbird"),
    "newer look": (altered(version=2), "newer Railbird"),
    "other game": (HEADER.replace(b"rumble", b"ruckus") + END, 'are of "ruckus"'),
    "other JSON": (b'{"cards": []}\n', "not a file of Railbird's"),
    "a list": (b"[1, 2]\n", "not a file of Railbird's"),
    "nested": (b"[" * 100_000, "not a file of Railbird's"),
    "words": (b"no film", "not a file of Railbird's"),
    "time in words": (altered(time="soon"), "damaged at line 2"),
    "no time": (altered(time=float("nan")), "damaged at line 2"),
    "no size": (altered(size=[0, 0]), "damaged at line 2"),
    "no outline": (altered_card(outline=[]), "damaged at line 2"),
    "covered by nothing": (altered_card(covered_by=[7]), "damaged at line 2"),
    "a die with a suit": (altered_card(kind="die"), "damaged at line 2"),
}


@pytest.mark.parametrize("fault", BAD)
def test_a_bad_file_gets_one_sentence(fault):
    content, cause = BAD[fault]
    Path("bad.jsonl").write_bytes(content)
    assert cause in refusal(watch("bad.jsonl"))


def test_saving_compresses_by_name_and_replaces_earlier_observations():
    Path("again.jsonl").write_bytes(HEADER + END)
    for name in ("again.jsonl", "again.jsonl.gz"):
        assert moves(watch(FIXTURE, "--observations", name).stdout) == MOVES
        assert watch(name).stdout == watch(FIXTURE).stdout
    assert gzip.decompress(Path("again.jsonl.gz").read_bytes()) == Path("again.jsonl").read_bytes()


@pytest.mark.parametrize(
    ("target", "cause"),
    [
        ("./seen.jsonl", "is being watched"),
        ("film.mp4", "is there already"),
        ("notes.jsonl", "is there already"),
        (".", "is there already"),
        ("nowhere/seen.jsonl", "cannot be written"),
    ],
)
def test_a_slip_destroys_nothing(tmp_path, target, cause):
    files = {"seen.jsonl": PLAIN, "film.mp4": b"\x00\x00\x00 ftyp\xff", "notes.jsonl": b'{"a": 1}'}
    for name, content in files.items():
        Path(name).write_bytes(content)
    assert cause in refusal(watch("seen.jsonl", "--observations", target))
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == files


def test_a_refused_video_leaves_earlier_observations_alone(tmp_path):
    Path("film.mp4").write_text("no film")
    Path("seen.jsonl").write_bytes(PLAIN)
    assert "nor a video" in refusal(watch("film.mp4", "--observations", "seen.jsonl"))
    assert Path("seen.jsonl").read_bytes() == PLAIN and len(list(tmp_path.iterdir())) == 2


def test_what_crashed_the_referee_is_saved(monkeypatch):
    judge = RumbleReferee.judge
    monkeypatch.setattr(
        RumbleReferee, "judge", lambda *given: judge(*given) if given[1].time < 1 else 1 / 0
    )
    assert isinstance(watch(FIXTURE, "--observations", "crash.jsonl").exception, ZeroDivisionError)
    assert isinstance(watch("crash.jsonl").exception, ZeroDivisionError)
