"""The lab: the pages after Draw, and the choice of data."""
