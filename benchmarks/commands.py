"""Every command, as a whole process, on small and large inputs."""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.inputs import varied, write_csv, write_npz, write_pictures
from benchmarks.processes import CHECKOUT, new_user, programs, timed
from benchmarks.table import print_table

SMALL, LARGE = 100, 10_000


def jobs(folder: Path) -> dict[str, list[object]]:
    one = next(write_pictures(folder / "one", varied("test", 1)).rglob("*.png"))
    found: dict[str, list[object]] = {
        "--version": ["--version"],
        "--help": ["--help"],
        "read, 1 picture": ["read", one],
        "evaluate, MNIST": ["evaluate"],
        "evaluate, MNIST, classic": ["evaluate", "--preset", "classic"],
    }
    for count in SMALL, LARGE:
        test = varied("test", count)
        pictures = write_pictures(folder / str(count), test[: count // 10])
        labelled = write_csv(folder / f"{count}.csv", test)
        unlabelled = write_csv(folder / f"{count}-test.csv", test, labelled=False)
        train = write_npz(folder / f"{count}.npz", varied("train", count))
        found |= {
            f"read, {count // 10:,} pictures": ["read", pictures],
            f"teach, {count // 10:,} pictures": ["teach", pictures],
            f"evaluate, {count:,} CSV rows": ["evaluate", "--test", labelled],
            f"predict, {count:,} CSV rows": ["predict", unlabelled, "-o", folder / "submission.csv"],
            f"tune, {count:,} digits": ["tune", "--train", train],
            f"compare, {count:,} digits": ["compare", "--train", train, "--test", labelled],
        }
    return dict(sorted(found.items(), key=lambda job: str(job[1][0])))


def measure(program: list[object], arguments: list[object], trained: Path) -> str:
    """One run, by a user who has launched the program before, and done nothing else."""
    if arguments[0] == "compare" and program is not CHECKOUT:
        return "no Keras"
    with new_user() as environment:
        shutil.copytree(trained, environment["XDG_CACHE_HOME"])
        return str(timed(*program, *arguments, environment=environment))


def main() -> None:
    ours = programs()
    with TemporaryDirectory() as folder, new_user() as environment:
        for program in ours.values():
            timed(*program, "evaluate", environment=environment)
        trained = Path(environment["XDG_CACHE_HOME"])
        rows = [
            [name, *(measure(program, arguments, trained) for program in ours.values())]
            for name, arguments in jobs(Path(folder)).items()
        ]
    print_table(
        "Commands: time and peak memory, with only the default model cached", ["Command", *ours], rows
    )
