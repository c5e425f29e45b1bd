"""A game as text that a person can read, edit and replay."""

import json
import re
from collections.abc import Callable
from typing import Any

from companion.engine.codec import LAST_ENTRY, read_play, write_play
from companion.engine.entries import Entry, Source
from companion.engine.errors import Refusal, on_line, quoted
from companion.engine.game import MOST_ENTRIES, Game
from companion.engine.plays import Remove, Ruling, Undo
from companion.engine.setup import (
    GAMES,
    RULEBOOK_DESIGNS,
    Setup,
    read_player,
    read_seat,
    read_setting,
    read_setup,
    setting_names,
    write_setup,
)
from companion.engine.values import (
    numbered_lines,
    plain,
    read_choice,
    read_fields,
    read_heading,
    read_whole,
)
from companion.games.rumble.rules.board import Board, read_row, space_name

RECORD_FORMAT = 1
LONGEST_LINE = 4000

_QUOTED = r'"(?:[^"\\]|\\.)*"'
_TOKEN = re.compile(rf"{_QUOTED}|“[^”]*”|[,;]|[^\s,;]+")
_SETTING = re.compile(r"([A-Za-z][\w\s\-]*)[:=](.*)")
_PLAY = re.compile(
    r"(?:(?P<id>\d{1,9})\s*[.)]\s*)?"
    r"(?:\[\s*(?P<minutes>\d{1,6})\s*:\s*(?P<seconds>\d\d?(?:[.,]\d+)?)\s*\]\s*)?"
    rf"(?:(?P<player>{_QUOTED}|“[^”]*”|[^:\"]+):\s*)?"
    r"(?P<kind>[^\s,;]+)(?P<rest>.*)"
)
_LISTS = ("only", "odd", "designs")  # of names, each one word or in quotation marks
_MANY = ("cards", "hands", "rows", "piles", "left")  # values that people write with commas
_AFTER_MANY = (*_MANY, "turns", "camera")


def write_record(game: Game) -> str:
    """The game as it now reads: what was corrected, removed or undone is left out."""
    data = write_setup(game.setup)
    lines = [f"Railbird record {RECORD_FORMAT}", f"game: {data.pop('game')}"]
    for player in data.pop("players"):
        name = _word(player.pop("name"))
        shown = player if game.setup.game == "rumble" else {"marker": player["marker"]}
        lines.append(f"player: {name}, {_phrases(shown, game.setup)}")
    board = data.pop("board", None)
    for name, value in data.items():
        if value not in (None, list(RULEBOOK_DESIGNS)):
            lines.append(f"{plain(name)}: {_say(name, value, game.setup)}")
    if board:
        lines.append(f"board: {_word(board['name'])}")
        lines += [f"row: {' '.join(row)}" for row in board["rows"]]
    lines += ["", "plays:"]
    ruled = {event.id for event in game.events if event.verdict}
    for event in game.events:
        if not isinstance(event.entry.play, Ruling) or event.entry.play.on in ruled:
            lines.append(_write_line(event.id, event.entry, game.setup))
    return "\n".join(lines) + "\n"


def _write_line(number: int, entry: Entry, setup: Setup) -> str:
    data = write_play(entry.play)
    kind, player = data.pop("kind"), data.pop("player", None)
    if entry.source is Source.CAMERA:
        data["camera"] = round(entry.confidence, 4)
    minutes, hundredths = divmod(round(entry.t * 100), 6000)
    who = "" if player is None else f"{_word(setup.names[player])}: "
    when = f"[{minutes}:{hundredths / 100:05.2f}]"
    return f"{number}. {when} {who}{kind} {_phrases(data, setup)}".rstrip()


def _word(text: str) -> str:
    return (
        text if re.fullmatch(r"[^\W\d][\w\-]*|\?", text) else json.dumps(text, ensure_ascii=False)
    )


def _phrases(data: dict[str, Any], setup: Setup) -> str:
    return ", ".join(f"{name} {_say(name, value, setup)}" for name, value in data.items())


def _cards(cards: list[str | None]) -> str:
    return " ".join(card or "-" for card in cards) or "none"


def _say(name: str, value: Any, setup: Setup) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if name in _LISTS:
        return " ".join(_say("giver" if name == "only" else "", each, setup) for each in value)
    if name in ("dealer", "giver"):
        return _word(setup.names[value])
    if name in _WRITERS:
        return _WRITERS[name](value)
    return _word(value) if isinstance(value, str) else str(value)


_WRITERS: dict[str, Callable[[Any], str]] = {
    **dict.fromkeys(("to", "at", "took"), space_name),
    **dict.fromkeys(("piles", "left"), lambda numbers: " ".join(map(str, numbers))),
    **dict.fromkeys(("rows", "hands"), lambda rows: " / ".join(map(_cards, rows))),
    **dict.fromkeys(
        ("count", "size"), lambda n: str(n) if isinstance(n, int) else f"{n[0]}-{n[1]}"
    ),
    "cards": _cards,
    "card": lambda card: card or "none",
}


