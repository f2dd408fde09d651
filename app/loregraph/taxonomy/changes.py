"""Says how a taxonomy differs from the one before."""

from collections.abc import Callable
from itertools import islice

from loregraph.taxonomy.scheme import Scheme

_NAMES_SHOWN = 5


def describe_changes(before: Scheme, after: Scheme, hidden: set[str], may_show: Callable[[str], bool]) -> list[str]:
    """Nothing if no label came, went or moved. The `hidden` ones were taken away by people."""
    old, new = ({id: above for id, above in at.parents().items() if id not in hidden} for at in (before, after))
    names = {label.id: label.name for label in before.labels + after.labels}
    moved = [id for id in new if id in old and old[id] != new[id]]
    lists = {
        "new": [names[id] for id in new if id not in old],
        "gone": [names[id] for id in old if id not in new],
        "moved": [
            f"{names[id]} (to {' and '.join(sorted(map(names.__getitem__, new[id]))) or 'the top'})" for id in moved
        ],
    }
    parts = []
    for word, found in lists.items():
        # A name that no text has any more may have come from a source that is to leave no trace.
        shown = list(islice(filter(may_show, found) if word == "gone" else found, _NAMES_SHOWN))
        listed = f": {', '.join(shown)}{', …' * (len(found) > len(shown))}" if shown else ""
        parts += [f"{len(found):,} {word}{listed}"] if found else []
    kept = len(old) - len(lists["gone"]) - len(moved)
    return (
        [f"Of {len(old):,} learned labels, {kept:,} kept their IRI and parents; {'; '.join(parts)}."] if parts else []
    )
