"""`railbird read`: what lies in a photo."""

import json
from pathlib import Path
from typing import Any

import click

from companion.cli.options import detector_options, json_option
from companion.engine.errors import Refusal
from companion.engine.words import counted
from companion.pictures.advice import advice
from companion.pictures.loading import open_recognizer, seeing
from companion.store.home import home
from vision.labels import UNKNOWN
from vision.observation import Observation, Thing

BESIDE = "\0"  # stands for --draw with no place


@click.command()
@click.argument("photos", nargs=-1, type=click.Path(path_type=Path))
@click.option(
    "--draw",
    is_flag=False,
    flag_value=BESIDE,
    metavar="[FILE|FOLDER]",
    help="Save each picture marked up; by default as NAME-read.jpg in the current folder.",
)
@click.option(
    "--deck", metavar="NAME", help="Name the designs of this taught deck, not standard cards."
)
@json_option
@detector_options
def read(
    photos: tuple[Path, ...],
    draw: str | None,
    deck: str | None,
    as_json: bool,
    runner: str,
    model: Path | None,
) -> None:
    """Name the cards, dice and markers in photos."""
    recognizer, failed = open_recognizer(runner, model), False
    from companion.pictures.teaching import open_deck
    from vision.capture.photos import open_photo, save_photo, saved_here
    from vision.drawing import marked_up

    if draw and draw != BESIDE and Path(draw).is_file() and not saved_here(Path(draw)):
        photos, draw = (Path(draw), *photos), BESIDE  # as in `read --draw one.jpg two.jpg`
    if not photos:
        raise Refusal("Name at least one photo to read.")
    taught = None if deck is None else open_deck(home(), deck)
    targets = _targets(photos, draw) if draw else None
    for number, photo in enumerate(photos):
        try:
            with seeing():
                picture = open_photo(photo)
        except Refusal as refusal:
            click.echo(refusal, err=True)
            failed = True
            if as_json and len(photos) > 1:  # the lines must still pair up with the photos
                click.echo(json.dumps({"photo": str(photo), "error": str(refusal)}))
            continue
        seen = recognizer.observe(picture, deck=taught)
        click.echo(json.dumps(_as_json(photo, seen)) if as_json else _in_words(photo, seen))
        if targets:
            with seeing():
                save_photo(marked_up(picture, seen), targets[number])
            click.echo(f"  Marked up in {targets[number]}", err=as_json)
    if failed:
        raise SystemExit(1)


def _targets(photos: tuple[Path, ...], draw: str) -> list[Path]:
    place = Path() if draw == BESIDE else Path(draw)
    if place.suffix and not place.is_dir():
        if len(photos) > 1:
            raise Refusal(f"With several photos --draw takes a folder, not {place}.")
        return [place]
    stems = [photo.stem for photo in photos]
    return [
        place / f"{stem}-read{f'-{n + 1}' if stems.count(stem) > 1 else ''}.jpg"
        for n, stem in enumerate(stems)
    ]


def _as_json(photo: Path, seen: Observation) -> dict[str, Any]:
    def entry(key: str, name: object, thing: Thing) -> dict[str, Any]:
        center = [round(value) for value in thing.center]
        place = {"center": center, "outline": thing.outline}
        return {key: name, "confidence": thing.confidence, **place, "likely": thing.names}

    return {
        "photo": str(photo),
        "cards": [entry("card", card.name, card) for card in seen.all("card")],
        "dice": [
            entry("value", None if die.name == UNKNOWN else int(die.name), die)
            for die in seen.all("die")
        ],
        "markers": [entry("colour", marker.name, marker) for marker in seen.all("marker")],
        "advice": advice(seen),
    }


def _in_words(photo: Path, seen: Observation) -> str:
    lines = [f"{photo}:"]
    for kind in ("card", "die", "marker"):
        if things := seen.all(kind):
            count = counted(len(things), kind).replace("dies", "dice")
            lines.append(f"  {count}: {' '.join(thing.name for thing in things)}")
    if not seen.things:
        lines.append("  No cards, dice or markers found.")
    return "\n".join(lines + [f"  {line}" for line in advice(seen)])
