"""Keeps the libraries from reporting usage or downloading. Call before importing them."""

import os
from contextlib import suppress
from importlib import import_module

from PIL import Image
from platformdirs import user_cache_path


def silence_onnxruntime() -> None:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"


def silence_ultralytics() -> None:
    """Also imports it, if it is installed, to undo a change that it makes to Pillow."""
    silence_onnxruntime()
    settings = user_cache_path("railbird") / "ultralytics"
    settings.mkdir(parents=True, exist_ok=True)
    os.environ.update(
        YOLO_OFFLINE="1",
        YOLO_AUTOINSTALL="false",
        YOLO_VERBOSE="false",
        YOLO_CONFIG_DIR=str(settings),
    )
    # It would try to install a plug-in for every file that is no picture.
    opener = Image.open
    with suppress(ImportError):
        import_module("ultralytics")
    Image.open = opener
