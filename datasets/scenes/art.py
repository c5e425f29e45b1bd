"""The raw material of scenes: fonts, court pictures, suit shapes, emoji and photographs.

Training takes them from Debian's packages. `Art()` has none of them, and scenes are then drawn
from strokes and shapes alone, which is all that the tests need.
"""

import subprocess
from dataclasses import dataclass, field, replace
from functools import cache, lru_cache
from pathlib import Path
from random import Random

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont
from platformdirs import user_cache_path

from datasets.scenes import paint, real_hands
from vision.geometry.boxes import Array
from vision.labels import SUITS

FONT_FOLDERS = {
    "fonts-b612": "opentype/b612",
    "fonts-cantarell": "opentype/cantarell",
    "fonts-comic-neue": "opentype/comic-neue",
    "fonts-dejavu-core": "truetype/dejavu",
    "fonts-freefont-ttf": "truetype/freefont",
    "fonts-league-spartan": "opentype/league-spartan",
    "fonts-liberation2": "truetype/liberation2",
    "fonts-oldstandard": "truetype/fonts-oldstandard",
    "fonts-open-sans": "truetype/open-sans",
    "fonts-oxygen": "truetype/oxygen",
    "fonts-quicksand": "truetype/quicksand",
    "fonts-roboto-slab": "opentype/roboto/slab",
    "fonts-routed-gothic": "truetype/routed-gothic",
    "fonts-urw-base35": "opentype/urw-base35",
}
PACKAGES = (
    *FONT_FOLDERS,
    *("fonts-noto-color-emoji", "gnome-cards-data", "librsvg2-bin", "mate-backgrounds"),
)
SHARE = Path("/usr/share")
EMOJI_FONT = SHARE / "fonts/truetype/noto/NotoColorEmoji.ttf"
SHEETS = SHARE / "aisleriot/cards"
PHOTOS = SHARE / "backgrounds/mate"
UNFIT_FONTS = ("italic", "oblique", "thin", "light", "d050000l", "symbols", "z003", "math")
# Most real decks have the English courts, so those are drawn most often.
ENGLISH = ("anglo", "anglo_bitmap", "anglo_modern", "anglo_poker", "gnomangelo_bitmap")
OTHER_COURTS = (
    *("ancient_french", "atlasnye", "bellot", "berlin", "dondorf", "lattmann", "neoclassical"),
    *("orell", "paris", "plastic", "rheinland", "slavic_costumes", "tarocco", "tigullio"),
)
CELL = (200, 290)
WORDS = (
    "the of and game table rumble ruckus happy robot monkey bottle attic power time world zone "
    "start go again score card company made in quality playing rules eye box fish tea head 10 "
    "25 2026 47 A K Q J 8 3 6 9 menu total"
)


class MissingArtError(Exception):
    pass


