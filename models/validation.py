"""Measures exported weights on scenes that were held out from training."""

import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from random import Random

import numpy as np
from ultralytics import YOLO

from datasets.scenes.art import Art
from datasets.scenes.compose import HELD_OUT, Recipe, scene
from datasets.scenes.yolo_format import write_description, write_split
from models.readers import COURSES
from vision.detection.detector import Detector
from vision.detection.networks import Reader
from vision.detection.scale_search import ScaleSearch, detect_at_scale, fine_passes
from vision.geometry.boxes import Cropper
from vision.labels import KINDS, UNKNOWN
from vision.recognizer import Recognizer
from vision.tracking.coarse_pass import COARSE

LOOSELY, CLOSELY = 0.3, 0.5  # overlaps with the label: enough for a reader, and the usual measure
IN_SIGHT = 0.7  # the share of a thing that shows
CARD_LENGTHS = (60, 70, 80, 90, 100, 120, 170)
READABLE = Recipe(size=(448, 448), card_lengths=((110, 220),), backs=0.2)
TABLE = Recipe(pictures=0, backs=0, board=1, no_cards=0, arms=0, pieces=0, softness=1.0)


def detector_recall(art: Art, weights: Path, count: int) -> Iterator[str]:
    """With the looks that the product takes: two close ones, and a small one for hands."""
    detector = Detector(weights=weights)
    overlaps: dict[tuple[str, bool], list[float]] = defaultdict(list)
    for seed in range(HELD_OUT, HELD_OUT + count):
        shot = scene(art, seed, READABLE)
        cropper, length = Cropper(shot.picture), shot.card_length
        coarse = detect_at_scale(detector, cropper, COARSE.card_px / length)
        found = ScaleSearch(length, [coarse, *fine_passes(detector, cropper, length)])
        for label in shot.labels:
            best = max((f.box.overlap(label.box) for f in found.all(label.kind)), default=0)
            overlaps[label.kind, label.visible >= IN_SIGHT].append(best)
    yield f"Detector recall in {count} scenes, at overlaps of {LOOSELY} and {CLOSELY}:"
    for kind in KINDS:
        shares = (
            f"{sight} {np.mean(some > LOOSELY):.1%}, {np.mean(some > CLOSELY):.1%} of {len(some)}"
            for sight, clear in (("in sight", True), ("covered", False))
            if len(some := np.array(overlaps[kind, clear]))
        )
        yield f"  {kind:<7}{'; '.join(shares)}"


def ultralytics_map(art: Art, weights: Path, count: int) -> Iterator[str]:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        write_split(folder, "val", ((n, scene(art, n)) for n in range(HELD_OUT, HELD_OUT + count)))
        metrics = YOLO(weights / "detector.pt").val(
            data=write_description(folder), imgsz=384, plots=False, workers=0, project=folder
        )
    yield f"ultralytics' mAP50 over every label in {count} scenes: {metrics.box.map50:.3f}"


def reader_accuracy(art: Art, weights: Path, count: int) -> Iterator[str]:
    yield f"Readers' accuracy on crops of {count} scenes:"
    for name, course in COURSES.items():
        reader, rng = Reader(course.spec, weights), Random(0)
        right, asked = Counter[str](), Counter[str]()
        for seed in range(HELD_OUT, HELD_OUT + count):
            shot = scene(art, seed, course.recipe)
            examples, cropper = list(course.examples(rng, shot)), Cropper(shot.picture)
            readings = reader.read([cropper.crop(e.jittered(rng), course.spec) for e in examples])
            for example, answers in zip(examples, readings, strict=True):
                for head, answer in example.answers.items():
                    asked[head] += 1
                    right[head] += course.spec.heads[head][answers[head].argmax()] == answer
        yield f"  {name:<7}" + ", ".join(
            f"{head} {right[head] / n:.1%}" for head, n in asked.items()
        )


def smallest_card(art: Art, weights: Path, count: int) -> Iterator[str]:
    """The whole pipeline on boards of cards, as they get smaller."""
    recognizer = Recognizer(weights=weights)
    yield f"Whole cards named rightly, and wrongly, by card length in pixels ({count} boards each):"
    for length in CARD_LENGTHS:
        recipe = replace(TABLE, size=(6 * length, 4 * length), card_lengths=((length, length),))
        names = Counter[str]()
        for seed in range(HELD_OUT, HELD_OUT + count):
            shot = scene(art, seed, recipe)
            seen = recognizer.observe(shot.picture).all("card")
            for label in shot.labels:
                if label.kind == "card" and label.visible > 0.95:
                    said = {card.name for card in seen if label.box.holds(card.center, -0.2)} - {
                        UNKNOWN
                    }
                    names["right" if said == {label.name} else "wrong" if said else "unread"] += 1
        total = max(1, names.total())
        yield f"  {length:<7}{names['right'] / total:.1%}, {names['wrong'] / total:.1%} of {total}"
