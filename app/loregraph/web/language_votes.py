"""Says which of some languages a text is in."""

import re
from collections.abc import Sequence
from functools import cache

from loregraph.errors import UsageError
from loregraph.knowledge import knowledge_path


def language_shares(text: str, candidates: Sequence[str]) -> dict[str | None, float]:
    """Each function word votes for the candidates that have it. None wins if there is no such word. Best first."""
    lists = _function_words()
    if unknown := [language for language in candidates if language not in lists]:
        raise UsageError(f"The language “{unknown[0][:20]}” cannot be detected. These can: {', '.join(lists)}.")
    votes = dict.fromkeys(candidates, 0.0)
    for word in re.findall(r"\w{2,}", text.lower()):
        having = [language for language in votes if word in lists[language]]
        for language in having:
            votes[language] += 1 / len(having)
    total = sum(votes.values())
    shares = [*((language, count / (total or 1)) for language, count in votes.items()), (None, float(not total))]
    return dict(sorted(shares, key=lambda share: -share[1]))


@cache
def _function_words() -> dict[str, set[str]]:
    files = sorted(knowledge_path("ontology/function-words").glob("*.txt"))
    return {file.stem: set(file.read_text("utf-8").split()) for file in files}
