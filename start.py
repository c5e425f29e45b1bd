"""Sets Railbird up in `.venv` the first time, then runs it.

python start.py [ARGUMENTS]        runs `railbird ARGUMENTS`
python start.py test [ARGUMENTS]   runs `pytest ARGUMENTS`
"""

import hashlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

PROJECT = Path(__file__).resolve().parent
VENV = PROJECT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
LEAST_PYTHON = (3, 11)


def step(doing: str, *command: object) -> None:
    print(f"{doing} ...", file=sys.stderr, flush=True)
    if subprocess.call([str(word) for word in command], cwd=PROJECT, stdout=sys.stderr):
        sys.exit(f"{doing} failed: the lines above say why.")


def set_up(testing: bool) -> None:
    """Installs again only when the requirements change, so later starts need no internet."""
    wanted = hashlib.sha256((PROJECT / "pyproject.toml").read_bytes() + bytes(PROJECT)).hexdigest()
    receipt = VENV / ("set-up-for-tests" if testing else "set-up")
    if receipt.exists() and receipt.read_text() == wanted:
        return
    step("Making a Python environment", sys.executable, "-m", "venv", VENV)
    target = ".[test]" if testing else "."
    step("Installing Railbird", PYTHON, "-m", "pip", "install", "--quiet", "--editable", target)
    if testing and not (os.environ.get("RAILBIRD_CHROMIUM") or shutil.which("chromium")):
        step("Fetching Chromium", PYTHON, "-m", "playwright", "install", "chromium")
    receipt.write_text(wanted)
    (VENV / "set-up").write_text(wanted)


def main() -> int:
    if sys.version_info < LEAST_PYTHON:
        sys.exit("Railbird needs Python 3.11 or later.")
    testing = sys.argv[1:2] == ["test"]
    set_up(testing)
    command = [str(PYTHON), "-m", "pytest" if testing else "companion", *sys.argv[1 + testing :]]
    if testing:
        os.chdir(PROJECT)
    if os.name != "nt":
        os.execv(PYTHON, command)  # so that signals go straight to it
    try:
        return subprocess.call(command)
    except KeyboardInterrupt:
        return 130


if __name__ == "__main__":
    sys.exit(main())
