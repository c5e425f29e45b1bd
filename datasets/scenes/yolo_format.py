"""Writes scenes in ultralytics' format for oriented boxes."""

import json
from collections.abc import Iterable
from pathlib import Path

import cv2
import numpy as np

from datasets.scenes.compose import Scene
from vision.labels import KINDS

# ultralytics drops a whole picture if a corner lies outside it, and boxes at the edge do.
BORDER, GREY = 0.25, 114


def write_split(folder: Path, split: str, scenes: Iterable[tuple[int, Scene]]) -> None:
    for part in ("images", "labels"):
        (folder / part / split).mkdir(parents=True, exist_ok=True)
    for seed, shot in scenes:
        border = round(max(shot.picture.shape[:2]) * BORDER)
        picture = np.pad(shot.picture, [(border, border)] * 2 + [(0, 0)], constant_values=GREY)
        (folder / "images" / split / f"{seed}.png").write_bytes(
            cv2.imencode(".png", picture)[1].tobytes()
        )
        lines = []
        for label in shot.labels:
            corners = np.clip((label.box.corners + border) / picture.shape[1::-1], 0, 1)
            lines.append(
                f"{KINDS.index(label.kind)} {' '.join(f'{v:.5f}' for v in corners.flat)}\n"
            )
        (folder / "labels" / split / f"{seed}.txt").write_text("".join(lines))


def write_description(folder: Path) -> Path:
    """JSON is YAML too, and needs no library."""
    description = {"train": "images/train", "val": "images/val", "names": list(KINDS)}
    path = folder / "data.yaml"
    path.write_text(json.dumps(description, indent=2) + "\n")
    return path
