"""Files of observations: JSON lines, plain or gzipped, which a referee can be given again."""

import gzip
import json
import math
import os
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any, get_args

from companion.engine.errors import Refusal
from vision.labels import PIECE_READER
from vision.observation import VERSION, Arm, Edge, Observation, Outline, Thing

FORMAT = 1
HEADER = {"railbird": "observations", "format": FORMAT}
END = {"end": True}
LONGEST_LINE_BYTES = 2_000_000
FARTHEST_PIXEL = 100_000
LATEST_S = 1e9
_SUFFIXES = (".jsonl", ".ndjson", ".json", ".gz")
_GZIP = b"\x1f\x8b"


def holds_observations(path: Path) -> bool:
    """Whether a file is meant to be observations, by its name or its start, and not a video."""
    with suppress(OSError), path.open("rb") as file:
        if file.read(2) in (_GZIP, b'{"'):
            return True
    return path.suffix.lower() in _SUFFIXES


def read_observations(path: Path) -> Iterator[Observation]:
    """Reads a line at a time, so a fault is refused only when it is reached.

    A file that begins with `HEADER` must close with `END`. Bare observations need neither.
    """
    begun = unfinished = False
    for number, line in _lines(path):
        try:
            data = json.loads(line)
            if data.get("format", 0) > FORMAT or data.get("version", 0) > VERSION:
                raise Refusal(f"{path} was saved by a newer Railbird: update this one to read it.")
            if data.get("railbird") == HEADER["railbird"] or data == END:
                unfinished = data != END
                continue
            seen = _observation(data)
        except Refusal:
            raise
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            if not (begun or unfinished or b'"version"' in line):
                raise Refusal(f"{path} is not a file of Railbird's observations.") from None
            fault = "damaged" if line.endswith(b"\n") else "cut short"
            raise Refusal(f"{path} is {fault} at line {number}.") from None
        begun = True
        yield seen
    if unfinished:
        raise Refusal(f"{path} is cut short: its last line should be {json.dumps(END)}.")
    if not begun:
        raise Refusal(f"{path} has no observations in it.")


def _lines(path: Path) -> Iterator[tuple[int, bytes]]:
    """Those that are not blank, numbered from 1."""
    try:
        with path.open("rb") as raw:
            file = gzip.GzipFile(fileobj=raw) if raw.peek(2).startswith(_GZIP) else raw
            lines = iter(lambda: file.readline(LONGEST_LINE_BYTES), b"")
            yield from ((number, line) for number, line in enumerate(lines, 1) if line.strip())
    except EOFError:
        raise Refusal(f"{path} is cut short.") from None
    except (gzip.BadGzipFile, zlib.error):
        raise Refusal(f"{path} is damaged.") from None
    except OSError as error:
        raise Refusal(f"{path} cannot be read: {error.strerror}.") from None


def _observation(data: dict[str, Any]) -> Observation:
    """Raises ValueError for values that no camera gives, on which a referee would stumble."""
    seen = Observation.from_dict(data)
    if not (
        0 <= seen.time < LATEST_S
        and all(1 <= side < FARTHEST_PIXEL for side in seen.size)
        and (seen.card_length is None or 1 <= seen.card_length < FARTHEST_PIXEL)
        and all(_sound_thing(thing, len(seen.things)) for thing in seen.things)
        and all(map(_sound_arm, seen.arms))
        and all(map(_sound_outline, (*seen.hidden, *seen.moving)))
    ):
        raise ValueError
    return seen


def _sound_thing(thing: Thing, among: int) -> bool:
    return (
        thing.kind in ("card", "marker", "die")
        and _sound_outline(thing.outline)
        and _sound_outline(thing.extent)
        and (thing.kind != "card" or len(thing.extent) == 4)
        and (thing.kind != "die" or set(thing.names) <= set(PIECE_READER.heads["value"]))
        and all(math.isfinite(chance) and chance >= 0 for chance in thing.names.values())
        and all(isinstance(at, int) and 0 <= at < among for at in thing.covered_by)
    )


def _sound_arm(arm: Arm) -> bool:
    return arm.edge in get_args(Edge) and _sound_outline(arm.hand)


def _sound_outline(outline: Outline) -> bool:
    return bool(outline) and all(abs(x) + abs(y) < FARTHEST_PIXEL for x, y in outline)


def as_line(data: dict[str, Any]) -> bytes:
    return json.dumps(data, separators=(",", ":")).encode() + b"\n"


@contextmanager
def saving_observations(path: Path) -> Iterator[Callable[[Observation], None]]:
    """Gives a function that saves one observation. A name that ends in .gz is compressed.

    The file appears whole or not at all, and takes the place only of other observations. It is
    kept if the referee crashes, since it then reproduces the crash.
    """
    _refuse_to_destroy(path)
    target = path.resolve()
    part = target.with_name(f"{target.name}.{os.getpid()}.part")
    with _writing(path):
        file: IO[bytes] | gzip.GzipFile = (
            gzip.open(part, "xb") if path.suffix.lower() == ".gz" else part.open("xb")  # noqa: SIM115
        )

    def write(data: dict[str, Any]) -> None:
        with _writing(path):
            file.write(as_line(data))

    def keep() -> None:
        write(END)
        with _writing(path):
            file.close()
            part.replace(target)

    try:
        write(HEADER)
        try:
            yield lambda seen: write(seen.to_dict())
        except Exception as error:
            if not isinstance(error, Refusal):
                keep()
            raise
        keep()
    finally:
        with suppress(OSError):
            file.close()
        part.unlink(missing_ok=True)


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise Refusal(f"{path} cannot be written: {error.strerror}.") from None


def _refuse_to_destroy(path: Path) -> None:
    with _writing(path):
        if not path.exists() or (path.is_file() and not path.stat().st_size):
            return
    with suppress(ValueError, StopIteration):
        if path.is_file() and json.loads(next(_lines(path))[1]) == HEADER:
            return
    raise Refusal(f"{path} is there already, and is not saved observations: choose another name.")
