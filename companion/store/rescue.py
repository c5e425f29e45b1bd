"""Opens the log. A damaged one is set aside, and whatever can still be read is copied out of it."""

import json
import shutil
import sqlite3
import tempfile
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

from companion.engine.game import Game
from companion.engine.words import counted
from companion.games.registry import read_setup
from companion.store.log import ENTRIES_OF, GARBLED, LOG_NAME, Damaged, Log, LogError, read_entry

_FILES = ("", "-wal")  # the endings of a database's files


class Opened(NamedTuple):
    log: Log
    on_table: tuple[int, Game] | None
    notice: str | None  # for the family, if the log had to be begun again


def open_log(home: Path, summarise: Callable[[Game], object]) -> Opened:
    with suppress(Damaged):
        log = Log(home)
        try:
            return Opened(log, _on_table(log), None)
        except BaseException:
            log.close()
            raise
    try:
        aside = _set_aside(home)
        log, rescued = Log(home), 0
        for number, started, game, on_table in _readable_games(aside):
            log.restore(number, started, game, summarise(game), on_table)
            rescued += 1
    except OSError as error:
        raise LogError(f"{home / LOG_NAME} is damaged, and was kept: {error.strerror}.") from None
    notice = (
        f"The saved games were damaged, and the file has been set aside as {aside.name}. "
        f"{counted(rescued, 'game')} could be rescued, perhaps without the last plays."
    )
    return Opened(log, _on_table(log), notice)


def _on_table(log: Log) -> tuple[int, Game] | None:
    return None if (number := log.current()) is None else (number, log.load(number))


def _set_aside(home: Path) -> Path:
    names = (home / f"damaged-{n}-{LOG_NAME}" for n in count(1))
    aside = next(path for path in names if not path.exists())
    for ending in reversed(_FILES):  # a journal left behind would be played into the new log
        with suppress(FileNotFoundError):
            (home / f"{LOG_NAME}{ending}").rename(f"{aside}{ending}")
    return aside


def _rows(db: sqlite3.Connection, query: str, *values: object) -> Iterator[Any]:
    """Those that come before the first damaged page."""
    with suppress(sqlite3.Error):
        yield from db.execute(query, values)


def _readable_games(damaged: Path) -> Iterator[tuple[int, float, Game, bool]]:
    # From a copy, since merely opening a database can write to it.
    with tempfile.TemporaryDirectory() as scratch:
        copy = Path(scratch, LOG_NAME)
        for ending in _FILES:
            with suppress(FileNotFoundError):
                shutil.copyfile(f"{damaged}{ending}", f"{copy}{ending}")
        with closing(sqlite3.connect(copy)) as db:
            list(_rows(db, "PRAGMA writable_schema = ON"))  # lets a file that is cut short open
            last = list(_rows(db, "SELECT game FROM sittings ORDER BY id DESC LIMIT 1"))
            games = {row[0]: row for row in _rows(db, "SELECT id, started, setup FROM games")}
            for number, started, text in games.values():
                try:
                    setup, when = read_setup(json.loads(text)), float(started)
                except GARBLED:
                    continue
                entries = {}
                with suppress(*GARBLED):
                    for row in _rows(db, ENTRIES_OF, number):
                        entries[row[0]] = read_entry(row, setup)
                yield number, when, Game(setup, entries.values()), (number,) in last
