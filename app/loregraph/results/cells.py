"""Keeps users' text from running in a spreadsheet."""


def inert(text: str) -> str:
    """A spreadsheet would take these openings for a formula."""
    return "'" + text if text.lstrip().startswith(("=", "+", "-", "@")) else text
