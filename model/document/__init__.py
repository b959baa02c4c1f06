"""What was read of a page: its tables, numbers and marks, and how they are shown."""
