"""Setting up, building and illustrating the project. None of this ships."""
