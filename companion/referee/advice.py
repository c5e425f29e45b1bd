"""What would make a picture easier to read, in plain words."""

from companion.rules.words import counted
from vision.labels import UNKNOWN
from vision.observation import Observation

SMALLEST_CARD = 110  # pixels long; `python -m models validate` measures the fall-off below it


def advice(seen: Observation) -> list[str]:
    lines = []
    if seen.card_length and seen.card_length < SMALLEST_CARD:
        lines.append(
            f"The cards are only {seen.card_length:.0f} pixels long, and below {SMALLEST_CARD} "
            "they may be misread: bring the camera closer."
        )
    if unread := sum(card.name == UNKNOWN for card in seen.all("card")):
        lines.append(f"{counted(unread, 'card')} could not be named: covered, unclear or unknown.")
    if seen.mirrored:
        lines.append("The picture is a mirror image, and was read the right way round.")
    return lines
