"""Keeps a user's text from running as a formula when a CSV is opened in a spreadsheet."""

import re

# Leading apostrophes are part of the pattern, so that text which already has them also survives the round trip.
_FORMULA = re.compile(r"'*(?:[\t\r\n]|\s*[=+\-@＝＋－＠])")


def protect(text: str) -> str:
    """`=1+1` becomes `'=1+1`. Ordinary names stay as they are."""
    return f"'{text}" if _FORMULA.match(text) else text


def restore(text: str) -> str:
    """The inverse of `protect`."""
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text
