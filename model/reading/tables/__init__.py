"""Rows and columns: between ruled lines, or where numbers merely line up."""
