"""The Kaggle job as a notebook does it. Arguments: train.csv, test.csv, the submission."""

import sys

import pandas as pd
from sklearn.decomposition import PCA
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline

train, test = pd.read_csv(sys.argv[1]), pd.read_csv(sys.argv[2])
labels = train.pop("label")
model = make_pipeline(PCA(45), KNeighborsClassifier(6)).fit(train.to_numpy("float32"), labels)
answers = model.predict(test.to_numpy("float32"))
pd.DataFrame({"ImageId": test.index + 1, "Label": answers}).to_csv(sys.argv[3], index=False)
