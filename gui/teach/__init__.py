"""Teaching the recognizer the user's own hand."""
