"""Checking a stack of pages: what was read, what the user made of it, and what is left to look at."""
