"""Pixels to objects on a table. Knows no rules."""

import os

# Without this, Windows takes up to 20 s to open a camera. It must be set before OpenCV loads.
os.environ.setdefault("OPENCV_VIDEOIO_MSMF_ENABLE_HW_TRANSFORMS", "0")
