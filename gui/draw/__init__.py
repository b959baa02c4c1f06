"""The Draw page: the canvas, and the reasons for its answer."""
