"""The one error that is the user's to mend."""


class InputError(Exception):
    """Bad input. The message is shown as it is, so it names the file, the place in it and the cause."""
