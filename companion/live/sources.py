"""Which camera is meant, and how it was framed last time."""

from companion.store.camera_settings import CameraSettings
from vision.capture.feed import Feed
from vision.capture.framing import Framing
from vision.capture.video import shown_as
from vision.capture.webcam import is_webcam, webcams

NO_SOURCE = "none"


def name_of(source: str) -> str:
    """A webcam's name, or a stream's address without its password."""
    if is_webcam(source):
        return webcams().get(int(source), f"Camera {source}")
    return shown_as(source)


def remembered(settings: CameraSettings) -> str:
    """A webcam is found by its name, since its number changes with what else is plugged in."""
    if not (settings.name and is_webcam(settings.source)):
        return settings.source
    numbers = [str(number) for number, name in webcams().items() if name == settings.name]
    return numbers[0] if numbers and settings.source not in numbers else settings.source


def open_feed(source: str, settings: CameraSettings) -> Feed | None:
    if source.lower() == NO_SOURCE:
        return None
    return Feed(source, Framing(**settings.framings.get(name_of(source), {})))
