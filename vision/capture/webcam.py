"""Opens a webcam at its best size, and says why when it cannot."""

import os
import sys
import time
from collections.abc import Generator
from pathlib import Path

import cv2
import numpy as np
from cv2_enumerate_cameras import enumerate_cameras

from vision.capture.quality import BLACK
from vision.capture.video import Frame, Wanted
from vision.errors import VisionError

WANTED_SIZE = (1920, 1080)
FROZEN_S = 1.2
FROZEN_STRIDE = 4  # pixels apart
DEVICES = Path("/dev")
BACKENDS = {
    "win32": (cv2.CAP_MSMF, cv2.CAP_DSHOW),
    "darwin": (cv2.CAP_AVFOUNDATION,),
    "linux": (cv2.CAP_V4L2,),
}


def is_webcam(source: str) -> bool:
    return source.isascii() and source.isdigit() and len(source) < 4


def webcams() -> dict[int, str]:
    """The name of each one that is plugged in, by its number. None is opened for this."""
    if sys.platform not in BACKENDS:
        return {}
    return dict(sorted((c.index, c.name) for c in enumerate_cameras(BACKENDS[sys.platform][0])))


def _why_closed(number: int, answered: bool, platform: str = sys.platform) -> str:
    busy = f"Camera {number} is busy: close the other program that is using it."
    if answered:
        return busy
    missing = f"There is no camera {number}: plug one in, or choose another in the set-up"
    if platform == "darwin":
        return f"{missing}; macOS may also need to allow it, under Privacy & Security, Camera."
    if platform != "linux":
        return f"{missing}; if it is there, another program has it or the privacy settings bar it."
    device = DEVICES / f"video{number}"
    if not device.exists():
        return f"{missing}."
    if not os.access(device, os.R_OK | os.W_OK):
        return f"Camera {number} may not be used by this account: add it to the video group."
    return busy


def open_webcam(number: int) -> cv2.VideoCapture:
    """On macOS, call this on the main thread first: only there can permission be asked."""
    cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)
    answered = False
    for backend in BACKENDS.get(sys.platform, (cv2.CAP_ANY,)):
        capture = cv2.VideoCapture(number, backend)
        if capture.isOpened():
            answered = True
            # Uncompressed 1080p crawls over USB 2.
            capture.set(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))
            capture.set(cv2.CAP_PROP_FRAME_WIDTH, WANTED_SIZE[0])
            capture.set(cv2.CAP_PROP_FRAME_HEIGHT, WANTED_SIZE[1])
            if capture.read()[0]:
                return capture
        capture.release()
    raise VisionError(_why_closed(number, answered))


def webcam_frames(
    number: int, capture: cv2.VideoCapture, wanted: Wanted
) -> Generator[Frame, None, None]:
    start = changed_at = time.monotonic()
    before = None
    try:
        while capture.grab():
            now = time.monotonic()
            if not wanted(now - start):
                continue
            decoded, picture = capture.retrieve()
            if not decoded:
                break
            # A sensor always has noise, unless it is in the dark.
            sample = picture[::FROZEN_STRIDE, ::FROZEN_STRIDE]
            same = np.array_equal(sample, sample if before is None else before)
            before = sample
            if not same or sample.max() < BLACK:
                changed_at = now
                yield Frame(picture, now - start)
            elif now - changed_at > FROZEN_S:
                raise VisionError(f"Camera {number}'s picture has frozen.")
    finally:
        capture.release()
    raise VisionError(f"Camera {number} has stopped sending pictures: check its cable.")