def parse_record(text: str, boards: Callable[[str | None], Board]) -> tuple[Game, dict[int, int]]:
    """Replay a record. Also gives each event's line. `boards` finds one that is only named."""
    lines = list(numbered_lines(text)) or [(1, "")]
    for number, line in lines:
        if len(line) > LONGEST_LINE:
            raise Refusal(f"Line {number}: A line can have at most {LONGEST_LINE} characters.")
    with on_line(lines[0][0]):
        read_heading(lines[0][1], "record", RECORD_FORMAT)
    headings = (at for at, (_, line) in enumerate(lines) if plain(line.rstrip(": ")) == "plays")
    split = next(headings, None)
    if split is None:
        raise Refusal('A record needs a line that says "plays:" between its set-up and its plays.')
    setup = _read_header(lines[1:split], boards)
    plays = lines[split + 1 :]
    if len(plays) > MOST_ENTRIES:
        raise Refusal(f"A record can hold {MOST_ENTRIES} plays, and this has {len(plays)}.")

    entries: list[Entry] = []
    line_of: dict[int, int] = {}
    for number, line in plays:
        with on_line(number):
            # A line without a number gets one that no numbered line can have.
            entry = _read_line(line, setup, LAST_ENTRY + number, entries[-1].t if entries else 0.0)
            if entry.id in line_of:
                raise Refusal(f"Line {line_of[entry.id]} already has the number {entry.id}.")
        entries.append(entry)
        line_of[entry.id] = number
    for entry in entries:
        if isinstance(entry.play, Ruling) and entry.play.on not in line_of:
            raise Refusal(f"Line {line_of[entry.id]}: No play has the number {entry.play.on}.")
    return Game(setup, entries), line_of


def _unquoted(token: str) -> str:
    if token.startswith("“"):
        return token.strip("“”")
    try:
        return str(json.loads(token)) if token.startswith('"') else token
    except ValueError:
        raise Refusal(f"The quotation marks in {token[:30]} are not in order.") from None


def _groups(text: str) -> list[list[str]]:
    """Words, in groups that commas separate."""
    groups: list[list[str]] = [[]]
    for token in _TOKEN.findall(text):
        if token in ",;":
            groups.append([])
        else:
            groups[-1].append(_unquoted(token))
    return [group for group in groups if group]


def _value(name: str, words: list[str]) -> object:
    return words if plain(name) in _LISTS else " ".join(words)


def _named_values(groups: list[list[str]]) -> dict[str, object]:
    merged: list[list[str]] = []
    for group in groups:
        if merged and plain(merged[-1][0]) in _MANY and plain(group[0]) not in _AFTER_MANY:
            merged[-1] += group  # a comma inside a list of cards or numbers
        else:
            merged.append(group)
    values: dict[str, object] = {}
    for name, *words in merged:
        if plain(name) in values:
            raise Refusal(f"{quoted(name)} is given twice.")
        values[plain(name)] = _value(name, words)
    return values


def _read_header(lines: list[tuple[int, str]], boards: Callable[[str | None], Board]) -> Setup:
    players: list[dict[str, Any]] = []
    rows: list[str] = []
    settings: dict[str, tuple[int, object]] = {}
    for number, line in lines:
        with on_line(number):
            found = _SETTING.fullmatch(line)
            if not found:
                raise Refusal(f'{quoted(line)} is not a setting, such as "goal: 100".')
            name, groups = plain(found[1]), _groups(found[2]) or [[]]
            if name == "player":
                given = _named_values(groups[1:]) | {"name": " ".join(groups[0])}
                players.append(read_player(given, players))
            elif name == "row":
                rows.append(read_row(found[2]))
            elif name in settings:
                raise Refusal(f"Line {settings[name][0]} has already set the {name}.")
            else:
                settings[name] = number, _value(name, [word for group in groups for word in group])
    if "game" not in settings:
        raise Refusal('A record needs a line that says "game: ruckus" or "game: rumble".')
    number, value = settings.pop("game")
    with on_line(number):
        game = read_choice(value, "The game", GAMES)
    data: dict[str, object] = {"game": game, "players": players}
    known = [name for name in setting_names(game) if name != "players"]
    for name, (number, value) in settings.items():
        with on_line(number):
            (setting,) = read_fields({name: value}, "The set-up", known)
            if setting == "dealer":
                value = read_seat(value, [player["name"] for player in players])
            elif setting == "board":
                value = value if rows else boards(str(value))
            else:
                read_setting(setting, value)
            data[setting] = value
    if game == "rumble" and rows:
        data["board"] = {"name": data.get("board", "My board"), "rows": rows}
    elif game == "rumble":
        data.setdefault("board", boards(None))
    return read_setup(data)


def _read_line(line: str, setup: Setup, spare_id: int, t: float) -> Entry:
    found = _PLAY.fullmatch(line)
    if not found:
        raise Refusal(f'{quoted(line)} is not a play, such as "Ann: knock".')
    data = _named_values(_groups(found["rest"]))
    camera = data.pop("camera", None)
    if found["player"]:
        data["player"] = _unquoted(found["player"].strip())
    play = read_play(data | {"kind": found["kind"]}, setup)
    if isinstance(play, Remove | Undo):
        raise Refusal(f'A record has no "{play.kind}": delete the line that is wrong.')
    if found["minutes"]:
        t = int(found["minutes"]) * 60 + float(found["seconds"].replace(",", "."))
    number = read_whole(found["id"], "A play's number", 1, LAST_ENTRY) if found["id"] else spare_id
    if camera is None:
        return Entry(number, t, play)
    if not re.fullmatch(r"0(\.\d+)?|1(\.0+)?", str(camera)):
        raise Refusal(f"The camera's confidence must be from 0 to 1, not {quoted(camera)}.")
    return Entry(number, t, play, Source.CAMERA, float(str(camera)))
