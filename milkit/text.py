"""Users' text, made fit to show in a table or a plot."""

import unicodedata


def printable(value: object, width: int | None = None) -> str:
    """Spell out line breaks and other control characters; past `width`, cut out the middle."""
    text = "".join(
        repr(char)[1:-1] if unicodedata.category(char) in ("Cc", "Cs", "Cn") else char
        for char in str(value)
    )
    if width is None or len(text) <= width:
        return text
    return f"{text[: width // 2]}…{text[-((width - 1) // 2) :]}"
