"""Keeps the libraries from reporting usage or downloading. Call before importing them."""

import os

from platformdirs import user_cache_path


def silence_onnxruntime() -> None:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"


def silence_ultralytics() -> None:
    silence_onnxruntime()
    settings = user_cache_path("railbird") / "ultralytics"
    settings.mkdir(parents=True, exist_ok=True)
    os.environ.update(
        YOLO_OFFLINE="1",
        YOLO_AUTOINSTALL="false",
        YOLO_VERBOSE="false",
        YOLO_CONFIG_DIR=str(settings),
    )
