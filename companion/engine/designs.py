"""The designs of a picture deck, which are named by whoever teaches it."""

from companion.engine.values import UNKNOWN

MOST_DESIGNS = 40

_SMALL_WORDS = ("a", "in", "the")


def design_title(design: str) -> str:
    """`pig-in-the-attic` is Pig in the Attic."""
    if design == UNKNOWN:
        return "unknown cards"
    words = design.replace("-", " ").replace("_", " ").split()
    return " ".join(
        word if at and word in _SMALL_WORDS else word[0].upper() + word[1:]
        for at, word in enumerate(words)
    )
