"""Which part of the project may import which."""

import ast
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
OURS = ("vision", "companion", "models", "datasets")
RULES = ("companion.engine", "companion.games.ruckus.rules", "companion.games.rumble.rules")
REFEREES = ("companion.referee", *RULES, "vision.observation", "vision.labels", "vision.geometry")
MAY_IMPORT = {
    "vision": ("vision",),
    "companion": ("companion", "vision"),
    "companion/engine": ("companion.engine",),
    "companion/games/ruckus/rules": RULES,
    "companion/games/rumble/rules": RULES,
    "companion/store": ("companion.store", "companion.engine", "companion.games.registry"),
    "companion/referee": REFEREES,
    "companion/games/ruckus/referee": (*REFEREES, "companion.games.ruckus"),
    "companion/games/rumble/referee": (*REFEREES, "companion.games.rumble"),
}


def imports(folder):
    for path in (ROOT / folder).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                assert not node.level, f"{path} has a relative import"
                yield from (f"{node.module}.{alias.name}" for alias in node.names)


@pytest.mark.parametrize("folder", MAY_IMPORT)
def test_imports_point_one_way(folder):
    ours = {name for name in imports(folder) if name.split(".")[0] in OURS}
    assert ours
    assert {name for name in ours if not name.startswith(MAY_IMPORT[folder])} == set()


def test_the_rules_have_no_clock_files_or_arrays():
    barred = {
        "time",
        "datetime",
        "os",
        "io",
        "pathlib",
        "sqlite3",
        "socket",
        "random",
        "numpy",
        "cv2",
    }
    for package in RULES:
        assert {name.split(".")[0] for name in imports(package.replace(".", "/"))} & barred == set()
