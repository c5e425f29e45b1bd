"""Runs the YOLO detector, through onnxruntime or ultralytics, to the same detections."""

import ast
import math
import threading
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

import cv2
import numpy as np

from vision.detection.networks import WEIGHTS, Network
from vision.errors import VisionError
from vision.geometry.boxes import Array, Box
from vision.labels import KINDS
from vision.offline import silence_ultralytics

STRIDE = 32


@dataclass(frozen=True)
class DetectorSettings:
    """Thresholds and non-maximum suppression."""

    min_score: float = 0.1  # low, because a reader checks each detection
    nms_iou: float = 0.45
    max_boxes: int = 6000
    crowd: int = 300  # more boxes than this are first suppressed cell by cell
    cell_px: int = 256
    threaded_area: int = 400_000  # pixels: a larger input gets every core


DETECTOR = DetectorSettings()


@dataclass(frozen=True)
class Detection:
    kind: str
    box: Box
    score: float


class Runner(Protocol):
    names: dict[int, str]

    def boxes(self, picture: Array) -> Array:
        """Rows of x, y, width, height, angle, score and class, overlapping ones too."""
        ...


class OnnxRunner:
    def __init__(self, path: Path) -> None:
        self._network = Network(path, DETECTOR.threaded_area)
        facts = self._network.metadata
        free_size = all(isinstance(side, str) for side in self._network.shape[2:])
        if facts.get("task") != "obb" or facts.get("end2end") == "True" or not free_size:
            raise VisionError(
                f"{path} is not a YOLO OBB model exported with dynamic=True and end2end=False."
            )
        self.names: dict[int, str] = ast.literal_eval(facts["names"])

    def boxes(self, picture: Array) -> Array:
        rows = self._network(picture[None])[0].T
        rows = rows[rows[:, 4:-1].max(1) > DETECTOR.min_score]
        scores = rows[:, 4:-1]
        return np.column_stack([rows[:, :4], rows[:, -1], scores.max(1), scores.argmax(1)])


class UltralyticsRunner:
    def __init__(self, path: Path) -> None:
        silence_ultralytics()
        try:
            from ultralytics import YOLO
        except ImportError as error:
            raise VisionError(
                'ultralytics is not installed: run pip install ".[yolo]" in the checkout.'
            ) from error
        try:
            self._model = YOLO(path)
            self.names: dict[int, str] = self._model.names
        except Exception as error:  # whatever unpickling a stranger's file raises
            raise VisionError(f"{path} cannot be loaded as a YOLO model.") from error
        self._predicting = threading.Lock()  # a model keeps the last call's picture size
        if self._model.task != "obb":
            raise VisionError(f"{path} is a {self._model.task} model, and an OBB model is needed.")

    def boxes(self, picture: Array) -> Array:
        # Overlaps are left in (iou=1), so that both runners thin them out in the same way.
        with self._predicting:
            (result,) = self._model.predict(
                picture,
                imgsz=picture.shape[:2],
                conf=DETECTOR.min_score,
                iou=1.0,
                max_det=DETECTOR.max_boxes,
                verbose=False,
            )
        rows: Array = result.obb.data.cpu().numpy()
        return rows


class Detector:
    def __init__(
        self, runner: str = "onnx", model: Path | None = None, weights: Path = WEIGHTS
    ) -> None:
        path = model or weights / ("detector.onnx" if runner == "onnx" else "detector.pt")
        if not path.is_file():
            raise VisionError(f"There is no model file at {path}.")
        if runner == "onnx" and path.suffix == ".pt":
            raise VisionError(f"{path} is a PyTorch model, which needs --runner ultralytics.")
        self._runner: Runner = OnnxRunner(path) if runner == "onnx" else UltralyticsRunner(path)
        if not {"card", "index"} <= set(self._runner.names.values()):
            raise VisionError(
                f"{path} must have the classes card and index, of {', '.join(KINDS)}."
            )

    def detect(self, picture: Array) -> list[Detection]:
        """What the model finds in a picture at its own size."""
        below, beside = (-side % STRIDE for side in picture.shape[:2])
        padded = cv2.copyMakeBorder(picture, 0, below, 0, beside, cv2.BORDER_REPLICATE)
        rows = self._runner.boxes(padded)
        rows = rows[np.argsort(-rows[:, 5], kind="stable")][: DETECTOR.max_boxes]
        found: list[Detection] = []
        for number, kind in self._runner.names.items():
            some = rows[rows[:, 6] == number].tolist() if kind in KINDS else []
            if (
                len(some) > DETECTOR.crowd
            ):  # each is held against all that are kept, however far off
                cells = defaultdict[tuple[float, float], list[list[float]]](list)
                for row in some:
                    cells[row[0] // DETECTOR.cell_px, row[1] // DETECTOR.cell_px].append(row)
                some = [row for cell in cells.values() for row in _thinned(cell)]
            found += (Detection(kind, Box(*row[:5]).lengthwise(), row[5]) for row in _thinned(some))
        return found


def _thinned(rows: list[list[float]]) -> list[list[float]]:
    """The surest of the boxes that overlap, surest first."""
    shapes = [((x, y), (w, h), math.degrees(angle)) for x, y, w, h, angle, *_ in rows]
    kept = cv2.dnn.NMSBoxesRotated(shapes, [row[5] for row in rows], 0, DETECTOR.nms_iou)
    return [rows[n] for n in kept]


def grouped(
    detections: Iterable[Detection], overlap: float = DETECTOR.nms_iou
) -> list[list[Detection]]:
    """Detections from several passes, grouped where their IoU exceeds `overlap`, surest first."""
    groups: list[list[Detection]] = []
    for found in sorted(detections, key=lambda found: -found.score):
        home = next((group for group in groups if group[0].box.overlap(found.box) > overlap), None)
        if home is None:
            groups.append([found])
        else:
            home.append(found)
    return groups


def support(group: list[Detection]) -> float:
    """The mean of a group's two best scores. A real thing is found in more than one pass."""
    return sum(each.score for each in group[:2]) / 2
