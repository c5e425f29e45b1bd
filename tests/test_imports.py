"""Which part of the project may import which, and which may name a game."""

import ast
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest

from companion.games.registry import GAMES

ROOT = Path(__file__).parent.parent
OURS = ("vision", "companion", "models", "datasets")
ENGINE = "companion.engine"
REFEREEING = (ENGINE, "companion.referee", "vision.observation", "vision.labels", "vision.geometry")
MAY_IMPORT = {
    "vision": ("vision",),
    "companion": ("companion", "vision"),
    "companion/engine": (ENGINE,),
    "companion/store": (ENGINE, "companion.store", "companion.games.registry.read_setup"),
    "companion/referee": (*REFEREEING, "companion.games.spec"),
    **{
        f"companion/games/{name}/rules": (ENGINE, f"companion.games.{name}.rules") for name in GAMES
    },
    **{
        f"companion/games/{name}/referee": (*REFEREEING, f"companion.games.{name}")
        for name in GAMES
    },
}
# The registry, and the commands' help.
MAY_NAME_A_GAME = {"games/registry.py": 3, "cli/__init__.py": 1, "cli/deck.py": 1}
SOURCE = (".py", ".js", ".ts", ".css", ".html")


def nodes(paths):
    for path in paths:
        yield from ast.walk(ast.parse(path.read_text("utf-8")))


def imports(paths):
    for node in nodes(paths):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{node.module} is imported by a relative name"
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def modules(folder):
    return (ROOT / folder).rglob("*.py")


def sources(*folders):
    return [path for folder in folders for path in folder.rglob("*") if path.suffix in SOURCE]


def naming(paths, specs):
    """How many lines of each file name one of these games."""
    words = {word for spec in specs for word in (spec.name, *spec.title.split())}
    name = re.compile("|".join(words), re.IGNORECASE)
    lines = ((path, line) for path in paths for line in path.read_text("utf-8").splitlines())
    return Counter(path for path, line in lines if name.search(line))


@pytest.mark.parametrize("folder", MAY_IMPORT)
def test_imports_point_one_way(folder):
    ours = {name for name in imports(modules(folder)) if name.split(".")[0] in OURS}
    assert ours
    assert {name for name in ours if not name.startswith(MAY_IMPORT[folder])} == set()


@pytest.mark.parametrize("folder", ["engine", *(f"games/{name}/rules" for name in GAMES)])
def test_the_rules_have_no_clock_files_or_arrays(folder):
    pure = "abc codecs collections contextlib copy dataclasses enum functools itertools json"
    pure += " operator re string typing unicodedata companion"
    used = {name.split(".")[0] for name in imports(modules(f"companion/{folder}"))}
    assert used - set(pure.split()) == set()


def test_shared_code_names_no_game():
    own = sources(*(spec.folder for spec in GAMES.values()))
    shared = set(sources(ROOT / "companion", ROOT / "vision")) - set(own)
    allowed = {ROOT / "companion" / path: lines for path, lines in MAY_NAME_A_GAME.items()}
    assert dict(naming(shared, GAMES.values())) == allowed


@pytest.mark.parametrize("name", GAMES)
def test_no_game_names_another(name):
    others = [spec for spec in GAMES.values() if spec.name != name]
    assert dict(naming(sources(GAMES[name].folder), others)) == {}


def test_every_module_lies_in_a_folder():
    assert {path.stem for path in (ROOT / "companion").glob("*.py")} == {"__init__", "__main__"}


def test_no_class_name_is_defined_twice():
    found = nodes([module for folder in OURS for module in modules(folder)])
    names = Counter(node.name for node in found if isinstance(node, ast.ClassDef))
    assert [name for name, times in names.items() if times > 1] == []


@pytest.mark.parametrize("words", [["matchup", "AS 2S 3S", "AH 2H 3H"], ["check", "--help"]])
def test_commands_that_read_no_picture_do_not_wait_for_the_heavy_libraries(words):
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "companion", *words],
        cwd=ROOT,
        capture_output=True,
        check=True,
    )
    loaded = set(re.findall(rb"\| +(\w+)\r?$", done.stderr, re.MULTILINE))
    assert b"click" in loaded
    assert loaded & {b"cv2", b"onnxruntime", b"flask", b"av"} == set()
