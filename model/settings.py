"""What a user can choose about the method."""

from dataclasses import dataclass
from enum import StrEnum

from model.errors import InputError

MAX_K = 100


class Preset(StrEnum):
    DEFAULT = "default"
    """Stroke-direction features of the straightened glyph, and a vote weighted by distance."""
    CLASSIC = "classic"
    """The textbook recipe: raw pixels and a majority vote."""


@dataclass(frozen=True)
class Settings:
    preset: Preset
    components: float
    """A whole number is a count; one below 1 is a share of the variance."""
    k: int

    def __post_init__(self) -> None:
        if not 1 <= self.k <= MAX_K:
            raise InputError(f"k is {self.k}, but must be from 1 to {MAX_K}")
        if not (self.components > 0 and (self.components < 1 or self.components % 1 == 0)):
            raise InputError(
                f"components is {self.components:g}, but must be a whole number from 1, "
                "or a share of the variance between 0 and 1"
            )

    @classmethod
    def of(
        cls, preset: Preset = Preset.DEFAULT, components: float | None = None, k: int | None = None
    ) -> "Settings":
        """The preset's own settings, but for those given."""
        usual_components, usual_k = {Preset.DEFAULT: (48, 8), Preset.CLASSIC: (45, 6)}[preset]
        return cls(
            preset, usual_components if components is None else components, usual_k if k is None else k
        )
