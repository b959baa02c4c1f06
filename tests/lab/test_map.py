import sys
from dataclasses import replace

import numpy as np
import pytest
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.manifold import trustworthiness
from sklearn.neighbors import KNeighborsClassifier

from model.errors import InputError
from model.glyphs.digits import NO_DIGIT
from model.lab.map import LDA_COMPONENTS, DigitMap, Method, axis_count, scatter
from model.lab.regions import Regions
from model.presets import CLASSIC
from model.progress import Cancelled
from model.training import train


@pytest.fixture(scope="module")
def space(mnist_train):
    return train(CLASSIC, mnist_train[:1000])


def test_the_pca_map_shows_the_chosen_components(space):
    plane = DigitMap.of(space, Method.PCA, 4, 1)
    scores = PCA(5, svd_solver="covariance_eigh").fit_transform(space.features)
    assert np.allclose(plane.points.T, scores[plane.rows][:, [4, 1]], atol=0.5)


def test_the_lda_map_is_that_of_scikit_learn_up_to_sign(space):
    plane = DigitMap.of(space, Method.LDA, 0, 2)
    scores = PCA(LDA_COMPONENTS, svd_solver="covariance_eigh").fit_transform(space.features)
    expected = LinearDiscriminantAnalysis().fit_transform(scores, space.digits.labels)[plane.rows][:, [0, 2]]
    assert np.abs(plane.points.T) == pytest.approx(np.abs(expected), rel=0.01, abs=0.01)


@pytest.mark.parametrize("method", [Method.PCA, Method.LDA])
def test_a_training_digit_is_placed_on_its_own_point(space, method):
    plane = DigitMap.of(space, method, 0, 1)
    assert np.allclose(plane.place(space.digits.glyphs[plane.rows[:9]]), plane.points[:, :9].T, atol=0.01)


@pytest.mark.parametrize("method", [Method.PCA, Method.LDA])
@pytest.mark.parametrize("rows", [[0], [0, 0, 0], [0, 1], [1, 21, 34]])
def test_tiny_data_still_has_a_map(mnist_train, method, rows):
    tiny = train(CLASSIC, mnist_train[np.array(rows)])
    assert np.isfinite(DigitMap.of(tiny, method, 0, axis_count(tiny, method) - 1).points).all()


@pytest.mark.parametrize("method", [Method.PCA, Method.LDA])
def test_non_digits_have_their_own_cloud_and_the_label_minus_one(recognizer, method):
    space = recognizer.space
    few = replace(space, digits=space.digits[::50], features=space.features[::50])
    plane = DigitMap.of(few, method, 0, 1)
    assert NO_DIGIT in plane.centres
    assert {label for _, label, _, _ in list(plane.table())[1:]} == set(range(-1, 10))


def test_dots_are_painted_where_their_points_are_and_nowhere_else():
    x, y = np.array([10.0, 99.5, -3, 50]), np.array([20.0, 0, 5, 40])
    picture = scatter(x, y, np.array([1, 2, 3, 4], np.uint32), 100, 40, 3)
    assert picture.shape == (40, 100)
    assert set(picture.ravel()) == {0, 1, 2}
    assert np.abs(np.argwhere(picture == 1) - [20, 10]).max() <= 3
    assert np.abs(np.argwhere(picture == 2) - [0, 99]).max() <= 3


@pytest.mark.needs("openTSNE")
def test_tsne_keeps_neighbours_together_places_new_digits_among_theirs_and_is_cached(space, mnist_test):
    shares = []
    plane = DigitMap.by_tsne(space, 30, 400, lambda done, stage: shares.append(done))
    assert shares == sorted(shares) and len(shares) > 20 and shares[-1] == 1
    scores = space.pca.project(space.features[plane.rows], 30)
    assert trustworthiness(scores, plane.points.T) > 0.95 > trustworthiness(scores, scores[:, :2])
    assert np.allclose(plane.place(space.digits.glyphs[plane.rows[:9]]), plane.points[:, :9].T, atol=0.01)
    new = mnist_test.glyphs[:200]
    on_map = KNeighborsClassifier(1).fit(plane.points.T, plane.labels).predict(plane.place(new))
    in_space = (
        KNeighborsClassifier(3).fit(scores, plane.labels).predict(space.pca.project(space.extract(new), 30))
    )
    assert (on_map == in_space).mean() > 0.8
    again = DigitMap.by_tsne(space, 30, 400, lambda *_: pytest.fail("ran again"))
    assert np.array_equal(again.points, plane.points)
    assert "openTSNE" not in sys.modules


@pytest.mark.needs("openTSNE")
def test_tsne_stops_when_it_is_cancelled(space):
    shares = []

    def cancel(done, stage):
        shares.append(done)
        if done > 0.1:
            raise Cancelled

    with pytest.raises(Cancelled):
        DigitMap.by_tsne(space, 10, 100, cancel)
    assert max(shares) < 0.2


@pytest.mark.parametrize(
    ("rows", "components"), [([0, 1, 2, 3], 5), ([0] * 120 + [1, 2, 3], 5), (range(50), 1)]
)
@pytest.mark.needs("openTSNE")
def test_tsne_copes_with_few_digits_copies_and_one_component(mnist_train, rows, components):
    assert np.isfinite(DigitMap.by_tsne(train(CLASSIC, mnist_train[np.array(rows)]), components).points).all()


@pytest.mark.needs("openTSNE")
def test_tsne_of_one_digit_says_why_not(mnist_train):
    with pytest.raises(InputError, match="4 different digits"):
        DigitMap.by_tsne(train(CLASSIC, mnist_train[np.zeros(9, int)]), 5)


@pytest.mark.parametrize("falloff", [0, 3])
@pytest.mark.parametrize("reach", [30, 4000])
def test_the_regions_are_those_of_scikit_learn(space, falloff, reach):
    plane, axis = DigitMap.of(space, Method.PCA, 0, 1), np.linspace(-reach, reach, 41)
    regions = Regions.of(plane.points, axis, axis[:25], 25)
    cells = np.stack(np.meshgrid(axis, axis[:25]), -1).reshape(-1, 2)
    for k in 1, 4, 25:
        knn = KNeighborsClassifier(k, weights=lambda d: (d + 0.001) ** -float(falloff))
        expected = knn.fit(plane.points.T, plane.labels).predict(cells)
        assert np.array_equal(regions.winners(plane.labels, np.ones(1000), k, falloff).ravel(), expected)
