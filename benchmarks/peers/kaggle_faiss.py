"""The Kaggle job with NumPy and faiss. Arguments: train.csv, test.csv, the submission."""

import sys

import faiss
import numpy as np

train, test = (np.loadtxt(path, np.uint8, delimiter=",", skiprows=1) for path in sys.argv[1:3])
labels, pixels = train[:, 0], train[:, 1:].astype(np.float32)
index = faiss.IndexPreTransform(faiss.PCAMatrix(784, 45), faiss.IndexFlatL2(45))
index.train(pixels)
index.add(pixels)
_, nearest = index.search(test.astype(np.float32), 6)
answers = np.eye(10)[labels[nearest]].sum(1).argmax(1)
np.savetxt(sys.argv[3], np.c_[1 : len(test) + 1, answers], "%d", ",", header="ImageId,Label", comments="")
