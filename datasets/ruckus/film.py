"""Films a game of Ruckus, and photographs its deck."""

from pathlib import Path
from random import Random

from companion.engine.designs import design_title
from companion.games.ruckus.rules.setup import RULEBOOK_DESIGNS
from datasets.filming.motion import CARD_WIDTH
from datasets.filming.shoot import FilmCamera, Prop, Studio
from datasets.ruckus.timeline import RuckusTimeline
from datasets.scenes import paint
from datasets.scenes.art import Art, lettering
from datasets.scenes.picture_cards import card_back, picture_card
from vision.capture.photos import as_jpeg
from vision.geometry.boxes import Array, Box
from vision.labels import BACK


class RuckusStudio(Studio):
    def _props(self, art: Art) -> dict[str, Prop]:
        props = {name: Prop(_design(art, self.rng, name)) for name in RULEBOOK_DESIGNS}
        return props | {BACK: Prop(card_back(art, self.rng).sprite)}

    def photo_of(self, name: str) -> Array:
        """A photo of one card alone, to teach the deck from."""
        stage = self._stage(self.table.copy())
        x, y, angle = (self.rng.uniform(-most, most) for most in (0.4, 0.4, 3))
        stage.lay(self.props[name].sprite, Box(x, y, CARD_WIDTH, 1, angle), 0.015)
        photo = self._shoot(stage.picture, 0)
        height, width = photo.shape[:2]
        return photo[height // 4 : -height // 4, width // 3 : -width // 3]

    def photograph_deck(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        for name in self.props:
            (folder / f"{name.lower()}.jpg").write_bytes(as_jpeg(self.photo_of(name)))


def _design(art: Art, rng: Random, name: str) -> Array:
    """A picture card with its design's name on a label."""
    sprite = picture_card(art, rng).sprite
    label = paint.flat(172, 62, paint.pale_colour(rng))
    title = paint.fitted(lettering(design_title(name), art.font(rng)), 164, 36)
    paint.paste(label, paint.inked(title, paint.dark_colour(rng)), 86, 31)
    sprite[198:260, 14:186, :3] = label
    return sprite


def write_film(folder: Path, timeline: RuckusTimeline, art: Art, camera: FilmCamera) -> None:
    """Write `film.mp4`, `truth.json`, and `deck/` with a photo of each design."""
    studio = RuckusStudio(timeline, len(timeline.style.seats), art, camera)
    studio.photograph_deck(folder / "deck")
    studio.write(folder, timeline.truth())
