"""The data folder, and reading people's own files."""

import os
from contextlib import suppress
from pathlib import Path

from platformdirs import user_data_path

from companion.engine.errors import Refusal
from companion.engine.values import MAX_FILE_BYTES, decode


def home() -> Path:
    """`RAILBIRD_HOME`, or else the user's data folder. It may not exist yet."""
    chosen = os.environ.get("RAILBIRD_HOME")
    return Path(chosen).expanduser() if chosen else user_data_path("railbird", appauthor=False)


def read_text_file(path: Path) -> str:
    try:
        with path.open("rb") as file:
            return decode(file.read(MAX_FILE_BYTES + 1))
    except OSError as error:
        raise Refusal(f"{path} cannot be read: {error.strerror}.") from None


def write_whole(path: Path, content: str | bytes) -> None:
    """Replace a file all at once or not at all."""
    new = path.with_suffix(".new")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with new.open("wb") as file:
            file.write(content.encode() if isinstance(content, str) else content)
            file.flush()
            os.fsync(file.fileno())
        new.replace(path)
    except OSError as error:
        with suppress(OSError):
            new.unlink()
        raise Refusal(f"{path} cannot be written: {error.strerror}.") from None
