"""What a user can choose about the method.

The window shows it before it loads NumPy, so it is plain values.
"""

from dataclasses import dataclass, field, replace
from enum import Enum, StrEnum

from model.errors import InputError

MAX_K = 100


class FeatureKind(Enum):
    PIXELS = "pixels"
    DIRECTIONS = "stroke directions"
    NETWORK = "learned features"


class Voting(StrEnum):
    EQUAL = "equal"
    WEIGHTED = "weighted"

    @property
    def words(self) -> str:
        if self is Voting.EQUAL:
            return "Each neighbour has one vote."
        return "The nearer a neighbour is, the more its vote counts."


@dataclass(frozen=True)
class Words:
    """What the help says of a preset."""

    summary: str
    """A phrase, such as follows its name in a list."""
    features: str
    """A sentence on how a glyph becomes the numbers that PCA sees."""
    eigenimages: str
    """What they are, in a few words."""
    rebuilt: str
    """What the rebuilt digit is: this follows "Your digit"."""


@dataclass(frozen=True, eq=False)
class Preset:
    name: str
    features: FeatureKind
    falloff: float
    """In its own vote, a neighbour's weight falls with this power of its distance. At 0 all count alike."""
    reach: float
    """A glyph is no digit if its nearest example is this many times the `Usual` distance away."""
    components: int
    k: int
    words: Words
    styles: bool = False
    """Whether generated styles and the user's taught digits join MNIST."""
    non_digits: bool = False
    """Whether generated letters and scribbles do."""
    for_own_data: "Preset | None" = field(default=None, repr=False)
    """The preset whose parts it takes when the user brings the training data."""

    def __str__(self) -> str:
        return self.name

    @property
    def voting(self) -> Voting:
        return Voting.WEIGHTED if self.falloff else Voting.EQUAL

    def falloff_for(self, voting: Voting) -> float:
        """A preset whose own vote is equal is weighted as in the textbook, by 1 / distance."""
        return (self.falloff or 1) if voting is Voting.WEIGHTED else 0

    def describe_vote(self, voting: Voting) -> str:
        lessons = " A taught digit’s vote counts extra, unless it looks like a slip."
        return voting.words + lessons * self.styles

    @property
    def learns_features(self) -> bool:
        return self.features is FeatureKind.NETWORK

    def on(self, own_data: bool) -> "Preset":
        """Its parts for training on the user's `own_data` alone, or else on the built-in digits."""
        if not own_data:
            return self
        return replace(self.for_own_data or self, name=self.name, styles=False, non_digits=False)


CLASSIC = Preset(
    "classic",
    FeatureKind.PIXELS,
    falloff=0,
    reach=1.05,
    components=45,
    k=6,
    words=Words(
        "the textbook recipe, with raw pixels and a majority vote",
        "Its 784 pixels are the features, just as they are.",
        "The pictures are the eigenvectors themselves.",
        "is the mean plus each eigen-image times its score. With all of them, it is exact.",
    ),
)
DIRECTIONS = Preset(
    "directions",
    FeatureKind.DIRECTIONS,
    falloff=6,
    reach=1.12,
    components=64,
    k=8,
    words=Words(
        "stroke directions, measured by a fixed rule, and a vote weighted by distance",
        "It is straightened, and 392 features measure which way its strokes run, and where.",
        "The pictures are fitted to straightened digits by regression.",
        "is straightened, then rebuilt from its stroke directions, so it is never exact.",
    ),
    styles=True,
)
LEARNED = Preset(
    "learned",
    FeatureKind.NETWORK,
    falloff=3,
    reach=1.8,
    components=64,
    k=8,
    words=Words(
        "a neural network’s features, also on your own data, where it trains for minutes",
        "A small neural network turns it into 128 features. The network gives no answer of its own.",
        "The pictures are fitted to the scores by regression.",
        "is rebuilt from the network’s features, so it is never exact.",
    ),
    styles=True,
    non_digits=True,
)
DEFAULT = replace(
    LEARNED,
    name="default",
    words=replace(
        LEARNED.words,
        summary="learned on the built-in digits, and directions on your own training data",
    ),
    for_own_data=DIRECTIONS,
)
PRESETS = {preset.name: preset for preset in (DEFAULT, CLASSIC, DIRECTIONS, LEARNED)}
LESSON = CLASSIC, DIRECTIONS, LEARNED
"""The presets that differ, on better and better features. `DEFAULT` is always one of them."""


@dataclass(frozen=True)
class Settings:
    preset: Preset
    components: float
    """A whole number is a count; one below 1 is a share of the variance."""
    k: int
    other_vote: bool = False
    """Whether the vote is of the other kind than the preset's own."""

    def __post_init__(self) -> None:
        if not 1 <= self.k <= MAX_K:
            raise InputError(f"k is {self.k}, but must be from 1 to {MAX_K}")
        if not (self.components > 0 and (self.components < 1 or self.components % 1 == 0)):
            raise InputError(
                f"components is {self.components:g}, but must be a whole number from 1, "
                "or a share of the variance between 0 and 1"
            )

    @property
    def amount(self) -> str:
        """Such as "45 components"."""
        if self.components < 1:
            return f"{100 * self.components:g}% of the variance"
        return f"{self.components:g} component{'s' * (self.components > 1)}"

    @property
    def voting(self) -> Voting:
        weighted = (self.preset.voting is Voting.WEIGHTED) != self.other_vote
        return Voting.WEIGHTED if weighted else Voting.EQUAL

    @property
    def vote_note(self) -> str:
        """Follows k in a description, if the preset's name doesn't say how the neighbours vote."""
        return f", {self.voting} vote" * self.other_vote

    def with_voting(self, voting: Voting) -> "Settings":
        return replace(self, other_vote=voting is not self.preset.voting)

    def for_preset(self, preset: Preset, own_data: bool) -> "Settings":
        """These settings if they were chosen for the `preset`'s features, and else its own."""
        chosen = self.preset.on(own_data).features is preset.features
        return replace(self, preset=preset) if chosen else Settings.of(preset)

    @classmethod
    def of(
        cls,
        preset: Preset = DEFAULT,
        components: float | None = None,
        k: int | None = None,
        voting: Voting | None = None,
    ) -> "Settings":
        """The preset's own settings, but for those given."""
        components = preset.components if components is None else components
        return cls(preset, components, preset.k if k is None else k).with_voting(voting or preset.voting)
