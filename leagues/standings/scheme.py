"""How results become points, and how rows level on points are ordered."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

LEAGUE_TIE_BREAKS = ("head_to_head", "ram_difference")


@dataclass(frozen=True, slots=True)
class Points:
    win: int = 2
    draw: int = 1
    loss: int = 0  # Earned by playing, so never by a forfeit.
    bye: int = 2
    cat: int = 0  # On top of the win, for giving a cat.


@dataclass(frozen=True, slots=True)
class Scheme:
    points: Points = field(default_factory=Points)
    tie_breaks: tuple[str, ...] = LEAGUE_TIE_BREAKS
    best_nights: int | None = None


def layered_points(*layers: Mapping[str, Any]) -> Points:
    """Each layer overrides those before it, and all of them the defaults."""
    return Points(**{name: value for layer in layers for name, value in layer.items()})


STANDARD_SCHEME = Scheme()