@dataclass(eq=False)
class Art:
    fonts: list[str] = field(default_factory=list)
    courts: list[dict[str, Array]] = field(default_factory=list)
    suits: list[dict[str, Array]] = field(default_factory=list)
    jesters: list[Array] = field(default_factory=list)
    backs: list[Array] = field(default_factory=list)
    emoji: list[str] = field(default_factory=list)
    photos: list[Array] = field(default_factory=list)
    hands: list[real_hands.RealHand] = field(default_factory=list)

    def font(self, rng: Random) -> str:
        return rng.choice(self.fonts) if self.fonts else ""

    def words(self, rng: Random, count: int) -> Array:
        font, case = self.font(rng), rng.choice([str.upper, str.title, str.lower])
        return lettering(case(" ".join(rng.choices(WORDS.split(), k=count))), font, 28)

    def figure(self, rng: Random) -> Array:
        """A sprite of something: an emoji, or a doodle where there are none."""
        return _emoji(rng.choice(self.emoji)) if self.emoji else doodle(rng, 128, 128)

    def photo(self, rng: Random, width: int, height: int) -> Array:
        if not self.photos:
            return cv2.cvtColor(doodle(rng, width, height), cv2.COLOR_BGRA2BGR)
        photo = rng.choice(self.photos)
        side = rng.randint(min(photo.shape[:2]) // 5, min(photo.shape[:2]))
        y, x = rng.randint(0, photo.shape[0] - side), rng.randint(0, photo.shape[1] - side)
        part = cv2.resize(photo[y : y + side, x : x + side], (width, height))
        return paint.shuffled_channels(rng, part) if rng.random() < 0.6 else part


def doodle(rng: Random, width: int, height: int) -> Array:
    """Outlined patches in a court card's colours."""
    sprite = paint.flat(width, height, (255, 255, 255, 0))
    palette = [(40, 30, 200), (40, 200, 240), (150, 70, 20), (25, 25, 25), paint.WHITE]
    for _ in range(45):
        x, y = rng.uniform(0.2, 0.8), rng.uniform(0.2, 0.8)
        around = [(x + rng.uniform(-0.2, 0.2), y + rng.uniform(-0.2, 0.2)) for _ in range(4)]
        patch = (np.array(around) * (width, height)).astype(np.int32)
        cv2.fillPoly(sprite, [patch], (*rng.choice(palette), 255))
        cv2.polylines(sprite, [patch], True, (25, 25, 25, 255))
    return sprite


@cache
def _font(path: str, size: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    if not path:
        return ImageFont.load_default(size)
    return ImageFont.truetype(path, size, layout_engine=ImageFont.Layout.BASIC)


@lru_cache(maxsize=8192)
def lettering(text: str, font: str, size: int = 64) -> Array:
    """The mask of some text, cut close. Shared: do not draw on it."""
    sheet = Image.new("L", (size * (len(text) + 1), size * 2))
    ImageDraw.Draw(sheet).text((size // 3, size // 4), text, 255, _font(font, size))
    return paint.trimmed(np.array(sheet)).copy()


@cache
def _emoji(character: str) -> Array:
    sheet = Image.new("RGBA", (136, 128))
    font = _font(str(EMOJI_FONT), 109)  # the one size that the font holds
    ImageDraw.Draw(sheet).text((0, 0), character, font=font, embedded_color=True)
    return cv2.cvtColor(np.array(sheet), cv2.COLOR_RGBA2BGRA)


def _read(path: Path, flags: int = cv2.IMREAD_COLOR) -> Array:
    return np.asarray(cv2.imdecode(np.fromfile(path, np.uint8), flags))


def _sheet(deck: str) -> list[list[Array]]:
    """A deck's cards: a row a suit, then a row with two jokers and the back."""
    cached = user_cache_path("railbird", ensure_exists=True) / f"{deck}.png"
    width, height = CELL
    if not cached.exists():
        size = ["-w", str(13 * width), "-h", str(5 * height), "-b", "white"]
        drawn = subprocess.check_output(["rsvg-convert", *size, SHEETS / f"{deck}.svgz"])
        cached.write_bytes(drawn)
    return [np.hsplit(row, 13) for row in np.vsplit(_read(cached), 5)]


def _inside(card: Array, across: float, down: float) -> Array:
    height, width = card.shape[:2]
    x, y = round(width * across), round(height * down)
    return card[y : height - y, x : width - x].copy()


def _middle_pip(three: Array) -> Array:
    ink = 255 - _inside(three, 0.25, 0.3).min(axis=2)
    _, blobs = cv2.connectedComponents((ink > 110).astype(np.uint8))
    middle = blobs == blobs[blobs.shape[0] // 2, blobs.shape[1] // 2]
    return paint.trimmed(middle.astype(np.uint8) * 255)


@cache
def installed_art() -> Art:
    folders = [SHARE / "fonts" / folder for folder in FONT_FOLDERS.values()]
    if not all(path.exists() for path in (*folders, EMOJI_FONT, SHEETS, PHOTOS)):
        raise MissingArtError(f"The scenes need art: run apt-get install {' '.join(PACKAGES)}")
    art = Art()
    fonts = sorted(path for folder in folders for path in folder.glob("*.?tf"))
    art.fonts = [str(p) for p in fonts if not any(w in p.name.lower() for w in UNFIT_FONTS)]
    for deck in (*ENGLISH, *OTHER_COURTS):
        *rows, extras = _sheet(deck)
        by_suit = dict(zip(SUITS, rows, strict=True))
        courts = {
            rank + suit: _inside(row[10 + n], 0.2, 0.11)
            for suit, row in by_suit.items()
            for n, rank in enumerate("JQK")
        }
        art.courts += [courts] * (5 if deck in ENGLISH else 1)
        art.suits.append({suit: _middle_pip(row[2]) for suit, row in by_suit.items()})
        art.jesters += [_inside(joker, 0.21, 0.15) for joker in extras[:2]]
        art.backs.append(_inside(extras[2], 0.07, 0.06))
    blocks = [(0x1F330, 0x1F393), (0x1F400, 0x1F43F), (0x1F600, 0x1F644), (0x1F680, 0x1F6A4)]
    art.emoji = [chr(code) for first, last in blocks for code in range(first, last)]
    photos = [*sorted(PHOTOS.glob("nature/*.jpg")), PHOTOS / "abstract/Elephants.jpg"]
    art.photos = [paint.fitted(_read(path), 1100, 1100) for path in photos]
    return art


def chosen_art(plain: bool, hands: Path | None) -> Art:
    """As a command's `--plain` and `--hands` ask."""
    art = Art() if plain else installed_art()
    if hands is None:
        return art
    if not (photographed := real_hands.load(hands)):
        raise MissingArtError(f"{hands} holds no cut-out hands with the wrist at the right edge.")
    return replace(art, hands=photographed)
