"""Checking pictures and documents. It is built when the first is opened, and takes the canvas's place."""
