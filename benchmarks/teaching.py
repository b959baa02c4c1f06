"""Teaching many pictures, and what that does to the next read: whole processes."""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.inputs import varied, write_pictures
from benchmarks.processes import CHECKOUT, new_user, timed
from benchmarks.table import print_table

PICTURES = 5000


def main() -> None:
    with TemporaryDirectory() as folder, new_user() as environment:
        pictures = write_pictures(Path(folder), varied("test", PICTURES))
        read = [*CHECKOUT, "read", next(pictures.rglob("*.png"))]
        timed(*read, environment=environment)  # Leaves the model in the cache.
        runs = {
            "Read one picture": timed(*read, environment=environment),
            f"Teach {PICTURES:,} pictures": timed(*CHECKOUT, "teach", pictures, environment=environment),
            "The first read after that": timed(*read, environment=environment),
        }
        shutil.rmtree(environment["XDG_CACHE_HOME"])
        runs["The same with an empty cache, as after an upgrade"] = timed(*read, environment=environment)
    print_table("Teaching: time and peak memory", ["Job", "Whole process"], list(runs.items()))
