"""The one error that users are meant to see."""


class InputError(ValueError):
    """Something that the user can put right. The message names the cause and the fix."""
