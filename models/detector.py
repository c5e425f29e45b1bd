"""Trains the YOLO detector on scenes drawn as it goes, and exports it."""

import math
from collections import deque
from collections.abc import Callable
from pathlib import Path
from random import Random
from typing import cast

import numpy as np
import torch
from ultralytics import YOLO
from ultralytics.cfg import get_cfg
from ultralytics.nn.tasks import OBBModel

from datasets.scenes.art import Art
from datasets.scenes.compose import Recipe, Scene, scene
from models.fitting import DEVICE, as_tensor, fit
from vision.geometry.boxes import Array, Box
from vision.labels import KINDS

STEPS, BATCH, RATE = 9000, 12, 4e-3
TUNING_RATE = 1.6e-3  # when it starts from weights that already work
# A batch has one new scene of each; the rest are earlier ones, turned another way.
RECIPES = (
    Recipe(),
    Recipe(pieces=0.2, no_cards=0.03),
    Recipe(pieces=0.2, no_cards=0.03),
    Recipe(pieces=1, dice=0.3, board=0.5, pictures=0.1, no_cards=0, piece_count=(3, 7)),
    Recipe(card_lengths=((80, 150), (110, 220)), pieces=1, dice=0.35, no_cards=0.6),
    Recipe(card_lengths=((36, 62), (50, 100)), arms=0.42, backs=0.35, pieces=0.15),
)
FRESH = len(RECIPES)
SCENES_KEPT = 6000


def _turned(shot: Scene, quarters: int) -> tuple[Array, list[list[float]]]:
    """The picture turned, never mirrored, with its labels as class, x, y, w, h and angle."""
    side, rows = len(shot.picture), []
    for label in shot.labels:
        corners = label.corners
        for _ in range(quarters):
            corners = np.column_stack([corners[:, 1], side - corners[:, 0]])
        box = Box.fit(corners)
        # The head predicts angles from -45° to 135°, measured along a box's longer side.
        long = box.lengthwise()
        angle = (long.angle + 3 * math.pi / 4) % math.pi - math.pi / 4
        angle = 0 if label.kind in ("marker", "die") else angle
        sizes = [value / side for value in (long.x, long.y, long.length, long.width)]
        rows.append([KINDS.index(label.kind), *sizes, angle])
    return np.rot90(shot.picture, quarters), rows


def build() -> OBBModel:
    model = OBBModel(str(Path(__file__).with_name("detector.yaml")), verbose=False)
    model.names = dict(enumerate(KINDS))
    model.args = get_cfg(overrides={"cls": 1.0})
    return model


def _losses(model: torch.nn.Module, art: Art) -> Callable[[int], torch.Tensor]:
    earlier: deque[Scene] = deque(maxlen=SCENES_KEPT)

    def loss_at(step: int) -> torch.Tensor:
        rng = Random(step)
        shots = [scene(art, step * FRESH + n, recipe) for n, recipe in enumerate(RECIPES)]
        earlier.extend(shots)
        shots += rng.choices(earlier, k=BATCH - FRESH)
        pictures, labels = zip(*(_turned(shot, rng.randrange(4)) for shot in shots), strict=True)
        rows = [[n, *row] for n, some in enumerate(labels) for row in some]
        table = torch.tensor(rows, dtype=torch.float32, device=DEVICE).reshape(-1, 7)
        batch = {"batch_idx": table[:, 0], "cls": table[:, 1], "bboxes": table[:, 2:]}
        losses: torch.Tensor = cast(OBBModel, model).loss(
            {"img": as_tensor(np.stack(pictures)), **batch}
        )[0]
        return losses.sum() / BATCH

    return loss_at


def train(art: Art, runs: Path, steps: int = STEPS, start: Path | None = None) -> torch.nn.Module:
    """From nothing, or on from the `detector.pt` at `start`."""
    torch.manual_seed(0)
    model = build().to(DEVICE, memory_format=torch.channels_last)
    if start:
        model.load_state_dict(YOLO(start).model.state_dict())
    rate = TUNING_RATE if start else RATE
    return fit(model, _losses(model, art), steps, rate, runs / "detector.ckpt")


def export(model: torch.nn.Module, weights: Path) -> None:
    """Write `detector.pt`, and `detector.onnx` from it, for pictures of any size."""
    bare = build()
    bare.load_state_dict(model.state_dict())
    bare.yaml["yaml_file"] = "detector.yaml"
    bare.args = {"task": "obb", "imgsz": 256}
    path = weights / "detector.pt"
    torch.save({"model": bare.half(), "train_args": bare.args}, path)
    YOLO(path).export(format="onnx", dynamic=True, simplify=True, opset=17, device="cpu")
