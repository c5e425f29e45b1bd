"""Trains the YOLO detector on scenes drawn as it goes, and exports it."""

import math
from collections import deque
from collections.abc import Callable, Sequence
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

STEPS, BATCH, RATE = 7500, 12, 4e-3
# Markers are the last thing to be learnt, so a short second course dwells on them.
POLISH, POLISH_RATE = 0.2, 1.2e-3  # its steps, as a share of the first's
POLISH_RECIPES = (Recipe(), Recipe(pieces=1, dice=0.2, board=0.35, pictures=0.3))
FRESH = 6  # new scenes in a batch; the rest are earlier ones, turned another way
REMEMBERED = 6000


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


def _losses(
    model: torch.nn.Module, art: Art, recipes: Sequence[Recipe], first_step: int = 0
) -> Callable[[int], torch.Tensor]:
    earlier: deque[Scene] = deque(maxlen=REMEMBERED)

    def loss_at(step: int) -> torch.Tensor:
        step += first_step
        rng = Random(step)
        shots = [scene(art, step * FRESH + n, recipes[n % len(recipes)]) for n in range(FRESH)]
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


def train(art: Art, runs: Path, steps: int = STEPS) -> torch.nn.Module:
    torch.manual_seed(0)
    model = build().to(DEVICE, memory_format=torch.channels_last)
    rough = fit(model, _losses(model, art, [Recipe()]), steps, RATE, runs / "detector.ckpt")
    return polish(rough, art, runs, steps)


def polish(rough: torch.nn.Module, art: Art, runs: Path, steps: int = STEPS) -> torch.nn.Module:
    model = build().to(DEVICE, memory_format=torch.channels_last)
    model.load_state_dict(rough.state_dict())
    losses = _losses(model, art, POLISH_RECIPES, steps)
    return fit(model, losses, math.ceil(steps * POLISH), POLISH_RATE, runs / "polish.ckpt")


def export(model: torch.nn.Module, weights: Path) -> None:
    """Write `detector.pt`, and `detector.onnx` from it, for pictures of any size."""
    bare = build()
    bare.load_state_dict(model.state_dict())
    bare.yaml["yaml_file"] = "detector.yaml"
    bare.args = {"task": "obb", "imgsz": 256}
    path = weights / "detector.pt"
    torch.save({"model": bare.half(), "train_args": bare.args}, path)
    YOLO(path).export(format="onnx", dynamic=True, simplify=True, opset=17, device="cpu")
