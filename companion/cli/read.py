"""`railbird read`: what lies in a photo, or in a video from look to look."""

from __future__ import annotations

import json
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

import click

from companion.cli.options import detector_options, json_option
from companion.engine.errors import Refusal
from companion.pictures.advice import advice
from companion.pictures.description import as_data, in_words
from companion.pictures.loading import open_recognizer, seeing
from companion.store.home import home

if TYPE_CHECKING:
    from vision.decks.designs import Deck
    from vision.recognizer import Recognizer

BESIDE = "\0"  # stands for --draw with no place


@click.command()
@click.argument("sources", metavar="PHOTO|VIDEO...", nargs=-1, type=click.Path(path_type=Path))
@click.option(
    "--draw",
    is_flag=False,
    flag_value=BESIDE,
    metavar="[FILE|FOLDER]",
    help="Save each one marked up; by default as NAME-read.jpg or .mp4 in the current folder.",
)
@click.option(
    "--deck", metavar="NAME", help="Name the designs of this taught deck, not standard cards."
)
@json_option
@detector_options
def read(
    sources: tuple[Path, ...],
    draw: str | None,
    deck: str | None,
    as_json: bool,
    runner: str,
    model: Path | None,
) -> None:
    """Name the cards, dice, markers and hands in photos or videos."""
    recognizer, failed = open_recognizer(runner, model), False
    from companion.pictures.teaching import open_deck
    from vision.capture.film_writer import written_here
    from vision.capture.photos import saved_here

    given = Path(draw) if draw and draw != BESIDE else None
    if given and given.is_file() and not (saved_here(given) or written_here(given)):
        sources, draw = (given, *sources), BESIDE  # as in `read --draw one.jpg two.jpg`
    if not sources:
        raise Refusal("Name at least one photo or video to read.")
    job = _Job(recognizer, None if deck is None else open_deck(home(), deck), as_json)
    for source, target in zip(sources, _targets(sources, draw), strict=True):
        try:
            with seeing():
                job.read(source, target)
        except Refusal as refusal:
            click.echo(refusal, err=True)
            failed = True
            if as_json and len(sources) > 1:  # the lines must still pair up with the photos
                click.echo(json.dumps({"photo": str(source), "error": str(refusal)}))
    if failed:
        raise SystemExit(1)


def _targets(sources: tuple[Path, ...], draw: str | None) -> Sequence[_Target | None]:
    if not draw:
        return [None] * len(sources)
    place = Path() if draw == BESIDE else Path(draw)
    if place.suffix and not place.is_dir():
        if len(sources) > 1:
            raise Refusal(f"With several photos --draw takes a folder, not {place}.")
        return [_Target(place, named=True)]
    stems = [source.stem for source in sources]
    return [
        _Target(place / f"{stem}-read{f'-{n + 1}' if stems.count(stem) > 1 else ''}", named=False)
        for n, stem in enumerate(stems)
    ]


@dataclass(frozen=True)
class _Target:
    """Where a marked-up copy goes. Unless the user has `named` the file, it lacks its ending."""

    path: Path
    named: bool

    def ending_in(self, ending: str) -> Path:
        return self.path if self.named else self.path.with_name(self.path.name + ending)


@dataclass(frozen=True)
class _Job:
    recognizer: Recognizer
    deck: Deck | None
    as_json: bool

    def read(self, source: Path, target: _Target | None) -> None:
        from vision.capture.photos import NoPictureError, open_photo, save_photo
        from vision.drawing import marked_up

        try:
            picture = open_photo(source)
        except NoPictureError:
            drawn = target.ending_in(".mp4") if target else None
            self._read_video(source, drawn)
        else:
            seen = self.recognizer.observe(picture, deck=self.deck)
            lines = [f"{source}:", *(f"  {line}" for line in in_words(seen) + advice(seen))]
            click.echo(json.dumps(as_data(source, seen)) if self.as_json else "\n".join(lines))
            if drawn := target.ending_in(".jpg") if target else None:
                save_photo(marked_up(picture, seen), drawn)
        if drawn:
            click.echo(f"  Marked up in {drawn}", err=self.as_json)

    def _read_video(self, video: Path, drawn: Path | None) -> None:
        from vision.capture.film_writer import writing_film
        from vision.capture.video import Frame, is_video
        from vision.drawing import marked_up
        from vision.tracking.persistence import held_on_table

        if not is_video(video):
            raise Refusal(f"{video} is not a picture or a video: JPEG, PNG, HEIC and MP4 all work.")
        if drawn and drawn.exists() and drawn.samefile(video):
            raise Refusal(f"{video} is being read: give --draw another name.")
        if not self.as_json:
            click.echo(f"{video}:")
        said: list[tuple[str, str]] | None = None
        with writing_film(drawn) if drawn else nullcontext() as add:
            for frame, seen in held_on_table(self.recognizer, self.deck, str(video)):
                if self.as_json:
                    click.echo(json.dumps({"t": round(seen.time, 3)} | as_data(video, seen)))
                elif said != (said := sorted((thing.kind, thing.name) for thing in seen.things)):
                    click.echo(
                        f"  {seen.time:6.1f} s  {'; '.join(in_words(replace(seen, arms=())))}"
                    )
                if add:
                    add(Frame(marked_up(frame.picture, seen), frame.time))
