"""Loads `vision` only when a command needs it, and turns its errors into refusals."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from companion.engine.errors import Refusal
from vision.errors import VisionError

if TYPE_CHECKING:
    from vision.recognizer import Recognizer

RUNNERS = ("onnx", "ultralytics")
_SYSTEM_LIBRARIES = ("libGL", "libglib", "libgthread", "libxcb")


@contextmanager
def seeing() -> Iterator[None]:
    """Import and use `vision` inside this."""
    try:
        yield
    except VisionError as error:
        raise Refusal(str(error)) from None
    except ImportError as error:
        if not any(library in str(error) for library in _SYSTEM_LIBRARIES):
            raise
        raise Refusal(
            "OpenCV needs libGL and GLib: run sudo apt install libgl1 libglib2.0-0 "
            "(on Fedora, sudo dnf install mesa-libGL glib2)."
        ) from None


def open_recognizer(runner: str = RUNNERS[0], model: Path | None = None) -> "Recognizer":
    with seeing():
        from vision.recognizer import Recognizer

        return Recognizer(runner, model)
