"""Reading digits with PCA + KNN. Nothing here knows of Qt or prints."""

__version__ = "2.2.0"
