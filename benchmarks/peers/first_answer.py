"""Load MNIST, fit scikit-learn's PCA + KNN, and answer once. Argument: mnist.npz."""

import sys

import numpy as np
from sklearn.decomposition import PCA
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline

mnist = np.load(sys.argv[1])
pixels = mnist["x_train"].reshape(-1, 784).astype(np.float32)
model = make_pipeline(PCA(45), KNeighborsClassifier(6)).fit(pixels, mnist["y_train"])
print(model.predict(mnist["x_test"][:1].reshape(1, 784).astype(np.float32))[0], flush=True)
