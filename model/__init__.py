"""Reading digits with PCA + KNN. Nothing here knows of Qt or prints."""

__version__ = "1.0.0"
