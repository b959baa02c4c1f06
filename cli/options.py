"""The options that commands share, and the model that they describe."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import wraps
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from cli.console import counted, say
from cli.patterns import only_match
from model.data import taught, upright
from model.data.data_set import DataSet
from model.data.source import KERAS_MNIST, MNIST, files_of, load_data, load_digits, own_test_set
from model.errors import InputError
from model.glyphs.digits import Digits
from model.method.space import Space
from model.presets import DEFAULT, PRESETS, Preset, Settings, Voting
from model.progress import Progress
from model.recognizer import Recognizer
from model.training import train

DATA_FORMS = (
    "DATA is a CSV file or Kaggle's .zip, either file of an IDX pair, an .npz, a folder of "
    "<label>/<picture>, a stroke file (.jsonl) or a folder of them, mnist or keras:mnist."
)
OUTPUT = click.Path(path_type=Path, readable=False)

train_option = click.option(
    "--train",
    metavar="DATA",
    callback=only_match,
    help="Train on DATA alone, in place of MNIST, generated examples and taught digits. "
    "With --preset learned, that trains the network too, which needs Keras and takes minutes.",
)
test_option = click.option(
    "--test",
    metavar="DATA",
    callback=only_match,
    help="Test on DATA.  [default: the test set in or beside --train's DATA, or else MNIST's]",
)
preset_option = click.option(
    "--preset",
    type=click.Choice(list(PRESETS)),
    default=DEFAULT.name,
    callback=lambda context, option, name: PRESETS[name],
    help=" ".join(f"{preset}: {preset.words.summary}." for preset in PRESETS.values()),
)
vote_option = click.option(
    "--vote",
    "voting",
    type=click.Choice([voting.value for voting in Voting]),
    callback=lambda context, option, name: name and Voting(name),
    help="Whether the neighbours count alike, or the nearer ones more.  [default: the preset's own]",
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


def _share(context: click.Context, option: click.Parameter, text: str | None) -> float | None:
    if text is None:
        return None
    with suppress(ValueError):
        if 0 < (share := float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)) < 1:
            return share
    raise InputError(f"--hold-out is {text}, but must be a share between 0 and 1, such as 0.2 or 20%")


hold_out_option = click.option(
    "--hold-out",
    metavar="SHARE",
    callback=_share,
    help="Test on this share of each label in --train's DATA, such as 0.2, and train on the rest.",
)


def csv_name(context: click.Context, option: click.Parameter, path: Path | None) -> Path | None:
    # Taken for a flag, as in `read --csv *.png`, it would write over the first picture.
    if path and path.suffix.lower() not in (".csv", ".txt") and path.is_file():
        raise InputError(
            f"{path}: {option.opts[0]} takes the CSV file to write, and won't replace a file of another kind"
        )
    return path


csv_option = click.option(
    "--csv", type=OUTPUT, metavar="OUT.csv", callback=csv_name, help="Also write the results as CSV."
)


def taught_if_whole(progress: Progress) -> Digits | None:
    """The taught digits, for a command that can do without them."""
    try:
        return taught.load(progress).digits
    except InputError as error:
        say(f"Warning: going on without the taught digits. {error}", err=True)
        return None


@dataclass(frozen=True)
class ModelChoice:
    train: str | None
    settings: Settings

    def files(self) -> list[Path]:
        return [] if self.train is None else files_of(self.train, "train")

    def digits(self, progress: Progress) -> Digits | None:
        return None if self.train is None else load_digits(self.train, "train", progress)

    def with_test(
        self, test: str, hold_out: float | None, progress: Progress
    ) -> tuple[Digits | None, DataSet]:
        """The user's training digits, if any, and the test data."""
        if self.train is None:
            return None, load_data(test, "test", progress)
        own = load_data(self.train, "train", progress)
        if not hold_out:
            own, data = upright.together(own, load_data(test, "test", progress))
            return own.digits, data
        rest = own.hold_out(hold_out)
        assert rest.test
        return rest.digits, rest.test

    def name_the_test(self, test: str, hold_out: float | None) -> None:
        """Say which test data goes with the user's training data, if they chose none."""
        named = click.get_current_context().get_parameter_source("test") is not ParameterSource.DEFAULT
        if named or hold_out or self.train in (None, MNIST, KERAS_MNIST):
            return
        if test == MNIST:
            say("Testing on MNIST's test set. To test on a share of your own digits, add --hold-out 0.2.")
        else:
            where = "that it holds" if test == self.train else "beside it"
            say(f"Testing on the test set {where}. For MNIST's, add --test mnist.")

    def space(self, progress: Progress, own: Digits | None = None) -> Space:
        """`own` is the part of `train` to learn from, if that is not all of it."""
        space = train(self.settings.preset, own or self.digits(progress), progress)
        return space.with_taught(taught_if_whole(progress)) if space.preset.styles else space

    def recognizer(self, progress: Progress, own: Digits | None = None) -> Recognizer:
        return Recognizer(self.space(progress, own), self.settings)

    def trained_on(self, recognizer: Recognizer) -> str:
        return f"{recognizer.space.digits}" + (f" from {self.train}" if self.train else "")

    def describe(self, recognizer: Recognizer) -> str:
        return (
            f"Trained on {self.trained_on(recognizer)}: {self.settings.preset} preset, "
            f"{counted(recognizer.components, 'component')}, k = {recognizer.k}{self.settings.vote_note}."
        )


def model_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Adds `--train`, `--preset`, `--components`, `-k` and `--vote`, and passes them as one `model`.

    If the command has a `test_option`, its default follows from them.
    """

    @train_option
    @preset_option
    @click.option(
        "--components",
        type=float,
        metavar="N",
        help="How many principal components to keep; below 1, such as 0.95, a share of the variance.",
    )
    @click.option("-k", type=int, metavar="N", help="How many neighbours vote.")
    @vote_option
    @wraps(command)
    def with_model(
        train: str | None,
        preset: Preset,
        components: float | None,
        k: int | None,
        voting: Voting | None,
        **rest: Any,
    ) -> Any:
        if rest.get("hold_out") and (train is None or rest["test"] is not None):
            raise InputError("--hold-out takes the test digits from --train DATA: give that, and no --test")
        if "test" in rest and rest["test"] is None:
            rest["test"] = (train and own_test_set(train)) or MNIST
        return command(model=ModelChoice(train, Settings.of(preset, components, k, voting)), **rest)

    return with_model
