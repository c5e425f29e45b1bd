"""Taught decks: one JSON file each, with a JPEG of every design inside."""

import base64
import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from companion.engine.designs import MOST_DESIGNS
from companion.engine.errors import Refusal, quoted
from companion.engine.values import LONGEST_NAME, plain, read_text
from companion.engine.words import listed
from companion.store.home import write_whole

FORMAT = 1
BACK = "BACK"


@dataclass(frozen=True)
class TaughtDeck:
    name: str
    pictures: dict[str, bytes]  # by design; the back, if it was taught, is BACK

    @property
    def designs(self) -> list[str]:
        return [design for design in self.pictures if design != BACK]


def design_names(typed: list[object]) -> list[str]:
    """The typed names, checked and tidied. Any spelling of "back" becomes `BACK`."""
    names = [read_text(name, "A design's name", LONGEST_NAME) for name in typed]
    names = [BACK if plain(name) == "back" else name for name in names]
    for at, name in enumerate(names):
        if not any(letter not in "?-_ " for letter in name):
            raise Refusal(f"A design cannot be called {quoted(name)}.")
        if plain(name) in map(plain, names[:at]):
            raise Refusal(f"Two designs are called {quoted(name)}: give each its own name.")
    if not 1 <= (count := len(set(names) - {BACK})) <= MOST_DESIGNS:
        raise Refusal(f"A deck has from 1 to {MOST_DESIGNS} designs and a back, not {count}.")
    return names


class Decks:
    def __init__(self, home: Path) -> None:
        self._folder = home / "decks"

    def _path(self, name: str) -> Path:
        """A deck's file is named by a hash, since not every file system accepts every name."""
        digest = hashlib.sha256(plain(name).encode(errors="replace")).hexdigest()
        return self._folder / f"{digest[:16]}.json"

    def save(self, name: object, pictures: Mapping[str, bytes]) -> TaughtDeck:
        """Replaces a deck of the same name."""
        deck = TaughtDeck(read_text(name, "A deck's name", LONGEST_NAME), dict(pictures))
        encoded = {design: base64.b64encode(jpeg).decode() for design, jpeg in pictures.items()}
        data = {"format": FORMAT, "name": deck.name, "pictures": encoded}
        write_whole(self._path(deck.name), json.dumps(data))
        return deck

    def all(self) -> list[TaughtDeck]:
        """Those that can be opened, the last taught first."""
        decks = []
        for path in sorted(self._folder.glob("*.json"), key=lambda path: -path.stat().st_mtime):
            try:
                decks.append(_read(path))
            except Refusal:
                continue  # asking for it by name says why
        return decks

    def named(self, name: str) -> TaughtDeck:
        if self._path(name).exists():
            return _read(self._path(name))
        known = listed([quoted(deck.name) for deck in self.all()], "or")
        remedy = f"choose {known}" if known else "teach it with railbird deck learn"
        raise Refusal(f"No deck called {quoted(name)} has been taught: {remedy}.")


def _read(path: Path) -> TaughtDeck:
    try:
        data = json.loads(path.read_bytes())
        newer = data["format"] > FORMAT
        if not newer:
            pictures = {design: base64.b64decode(text) for design, text in data["pictures"].items()}
            return TaughtDeck(str(data["name"]), pictures)
    except (OSError, ValueError, KeyError, TypeError, AttributeError):
        raise Refusal(f"The deck in {path} is damaged: teach it again.") from None
    raise Refusal(f"The deck in {path} was taught to a newer Railbird.")
