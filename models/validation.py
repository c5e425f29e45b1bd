"""Measures exported weights on scenes that were held out from training."""

import tempfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from random import Random

from ultralytics import YOLO

from datasets.art import Art
from datasets.scenes import HELD_OUT, Recipe, scene
from datasets.yolo_format import write_description, write_split
from models.readers import COURSES
from vision.boxes import Cropper
from vision.detector import LEAST_SCORE, Detector
from vision.eye import Eye
from vision.labels import KINDS, UNKNOWN
from vision.networks import Reader
from vision.survey import USEFUL

FOUND = 0.5  # overlap with the label
IN_SIGHT = 0.7  # the share of a thing that shows
CARD_LENGTHS = (60, 70, 80, 90, 100, 120, 170)
TABLE = Recipe(pictures=0, backs=0, board=1, no_cards=0, arms=0, pieces=0, softness=1.0)


def detector_recall(art: Art, weights: Path, count: int) -> Iterator[str]:
    """One look at each scene. A class counts at the card sizes at which the product uses it."""
    detector, tally = Detector(weights=weights), Counter[tuple[str, str]]()
    for seed in range(HELD_OUT, HELD_OUT + count):
        shot = scene(art, seed)
        found = detector.detect(shot.picture)
        for label in shot.labels:
            least, most = USEFUL[label.kind]
            if least <= shot.card_length <= most:
                hit = any(f.kind == label.kind and f.box.overlap(label.box) > FOUND for f in found)
                sight = "clear" if label.visible >= IN_SIGHT else "covered"
                tally[label.kind, sight] += 1
                tally[label.kind, f"{sight} found"] += hit
    yield f"Detector recall at score {LEAST_SCORE}, overlap {FOUND}, in {count} scenes:"
    for kind in KINDS:
        shares = (
            f"{sight} {tally[kind, f'{sight} found'] / labels:.1%} of {labels}"
            for sight in ("clear", "covered")
            if (labels := tally[kind, sight])
        )
        yield f"  {kind:<7}{', '.join(shares)}"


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
    eye = Eye(weights=weights)
    yield f"Whole cards named rightly, and wrongly, by card length in pixels ({count} boards each):"
    for length in CARD_LENGTHS:
        recipe = replace(TABLE, size=(6 * length, 4 * length), card_lengths=((length, length),))
        names = Counter[str]()
        for seed in range(HELD_OUT, HELD_OUT + count):
            shot = scene(art, seed, recipe)
            seen = eye.observe(shot.picture).all("card")
            for label in shot.labels:
                if label.kind == "card" and label.visible > 0.95:
                    said = {card.name for card in seen if label.box.holds(card.center, -0.2)} - {
                        UNKNOWN
                    }
                    names["right" if said == {label.name} else "wrong" if said else "unread"] += 1
        total = max(1, names.total())
        yield f"  {length:<7}{names['right'] / total:.1%}, {names['wrong'] / total:.1%} of {total}"
