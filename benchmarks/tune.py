"""`eigendigit tune` beside scikit-learn's GridSearchCV, each as a whole process."""

import json
import sys
import tempfile
from pathlib import Path

import numpy as np

from benchmarks.processes import CHECKOUT, timed
from benchmarks.table import print_table
from model.data.mnist import load_mnist

ROWS = 2000, 6000

# The same grid and folds, on every core. The solver is exact, as ours is, so that the scores can be compared.
PEER = """
import json, sys
import numpy as np
from sklearn.decomposition import PCA
from sklearn.model_selection import GridSearchCV, StratifiedKFold
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import Pipeline

data = np.load(sys.argv[1])
search = GridSearchCV(
    Pipeline([("a", PCA(svd_solver="covariance_eigh")), ("b", KNeighborsClassifier())]),
    {"a__n_components": range(5, 81, 5), "b__n_neighbors": range(1, 13)},
    cv=StratifiedKFold(5, shuffle=True, random_state=0),
    n_jobs=-1,
    refit=False,
).fit(data["x_train"].reshape(-1, 784).astype(float), data["y_train"])
print(json.dumps(search.cv_results_["mean_test_score"].tolist()))
"""


def main() -> None:
    digits, rows = load_mnist("train"), []
    with tempfile.TemporaryDirectory() as folder:
        for count in ROWS:
            path = Path(folder, f"{count}.npz")
            np.savez(path, x_train=digits.glyphs[:count], y_train=digits.labels[:count])
            ours = timed(*CHECKOUT, "tune", "--preset", "classic", "--train", path, "--json")
            peer = timed(sys.executable, "-c", PEER, path)
            scores = [cell["accuracy"] for cell in json.loads(ours.output)["cells"]]
            gap = np.abs(np.subtract(scores, json.loads(peer.output))).max()
            times = f"{ours.seconds:.1f} s", f"{peer.seconds:.1f} s", f"{peer.seconds / ours.seconds:.0f}×"
            rows.append([f"{count:,} rows, classic", *times, f"{gap:.3%}"])
    for preset in "classic", "default":
        ours = timed(*CHECKOUT, "tune", "--preset", preset)
        rows.append([f"All of MNIST, {preset}", f"{ours.seconds:.1f} s", "", "", ""])
    header = ["Data", "Eigendigit", "GridSearchCV", "Speed", "Largest gap in a score"]
    print_table("Cross-validation: 12 ks, 16 counts of components, 5 folds", header, rows)
