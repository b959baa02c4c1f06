import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import decomposition, neighbors

from model.method.features import directions
from model.method.neighbours import Index
from model.method.pca import PCA


@pytest.fixture(scope="module")
def pixels(mnist_train):
    return mnist_train.glyphs[:9000].reshape(9000, -1)


def test_pca_agrees_with_scikit_learn_signs_included(pixels):
    ours, theirs = PCA.fit(pixels), decomposition.PCA(30, svd_solver="covariance_eigh").fit(pixels)
    np.testing.assert_allclose(ours.components[:30], theirs.components_, atol=1e-4)
    np.testing.assert_allclose(ours.shares[:30], theirs.explained_variance_ratio_, rtol=1e-4)
    np.testing.assert_allclose(ours.project(pixels, 30), theirs.transform(pixels), atol=0.1)


@pytest.mark.parametrize("share", [0.1, 0.5, 0.95])
def test_a_share_of_the_variance_comes_to_scikit_learns_count(pixels, share):
    theirs = decomposition.PCA(share, svd_solver="covariance_eigh").fit(pixels)
    assert PCA.fit(pixels).count_for(share) == theirs.n_components_


def test_components_are_orthonormal_and_their_variance_adds_up(pixels):
    pca = PCA.fit(pixels)
    np.testing.assert_allclose(pca.components @ pca.components.T, np.eye(784), atol=1e-5)
    assert pca.variances.sum() == pytest.approx(pixels.var(0, ddof=1).sum(), rel=1e-5)


@pytest.mark.parametrize("count", [1, 4, 1100])
@pytest.mark.parametrize("k", [1, 6, 40])
def test_neighbours_are_scikit_learns(pixels, count, k):
    scores = PCA.fit(pixels).project(pixels, 45)
    points, queries = scores[:7000], scores[7000 : 7000 + count]
    distances, indices = neighbors.NearestNeighbors().fit(points.astype(float)).kneighbors(queries, k)
    near = Index(points).nearest(queries, k)
    np.testing.assert_allclose(near.distances, distances, rtol=1e-5)
    assert (near.indices == indices).mean() > 0.9995


@settings(derandomize=True, deadline=None, max_examples=80, database=None)
@given(st.integers(1, 700), st.integers(0, 20), st.integers(1, 40), st.integers(1, 4), st.integers(0, 99))
def test_of_equally_near_points_the_earlier_comes_first(count, asked, k, values, seed):
    random = np.random.default_rng(seed)
    points, queries = (random.integers(values, size=(n, 3)).astype(np.float32) + 100 for n in (count, asked))
    expected = np.argsort(np.square(queries[:, None] - points).sum(2), kind="stable")[:, :k]
    np.testing.assert_array_equal(Index(points).nearest(queries, k).indices, expected)


@pytest.mark.parametrize("asked", [3, 2500])
@pytest.mark.parametrize(("width", "k"), [(1, 5), (2, 1), (8, 300), (30, 7)])
def test_no_neighbour_is_lost_in_a_cell_that_was_ruled_out(asked, width, k):
    """On clumps of every size, far from the origin, with strays and a mass of copies."""
    random = np.random.default_rng(width)
    clumps, spreads = random.normal(3000, 300, (20, width)), random.uniform(0, 4, (20, 1)) ** 4
    which = random.integers(20, size=2000 + asked)
    rows = (clumps[which] + random.normal(size=(len(which), width)) * spreads[which]).round()
    rows[::7] = rows[0]
    points, queries = rows[:2000], rows[2000:]
    squared = np.square(queries).sum(1)[:, None] - 2 * queries @ points.T + np.square(points).sum(1)
    near = Index(points).nearest(queries, k)
    np.testing.assert_array_equal(near.indices, np.argsort(squared, kind="stable")[:, :k])


def test_features_hardly_change_with_position_or_slant(mnist_test):
    glyphs = mnist_test.glyphs[:200]
    slanted = np.stack([np.roll(glyphs[:, row], (14 - row) // 5, 1) for row in range(28)], 1)
    usual = directions(glyphs).astype(float)

    def change(others):
        return np.median(np.linalg.norm(directions(others) - usual, axis=1))

    assert change(np.roll(glyphs, 2, 2)) < 10
    assert change(slanted) < change(glyphs[::-1]) / 2
